# Finds the vendors' libraries that a plan may use by option, and that ksparse-bench runs as peers.

option(KSPARSE_USE_CUSPARSE "Use cuSPARSE if Kokkos has CUDA and it is found" ON)
option(KSPARSE_USE_MKL "Use MKL if it is found" ON)

set(KSPARSE_HAVE_CUSPARSE OFF)
if(KSPARSE_USE_CUSPARSE AND ("CUDA" IN_LIST Kokkos_DEVICES OR Kokkos_ENABLE_CUDA))
  find_package(CUDAToolkit QUIET)
  if(TARGET CUDA::cusparse)
    set(KSPARSE_HAVE_CUSPARSE ON)
  endif()
endif()

set(KSPARSE_HAVE_MKL OFF)
if(KSPARSE_USE_MKL)
  # 32-bit indices, and the OpenMP runtime that Kokkos uses.
  set(MKL_INTERFACE lp64)
  if(NOT DEFINED MKL_THREADING AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(MKL_THREADING gnu_thread)
  endif()
  find_package(MKL CONFIG QUIET)
  if(TARGET MKL::MKL)
    set(KSPARSE_HAVE_MKL ON)
  endif()
endif()
