# Sets KSPARSE_HAVE_C as KSPARSE_BUILD_C asks, and enables Fortran if there is a compiler for the module.

set(KSPARSE_HAVE_C ${KSPARSE_BUILD_C})
if(KSPARSE_BUILD_C STREQUAL "AUTO")
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  set(CMAKE_REQUIRED_LIBRARIES Kokkos::kokkos)
  check_cxx_source_compiles("namespace Kokkos { void finalize(); }\nint main() { Kokkos::finalize(); }"
    kokkos_fits_a_shared_library)
  cmake_pop_check_state()
  set(KSPARSE_HAVE_C ${kokkos_fits_a_shared_library})
  if(NOT KSPARSE_HAVE_C)
    message(STATUS "ksparse: Kokkos was built without CMAKE_POSITION_INDEPENDENT_CODE, so the C interface is left out")
  endif()
endif()

# A subproject follows its parent's languages, and a cross build needs a toolchain that names the compiler.
if(KSPARSE_HAVE_C AND PROJECT_IS_TOP_LEVEL AND (CMAKE_Fortran_COMPILER OR NOT CMAKE_CROSSCOMPILING))
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()
