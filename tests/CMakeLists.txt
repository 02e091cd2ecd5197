find_path(CRITERION_INCLUDE_DIR criterion/criterion.h REQUIRED)
find_library(CRITERION_LIBRARY criterion REQUIRED)

# The tests find the programs beside themselves, so all can be copied to another machine.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The real program, with one more workload whose kernels are wrong on purpose.
add_executable(archbench-faulty)
target_link_libraries(archbench-faulty PRIVATE archbench_suite)
archbench_add_workload(archbench-faulty tests/harness/faulty)
archbench_register(archbench-faulty WORKLOADS faulty BACKENDS ${ARCHBENCH_BACKENDS})

# The real program, with two cards that need no hardware.
add_executable(archbench-cards stand_ins/cards.c)
target_link_libraries(archbench-cards PRIVATE archbench_suite)
archbench_register(archbench-cards WORKLOADS ${ARCHBENCH_WORKLOADS} BACKENDS card cpu)

# Libraries in place of a vendor's, each in a folder of its own.
function(archbench_stand_in name file)
  add_library(stand_in_${name} SHARED stand_ins/${name}.c)
  target_compile_definitions(stand_in_${name} PRIVATE _GNU_SOURCE)
  target_include_directories(stand_in_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(stand_in_${name} PRIVATE m)
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${file} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins/${name})
  add_dependencies(archbench-cards stand_in_${name})
endfunction()
archbench_stand_in(papi papi)
archbench_stand_in(nvml nvidia-ml)
archbench_stand_in(rocm OpenCL)
archbench_stand_in(cuda cuda)
archbench_stand_in(cupti cupti)
target_link_libraries(stand_in_cupti PRIVATE stand_in_cuda)
set_target_properties(stand_in_cupti PROPERTIES SOVERSION 15) # the stand-in driver's release
if(TARGET archbench-mpi)
  archbench_stand_in(network network)
  target_link_libraries(stand_in_network PRIVATE MPI::MPI_C)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.c support/*.c)
add_executable(archbench-tests ${test_sources})
target_include_directories(archbench-tests SYSTEM PRIVATE ${CRITERION_INCLUDE_DIR})
target_link_libraries(archbench-tests PRIVATE archbench_commands ${CRITERION_LIBRARY})
# For one file only, so that ccache serves the others to a checkout in another folder.
set_source_files_properties(support/shell.c PROPERTIES
  COMPILE_DEFINITIONS "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
archbench_add_workload(archbench-tests tests/backends/probe)
archbench_register(archbench-tests WORKLOADS ${ARCHBENCH_WORKLOADS} BACKENDS ${ARCHBENCH_BACKENDS})
add_dependencies(archbench-tests programs archbench-faulty archbench-cards)

find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${ARCHBENCH_CUDA_HOME} PATH_SUFFIXES include)
if(CUDA_INCLUDE_DIR)
  target_include_directories(archbench-tests SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

# For peers/side_by_side.sh.
add_executable(archbench-inputs peers/inputs.c)
target_link_libraries(archbench-inputs PRIVATE archbench_core)
archbench_register(archbench-inputs WORKLOADS jitter mjpeg rtm surf)
add_executable(archbench-libjpeg peers/libjpeg.c)
target_link_libraries(archbench-libjpeg PRIVATE archbench_core)
archbench_register(archbench-libjpeg WORKLOADS mjpeg)

# For platforms/other_cards.py.
add_executable(archbench-kernels platforms/write_kernels.c ../cmake/gpu_builds.c)
target_link_libraries(archbench-kernels PRIVATE archbench_core)
archbench_register(archbench-kernels WORKLOADS ${ARCHBENCH_WORKLOADS})

file(GENERATE OUTPUT list_tests.cmake CONTENT "set(program [[$<TARGET_FILE:archbench-tests>]])
include([[${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake]])\n")
set_directory_properties(PROPERTIES TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_tests.cmake)

if(ARCHBENCH_FUZZ)
  add_subdirectory(fuzz)
endif()

# The program with the workload of docs/extending.md.
add_executable(archbench-example)
target_link_libraries(archbench-example PRIVATE archbench_suite)
archbench_add_workload(archbench-example tests/example/negate)
archbench_register(archbench-example WORKLOADS negate BACKENDS ${ARCHBENCH_BACKENDS})
add_dependencies(archbench-tests archbench-example)
