# The lists of workloads and backends, made from the folders that exist.

# Sets `result` to the names of the folders under `parent` that hold the file `marker`.
function(archbench_find_folders result parent marker)
  set(root ${PROJECT_SOURCE_DIR}/${parent})
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*/${marker})
  list(TRANSFORM found REPLACE "/.*" "")
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Defines all_workloads and all_backends in a program.
function(archbench_register target)
  cmake_parse_arguments(PARSE_ARGV 1 listed "" "" "WORKLOADS;BACKENDS")
  set(code "#include \"backends/backend.h\"\n#include \"benchmarks/workload.h\"\n")
  foreach(kind workload backend)
    string(TOUPPER "${kind}s" keyword)
    set(entries "")
    foreach(name IN LISTS listed_${keyword})
      string(APPEND code "extern const struct ${kind} ${name}_${kind};\n")
      string(APPEND entries "&${name}_${kind}, ")
    endforeach()
    string(APPEND code "const struct ${kind} *const all_${kind}s[] = {${entries}NULL};\n")
  endforeach()
  set(output ${ARCHBENCH_GENERATED}/${target}_registry.c)
  file(CONFIGURE OUTPUT ${output} CONTENT "${code}" @ONLY)
  target_sources(${target} PRIVATE ${output})
endfunction()
