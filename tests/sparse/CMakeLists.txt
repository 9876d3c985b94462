add_library(test_support OBJECT ../support/listener.cpp ../support/reference.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_support PUBLIC KSPARSE_MATRICES="${PROJECT_SOURCE_DIR}/../shared/matrices")
target_link_libraries(test_support PUBLIC ksparse Catch2::Catch2WithMain)
ksparse_warnings(test_support)

set(cases
  gauss_seidel/gauss_seidel_test.cpp
  ordering/ordering_test.cpp
  solvers/public_matrices_test.cpp
  solvers/solvers_test.cpp
  spmv/spmv_test.cpp
  storage/storage_test.cpp)
add_executable(sparse_tests ${cases} header_types_test.cpp)
target_link_libraries(sparse_tests PRIVATE test_support)
ksparse_warnings(sparse_tests)
# The kernels under test are precompiled or small, so optimising the tests would only lengthen the build.
set_source_files_properties(${cases} header_types_test.cpp ../support/listener.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_test(NAME sparse COMMAND sparse_tests)

add_subdirectory(io)
add_subdirectory(config)
