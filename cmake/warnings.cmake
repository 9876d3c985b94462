# The flags of the project's own targets. Warnings are errors only under CMAKE_COMPILE_WARNING_AS_ERROR, which CI sets.
include_guard(GLOBAL)

function(ksparse_warnings target)
  # Results on Inf and NaN must not depend on the application's flags.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -fno-fast-math)
  # nvcc rejects the literals that fmt 9 defines under C++20.
  target_compile_definitions(${target} PRIVATE FMT_USE_NONTYPE_TEMPLATE_ARGS=0)
endfunction()
