cmake_minimum_required(VERSION 3.20)
project(archbench VERSION 0.1.0 LANGUAGES C)

option(ARCHBENCH_TESTS "Build the tests, which need Criterion" OFF)
option(ARCHBENCH_FUZZ "With the tests and the sanitizers, build archbench-fuzz; needs clang" OFF)
option(ARCHBENCH_WERROR "Treat warnings as errors" OFF)
option(ARCHBENCH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/kernels.cmake)
include(cmake/registry.cmake)

# Everything below suite/. Folders are globbed, so a new file, workload or backend edits no list.
add_library(archbench_core STATIC)
target_link_libraries(archbench_core PUBLIC archbench_options)
# gcc 12 for Arm crashes as it vectorises the references' fmax over floats. Kernels are built apart.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_C_COMPILER_ID STREQUAL GNU
   AND CMAKE_C_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(archbench_core PRIVATE -fno-tree-loop-vectorize)
endif()
archbench_add_sources(archbench_core base backends benchmarks benchmarks/formats
  benchmarks/primitives harness/machine harness/measure harness/programs harness/record
  harness/run plots)
archbench_add_workload(archbench_core harness/ceilings)

archbench_find_folders(ARCHBENCH_WORKLOADS benchmarks workload.c)
foreach(workload IN LISTS ARCHBENCH_WORKLOADS)
  archbench_add_workload(archbench_core benchmarks/${workload})
endforeach()

archbench_find_folders(ARCHBENCH_BACKENDS backends backend.c)
foreach(backend IN LISTS ARCHBENCH_BACKENDS)
  file(GLOB backend_sources CONFIGURE_DEPENDS backends/${backend}/*.c)
  include(backends/${backend}/backend.cmake OPTIONAL)
  target_sources(archbench_core PRIVATE ${backend_sources})
endforeach()

file(GLOB chart_templates CONFIGURE_DEPENDS plots/*.gp)
foreach(template IN LISTS chart_templates)
  get_filename_component(chart ${template} NAME_WE)
  archbench_embed(archbench_core ${chart}_template ${template})
endforeach()
archbench_embed(archbench_core page_style ${PROJECT_SOURCE_DIR}/plots/page.css)

include(cmake/build_info.cmake)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS suite/*.c)
list(FILTER command_sources EXCLUDE REGEX "/suite/(mpi/[^/]*|cli/main\\.c)$")
add_library(archbench_commands STATIC ${command_sources})
target_link_libraries(archbench_commands PUBLIC archbench_core)
archbench_embed(archbench_commands published_table
  ${PROJECT_SOURCE_DIR}/suite/tender/projection/published.csv)
archbench_embed(archbench_commands parts_table ${PROJECT_SOURCE_DIR}/suite/tender/parts.csv)

add_library(archbench_suite OBJECT suite/cli/main.c)
target_link_libraries(archbench_suite PUBLIC archbench_commands)

add_executable(archbench)
target_link_libraries(archbench PRIVATE archbench_suite)
archbench_register(archbench WORKLOADS ${ARCHBENCH_WORKLOADS} BACKENDS ${ARCHBENCH_BACKENDS})

add_custom_target(programs)
add_dependencies(programs archbench)

include(cmake/mpi.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(ARCHBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
