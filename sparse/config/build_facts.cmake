# Gathers the values of build_facts.hpp.in and kernels_options.hpp.in.

set(build_type "${CMAKE_BUILD_TYPE}")
string(TOUPPER "${build_type}" upper_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper_type}} ${KSPARSE_CPU_FLAGS})

# The settings that shape the build, quoted for a shell.
set(settings CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_STANDARD CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_${upper_type}
  CMAKE_EXE_LINKER_FLAGS CMAKE_TOOLCHAIN_FILE CMAKE_PREFIX_PATH Kokkos_DIR KokkosKernels_DIR)
get_cmake_property(cached CACHE_VARIABLES)
list(FILTER cached INCLUDE REGEX "^KSPARSE_")
set(cmake_line "cmake -S . -B build -G \"${CMAKE_GENERATOR}\"")
foreach(name IN LISTS settings cached)
  get_property(type CACHE ${name} PROPERTY TYPE)
  set(value "${${name}}")
  if(type STREQUAL "INTERNAL" OR value MATCHES "NOTFOUND$" OR (value STREQUAL "" AND NOT name IN_LIST cached))
    continue()
  endif()
  string(REGEX REPLACE "([\\\"`$])" "\\\\\\1" value "${value}")
  string(APPEND cmake_line " -D${name}=\"${value}\"")
endforeach()

# Whoever runs the library cannot know the name of who built it, so that is removed here.
foreach(text flags cmake_line)
  if("$ENV{HOME}" MATCHES "^/.")
    string(REPLACE "$ENV{HOME}/" "\${HOME}/" ${text} "${${text}}")
  endif()
  if(NOT "$ENV{USER}" STREQUAL "")
    string(REPLACE "/$ENV{USER}/" "/\${USER}/" ${text} "${${text}}")
  endif()
endforeach()

set(vendor_paths "")
foreach(vendor CUSPARSE MKL)
  if(KSPARSE_HAVE_${vendor})
    string(STRIP "${vendor_paths} ${vendor}" vendor_paths)
  endif()
endforeach()

# Kokkos Kernels records its options only in a header, some of them under conditions that the compiler must judge.
set(kernels_options "")
get_target_property(kernels_includes Kokkos::kokkoskernels INTERFACE_INCLUDE_DIRECTORIES)
foreach(folder IN LISTS kernels_includes KokkosKernels_INCLUDE_DIRS)
  if(EXISTS "${folder}/KokkosKernels_config.h")
    file(STRINGS "${folder}/KokkosKernels_config.h" kernels_options REGEX "^#define KOKKOSKERNELS_(ENABLE|INST)_")
    list(TRANSFORM kernels_options REPLACE "^#define KOKKOSKERNELS_([A-Z0-9_]+).*"
      "#ifdef KOKKOSKERNELS_\\1\n    \" \\1\"\n#endif")
    list(REMOVE_DUPLICATES kernels_options)
    list(JOIN kernels_options "\n" kernels_options)
  endif()
endforeach()

foreach(name Kokkos_DEVICES Kokkos_ARCH Kokkos_OPTIONS Kokkos_TPLS)
  list(JOIN ${name} " " listed_${name})
endforeach()
