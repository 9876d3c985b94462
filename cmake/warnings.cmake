# The flags of the project's own targets. Warnings are errors only under CMAKE_COMPILE_WARNING_AS_ERROR, which CI sets.
include_guard(GLOBAL)

function(ksparse_warnings target)
  # Results on Inf and NaN must not depend on the application's flags.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -fno-fast-math)
  # fmt 9 turns constexpr off for nvcc, but still needs it under C++20.
  if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA)
    target_compile_definitions(${target} PRIVATE FMT_USE_CONSTEXPR=1)
  endif()
endfunction()

# For a target that includes no Kokkos. nvcc_wrapper then leaves it to the host's compiler, which is quicker, and which
# unlike nvcc 13.0 can compile the JSON library as C++20. It then mangles quotes in definitions.
function(ksparse_host_only target)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

# Compiles a target's sources as one file, so that large headers are parsed once. CMAKE_UNITY_BUILD=OFF undoes it.
function(ksparse_unity target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()
