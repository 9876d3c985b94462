add_executable(c_tests interface_test.cpp)
target_link_libraries(c_tests PRIVATE test_support ksparse::c_static)
target_compile_options(c_tests PRIVATE -O0)
ksparse_warnings(c_tests)
add_test(NAME c.interface COMMAND c_tests)

add_executable(c_check_lifetime check_lifetime.cpp)
target_link_libraries(c_check_lifetime PRIVATE ksparse::c)
target_compile_features(c_check_lifetime PRIVATE cxx_std_17)
ksparse_warnings(c_check_lifetime)
foreach(thread main other)
  add_test(NAME c.lifetime.${thread}_thread COMMAND c_check_lifetime ${thread})
  # Kokkos must print no warning, at its start or at exit.
  # A handle that outlives Kokkos is not freed, which LeakSanitizer would report.
  set_tests_properties(c.lifetime.${thread}_thread PROPERTIES FAIL_REGULAR_EXPRESSION "." LABELS unsanitized)
endforeach()

if(TARGET ksparse_fortran)
  add_executable(fortran_check check_module.f90)
  target_link_libraries(fortran_check PRIVATE ksparse::fortran)
  set_target_properties(fortran_check PROPERTIES Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME c.fortran COMMAND fortran_check)
  # The program is not built with the library's sanitizers.
  set_tests_properties(c.fortran PROPERTIES LABELS unsanitized)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME c.declarations COMMAND Python3::Interpreter -B -m unittest -v test_declarations
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
