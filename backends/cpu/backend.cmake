find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)
target_include_directories(archbench_options SYSTEM INTERFACE ${HWLOC_INCLUDE_DIR})
target_link_libraries(archbench_options INTERFACE ${HWLOC_LIBRARY})
