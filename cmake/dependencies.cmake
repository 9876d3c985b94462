# Finds what the library needs. Targets that a parent project has already made are used as they are.

include(${CMAKE_CURRENT_LIST_DIR}/kokkos.cmake)
ksparse_find_kokkos(REQUIRED)
ksparse_find_kokkos_kernels(REQUIRED)
if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()
find_package(ZLIB REQUIRED)
