# These tests need no Kokkos, so they are compiled without its flags and its compiler wrapper.
add_library(file_test_cases OBJECT
  harwell_boeing_test.cpp
  matrix_market_test.cpp
  other_programs_test.cpp
  public_matrices_test.cpp
  saved_files_test.cpp
  write_test.cpp)
ksparse_unity(file_test_cases)
# Compiled here so that it is checked; `fuzz` links it with libFuzzer.
add_library(fuzz_readers OBJECT fuzz_readers.cpp)
foreach(target file_test_cases fuzz_readers)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
  ksparse_warnings(${target})
endforeach()
# Optimising Catch2's macros would only lengthen the build.
target_compile_options(file_test_cases PRIVATE -O0)
target_compile_definitions(file_test_cases PRIVATE
  KSPARSE_MATRICES="${PROJECT_SOURCE_DIR}/../shared/matrices"
  KSPARSE_TEST_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(file_test_cases PRIVATE Catch2::Catch2WithMain ZLIB::ZLIB)

add_executable(file_tests)
target_link_libraries(file_tests PRIVATE file_test_cases ksparse Catch2::Catch2WithMain ZLIB::ZLIB)
add_test(NAME files COMMAND file_tests)

# A C locale with decimal commas, where the system can make one.
if(NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/de_DE/LC_NUMERIC)
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE OUTPUT_QUIET ERROR_QUIET)
endif()

add_executable(measure_reading EXCLUDE_FROM_ALL measure_reading.cpp)
target_link_libraries(measure_reading PRIVATE ksparse)
ksparse_warnings(measure_reading)
