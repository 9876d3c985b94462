find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(config_subject subject.cpp)
target_link_libraries(config_subject PRIVATE ksparse)
# Optimising it would lengthen the build and shorten its stack traces.
target_compile_options(config_subject PRIVATE -O0)
ksparse_warnings(config_subject)

add_library(stand_in_blas MODULE stand_in_blas.cpp)
add_library(stand_in_mkl MODULE stand_in_mkl.cpp)
set_target_properties(stand_in_blas PROPERTIES OUTPUT_NAME openblas)
set_target_properties(stand_in_mkl PROPERTIES OUTPUT_NAME mkl_rt)
set_target_properties(stand_in_blas stand_in_mkl PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(settings
  SUBJECT=$<TARGET_FILE:config_subject>
  STAND_IN_BLAS=$<TARGET_FILE:stand_in_blas>
  STAND_IN_MKL=$<TARGET_FILE:stand_in_mkl>
  SOURCE=${PROJECT_SOURCE_DIR}
  BUILD=${PROJECT_BINARY_DIR}
  VERSION=${PROJECT_VERSION}
  COMPILER_VERSION=${CMAKE_CXX_COMPILER_VERSION}
  KOKKOS_RELEASE=${Kokkos_VERSION})
if(TARGET ksparse-prof)
  list(APPEND settings PROF=$<TARGET_FILE:ksparse-prof>)
endif()
foreach(name bill reports)
  add_test(NAME config.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(config.${name} PROPERTIES LABELS config ENVIRONMENT "${settings}")
endforeach()
