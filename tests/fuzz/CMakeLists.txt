# The fuzzer's counters make a loop over threads many times slower. So only the fuzzer has them, in
# its own copy of the code that reads files, which the linker takes before the library's.
file(GLOB readers CONFIGURE_DEPENDS
  ../../base/*.c ../../benchmarks/*.c ../../benchmarks/*/*.c ../../harness/programs/*.c
  ../../harness/record/*.c ../../harness/run/request.c ../../suite/health/hosts.c
  ../../suite/tender/*.c)
list(FILTER readers EXCLUDE REGEX
  "/(inpaint|mandelbrot|primitives|surf)/[^/]*$|/(cpu[^/]*|[^/]*reference|demand)\\.c$")

add_executable(archbench-fuzz targets.c ${readers})
target_compile_options(archbench-fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(archbench-fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(archbench-fuzz PRIVATE archbench_commands)
archbench_register(archbench-fuzz WORKLOADS ${ARCHBENCH_WORKLOADS} BACKENDS ${ARCHBENCH_BACKENDS})
