# Finds Kokkos and Kokkos Kernels, for the build and for the installed package. Targets that the application
# already has are used as they are. The arguments go to find_package.
include_guard(GLOBAL)

macro(ksparse_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos ${ARGN})
  endif()
  # Debian's target names an include folder that does not exist.
  if(TARGET trilinos_kokkoscore AND Kokkos_INCLUDE_DIRS)
    set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
  endif()
endmacro()

macro(ksparse_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels)
    find_package(KokkosKernels ${ARGN})
  endif()
  # Debian's target has another name and no include folder. Its version is that of the Kokkos in the same source.
  if(NOT TARGET Kokkos::kokkoskernels AND TARGET trilinos_kokkoskernels)
    add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
    target_link_libraries(Kokkos::kokkoskernels INTERFACE trilinos_kokkoskernels Kokkos::kokkos)
    target_include_directories(Kokkos::kokkoskernels INTERFACE ${KokkosKernels_INCLUDE_DIRS})
    set(KokkosKernels_VERSION ${Kokkos_VERSION})
  endif()
endmacro()

# Sets `result` to what KokkosCore_config.h defines: the version, back ends, architectures and options. Code
# compiled under one such list cannot be linked with a Kokkos that has another.
function(ksparse_kokkos_settings result)
  set(settings "")
  foreach(target Kokkos::kokkos Kokkos::kokkoscore)
    if(TARGET ${target})
      get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
      string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" folders "${folders}")
      foreach(folder IN LISTS folders)
        if(NOT settings AND EXISTS "${folder}/KokkosCore_config.h")
          file(STRINGS "${folder}/KokkosCore_config.h" settings REGEX "^#define KOKKOS_(VERSION |ENABLE_|ARCH_)")
        endif()
      endforeach()
    endif()
  endforeach()
  list(TRANSFORM settings REPLACE "^#define " "")
  list(TRANSFORM settings STRIP)
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()
