# Writes the checkout's commit to OUTPUT as a C++ function. It runs at every build, so that the commit is never
# stale, and touches OUTPUT only when that changes.
set(commit "")
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git --no-optional-locks describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "namespace ksparse::detail {
const char* commit() { return \"${commit}\"; }
}  // namespace ksparse::detail
")
