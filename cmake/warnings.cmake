# The warnings of the project's own targets. They are errors only under CMAKE_COMPILE_WARNING_AS_ERROR,
# which CI sets.
include_guard(GLOBAL)

function(ksparse_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
endfunction()
