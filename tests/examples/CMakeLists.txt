find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(example_solve solve.cpp)
add_executable(example_axpy axpy.cpp)
add_executable(example_tests manual_test.cpp multigrid_test.cpp)
ksparse_unity(example_tests)
target_link_libraries(example_tests PRIVATE test_support)
foreach(target example_solve example_axpy example_tests)
  target_link_libraries(${target} PRIVATE ksparse)
  # The kernels are precompiled, so optimising these would only lengthen the build.
  target_compile_options(${target} PRIVATE -O0)
  ksparse_warnings(${target})
endforeach()

add_test(NAME examples.programs COMMAND example_tests)
add_test(NAME examples.manual COMMAND Python3::Interpreter -B -m unittest -v test_manual
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(examples.programs examples.manual PROPERTIES LABELS examples)
find_path(Kokkos_HEADERS Kokkos_Core.hpp HINTS ${Kokkos_DIR}/../../../include ${Kokkos_INCLUDE_DIRS} NO_CACHE)
set_tests_properties(examples.manual PROPERTIES ENVIRONMENT
  "BUILD=${PROJECT_BINARY_DIR};SOURCE=${PROJECT_SOURCE_DIR};KOKKOS=${Kokkos_HEADERS}")
