add_library(ksparse_c_objects OBJECT
  errors.cpp
  options.cpp
  plan.cpp
  preconditioner.cpp
  runtime.cpp
  solve.cpp)
ksparse_unity(ksparse_c_objects)
target_include_directories(ksparse_c_objects PRIVATE include)
target_link_libraries(ksparse_c_objects PRIVATE ksparse)
ksparse_warnings(ksparse_c_objects)
# It only checks arguments and passes them on, so more would only lengthen the build.
target_compile_options(ksparse_c_objects PRIVATE $<$<CONFIG:Release>:-O1>)

add_library(ksparse_c_static STATIC $<TARGET_OBJECTS:ksparse_c_objects>)
target_link_libraries(ksparse_c_static PUBLIC ksparse)

# A static Kokkos becomes private to the shared library, and cannot bind to another in the same process.
add_library(ksparse_c SHARED $<TARGET_OBJECTS:ksparse_c_objects>)
target_link_libraries(ksparse_c PRIVATE ksparse)
# It ends Kokkos at exit, and Kokkos cannot start twice, so it is never unloaded.
target_link_options(ksparse_c PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
# A minor release may lengthen the structs of options.
set_target_properties(ksparse_c PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set_target_properties(ksparse_c_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
foreach(name c c_static)
  target_include_directories(ksparse_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(ksparse_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(ksparse::${name} ALIAS ksparse_${name})
endforeach()

if(CMAKE_Fortran_COMPILER_LOADED)
  add_library(ksparse_fortran STATIC ksparse.f90)
  target_link_libraries(ksparse_fortran PUBLIC ksparse_c)
  set_target_properties(ksparse_fortran PROPERTIES
    EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/module)
  target_include_directories(ksparse_fortran INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/module>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ksparse/fortran>)
  target_compile_options(ksparse_fortran PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-std=f2018 -Wall -Wextra>)
  add_library(ksparse::fortran ALIAS ksparse_fortran)
endif()

if(KSPARSE_INSTALL)
  include(install.cmake)
endif()
