# Read by CTest: gives it each test of `program` as SUITE/NAME, with its labels.

# Each entry is the start of a name. These would add no check under the sanitizers.
set(release_only
  # They build or pack another copy of the program.
  bundle/it_runs_alone bundle/a_clone bundle/the_debian_package
  # The work is the vendor's compiler's.
  cuda/nvrtc_compiles
  # They take the paths of other tests, at a larger size.
  jitter/edge_times_hold heat/thousands_of_steps rtm_shot/a_flat_reflector rtm_shot/marmousi
  rtm_shot/every_scheme_is_right_in_every_medium_in_3d rtm_shot/schemes_trade rtm_shot/vx_and_eta
  rtm_shot/no_wave_outruns manual/its_commands
  rtm_waves/the_absorbing mpi/any_number_of_ranks_gives_the_result_of_one_process_under_opencl
  # The work is another program's.
  case_file/fio case_file/the_network programs/a_launchers
  # The work is the browser's, and `report` makes the same pages.
  page/its_figures page/a_whole_run)

# All others are `quick`. These start first, in this order, so that none is left to run alone.
set(slow
  cases/every_variant_and_shape rtm_ page/ mpi/ cases/every_ceiling real_files/ faults/ project/a_shot
  mandelbrot/any_size machines/ ceiling_pass/ compile_pass/ shapes/ pieces/ run/a_row_follows run/the_table_fits
  run/the_long_tables rocm/ health/the_ceilings_alone health_stand_ins/
  saved_text/ compare/paired_programs survey/ segy/ check/ together/ energy/ device/ primitives/ acoustics/
  programs/ program_rows/ causes/a_history against/ limits/each_kernel limits/every_case
  cmp/ cmp_picks/ heat/ inpaint/ jitter/ jitter_captures/ mjpeg/ surf/)

execute_process(COMMAND ${program} --list OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" lines "${listing}")
foreach(line IN LISTS lines)
  if(line MATCHES "^([A-Za-z0-9_]+): ")
    set(suite ${CMAKE_MATCH_1})
  elseif(line MATCHES " ([A-Za-z0-9_]+)$")
    set(test ${suite}/${CMAKE_MATCH_1})
    list(APPEND tests ${test})
    add_test(${test} ${program} --jobs 1 --verbose --filter ${test})
    # Criterion lists the tests that the filter leaves out as skipped too, and passes one whose
    # leak is found after its end.
    set_tests_properties(${test} PROPERTIES TIMEOUT 1800
      SKIP_REGULAR_EXPRESSION "\\[SKIP\\] ${suite}::${CMAKE_MATCH_1}(:|\n)"
      FAIL_REGULAR_EXPRESSION "ERROR: LeakSanitizer;Tested: 0")
  endif()
endforeach()

set(quick ${tests})
function(label name cost)
  foreach(start IN LISTS ARGN)
    set(chosen ${tests})
    list(FILTER chosen INCLUDE REGEX "^${start}")
    if(NOT chosen)
      message(FATAL_ERROR "tests/labels.cmake: no test's name starts with ${start}")
    endif()
    set_tests_properties(${chosen} PROPERTIES LABELS ${name} COST ${cost})
    math(EXPR cost "${cost} - 1")
    list(REMOVE_ITEM quick ${chosen})
  endforeach()
  set(quick ${quick} PARENT_SCOPE)
endfunction()
label(slow 1000 ${slow})
label(release-only 2000 ${release_only})
set_tests_properties(${quick} PROPERTIES LABELS quick)
