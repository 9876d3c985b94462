find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(parts ${Kokkos_DEVICES})
foreach(target ksparse_cli ksparse-prof ksparse_c ksparse_fortran ksparse_petsc label-lint)
  if(TARGET ${target})
    list(APPEND parts ${target})
  endif()
endforeach()
list(JOIN parts " " parts)

# What links this build's library may need its flags too.
string(TOUPPER "${CMAKE_BUILD_TYPE}" upper_type)
set(settings
  BUILD=${PROJECT_BINARY_DIR}
  CMAKE=${CMAKE_COMMAND}
  CMAKE_GENERATOR=${CMAKE_GENERATOR}
  CXX=${CMAKE_CXX_COMPILER}
  "BUILD_FLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper_type}}"
  KOKKOS_PACKAGE=${Kokkos_DIR}
  KERNELS_PACKAGE=${KokkosKernels_DIR}
  PARTS=${parts})
if(TARGET ksparse_fortran)
  list(APPEND settings FC=${CMAKE_Fortran_COMPILER})
endif()
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "^[^;]+$")
  list(APPEND settings CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

function(add_install_test name case labels)
  add_test(NAME install.${name} COMMAND Python3::Interpreter -B -m unittest -v ${case}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(install.${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${settings}" TIMEOUT 7200)
endfunction()

add_install_test(package test_package "install;unsanitized")
add_install_test(headers test_headers "install;full")
add_install_test(fetch_content test_subproject.Fetched "install;full")
add_install_test(subdirectory test_subproject.Added "install;full")
add_install_test(debian_kokkos test_variants.DebianKokkos "install;full")
add_install_test(portable test_variants.Portable "install;full")
add_install_test(clang test_variants.Clang "install;full")
add_install_test(aarch64 test_variants.Aarch64 "install;full")
add_install_test(cxx20 test_variants.Cxx20 "install;full")
