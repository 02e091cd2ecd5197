# A script: writes build_info.c, and leaves it alone when nothing has changed.

if(EXISTS "${ROOT}/.git")
  execute_process(COMMAND git rev-parse --verify --quiet HEAD WORKING_DIRECTORY "${ROOT}"
    OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(COMMIT)
  execute_process(COMMAND git --no-optional-locks status --porcelain WORKING_DIRECTORY "${ROOT}"
    OUTPUT_VARIABLE changes ERROR_QUIET)
  set(MODIFIED no)
  if(NOT changes STREQUAL "")
    set(MODIFIED yes)
  endif()
endif()
configure_file("${ROOT}/cmake/build_info.c.in" "${OUTPUT}" @ONLY ESCAPE_QUOTES)
