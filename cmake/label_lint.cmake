# ksparse_add_label_lint_test(NAME name [TARGETS target...] [OPTIONS option...])
#
# Adds a test that runs label-lint, with OPTIONS, from the current source folder. It checks the files of the
# compile database: those of TARGETS, and all others under CMAKE_EXPORT_COMPILE_COMMANDS.
include_guard(GLOBAL)

function(ksparse_add_label_lint_test)
  cmake_parse_arguments(PARSE_ARGV 0 given "" NAME "TARGETS;OPTIONS")
  if(NOT DEFINED given_NAME OR DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ksparse_add_label_lint_test: expected NAME name [TARGETS target...] [OPTIONS option...], "
                        "given: ${ARGV}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "ksparse_add_label_lint_test: the generator ${CMAKE_GENERATOR} writes no compile database")
  endif()
  if(given_TARGETS)
    set_target_properties(${given_TARGETS} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  elseif(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    message(FATAL_ERROR "ksparse_add_label_lint_test: name the TARGETS to check, or set CMAKE_EXPORT_COMPILE_COMMANDS")
  endif()

  if(TARGET label-lint)
    set(program label-lint)
  else()
    find_program(KSPARSE_LABEL_LINT label-lint HINTS ${ksparse_PROGRAM_DIR} DOC "The label-lint program")
    if(NOT KSPARSE_LABEL_LINT)
      message(FATAL_ERROR "ksparse_add_label_lint_test: there is no label-lint. Build ksparse with "
                          "-DKSPARSE_BUILD_LINT=ON, or name the program in KSPARSE_LABEL_LINT.")
    endif()
    set(program ${KSPARSE_LABEL_LINT})
  endif()
  add_test(NAME ${given_NAME} COMMAND ${program} -p ${CMAKE_BINARY_DIR} ${given_OPTIONS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
