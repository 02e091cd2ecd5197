find_path(CRITERION_INCLUDE_DIR criterion/criterion.h REQUIRED)
find_library(CRITERION_LIBRARY criterion REQUIRED)

# The tests find the programs beside themselves, so all can be copied to another machine.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The real program, with one more workload whose kernels are wrong on purpose.
add_executable(archbench-faulty)
target_link_libraries(archbench-faulty PRIVATE archbench_suite)
archbench_add_workload(archbench-faulty tests/harness/faulty)
archbench_register(archbench-faulty WORKLOADS faulty BACKENDS ${ARCHBENCH_BACKENDS})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.c support/*.c)
add_executable(archbench-tests ${test_sources})
target_include_directories(archbench-tests SYSTEM PRIVATE ${CRITERION_INCLUDE_DIR})
target_link_libraries(archbench-tests PRIVATE archbench_core ${CRITERION_LIBRARY})
target_compile_definitions(archbench-tests PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
archbench_add_workload(archbench-tests tests/backends/probe)
archbench_register(archbench-tests WORKLOADS ${ARCHBENCH_WORKLOADS} BACKENDS ${ARCHBENCH_BACKENDS})
add_dependencies(archbench-tests archbench archbench-faulty)

find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${ARCHBENCH_CUDA_HOME} PATH_SUFFIXES include)
if(CUDA_INCLUDE_DIR)
  target_include_directories(archbench-tests SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

# libjpeg-turbo on the frames of the mjpeg case, for peers/side_by_side.sh.
add_executable(archbench-libjpeg peers/libjpeg.c)
target_link_libraries(archbench-libjpeg PRIVATE archbench_core)
archbench_register(archbench-libjpeg WORKLOADS mjpeg)

add_test(NAME archbench-tests COMMAND archbench-tests)
set_tests_properties(archbench-tests PROPERTIES TIMEOUT 3600)
