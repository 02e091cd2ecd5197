# Records how the program was built. The commit is read at every build, by stamp.cmake.

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${ARCHBENCH_MATH_FLAGS}
  ${ARCHBENCH_SANITIZER_FLAGS})

add_custom_target(archbench_stamp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${ARCHBENCH_GENERATED}/build_info.c
          -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
          "-DFLAGS=${flags}" "-DCUDA_HOME=${ARCHBENCH_CUDA_HOME}"
          -P ${CMAKE_CURRENT_LIST_DIR}/stamp.cmake
  BYPRODUCTS ${ARCHBENCH_GENERATED}/build_info.c
  VERBATIM)
target_sources(archbench_core PRIVATE ${ARCHBENCH_GENERATED}/build_info.c)
add_dependencies(archbench_core archbench_stamp)
