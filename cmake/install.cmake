# `cmake --install`, and the `bundle` target.

# An installed program keeps finding libraries that came from CMAKE_PREFIX_PATH.
set_target_properties(archbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS archbench)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY cases mixes slurm results/reference
  DESTINATION ${CMAKE_INSTALL_DATADIR}/archbench)
install(FILES suite/tender/projection/published.csv suite/tender/parts.csv
  DESTINATION ${CMAKE_INSTALL_DATADIR}/archbench/machines)

# Where the program finds the reference runs, its mixes and its files of cases before it is installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/results/reference ${PROJECT_BINARY_DIR}/reference
  RESULT reference_link SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cases ${PROJECT_BINARY_DIR}/cases RESULT cases_link SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/mixes ${PROJECT_BINARY_DIR}/mixes RESULT mixes_link SYMBOLIC)

# The bundle's program looks in its own lib/. The older kind of run path also serves the libraries'
# own needs, and comes before LD_LIBRARY_PATH, so the vendor's environment cannot swap them.
add_executable(archbench_bundled EXCLUDE_FROM_ALL ${ARCHBENCH_GENERATED}/archbench_registry.c)
target_link_libraries(archbench_bundled PRIVATE archbench_suite)
target_link_options(archbench_bundled PRIVATE LINKER:--disable-new-dtags)
set_target_properties(archbench_bundled PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib")
add_custom_command(TARGET archbench_bundled POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:archbench_bundled>
          -P ${CMAKE_CURRENT_LIST_DIR}/set_run_path.cmake
  VERBATIM)

add_executable(archbench-ship-ptx EXCLUDE_FROM_ALL cmake/ship_ptx.c cmake/gpu_builds.c
  ${ARCHBENCH_GENERATED}/archbench_registry.c)
target_link_libraries(archbench-ship-ptx PRIVATE archbench_core)

add_custom_target(bundle
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/make_bundle.sh $<TARGET_FILE:archbench>
          $<TARGET_FILE:archbench_bundled> $<TARGET_FILE:archbench-ship-ptx> ${PROJECT_BINARY_DIR}
  VERBATIM)
add_dependencies(bundle archbench archbench_bundled archbench-ship-ptx)
