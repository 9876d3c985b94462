add_library(test_support OBJECT ../support/listener.cpp ../support/reference.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_support PUBLIC KSPARSE_MATRICES="${PROJECT_SOURCE_DIR}/../shared/matrices")
target_link_libraries(test_support PUBLIC ksparse Catch2::Catch2WithMain)
ksparse_warnings(test_support)

add_executable(sparse_tests
  choice_test.cpp
  formats/bsr_test.cpp
  formats/csr_sweep_test.cpp
  formats/dia_product_test.cpp
  formats/dia_sweep_test.cpp
  formats/every_format_test.cpp
  formats/nodes_test.cpp
  formats/sell_product_test.cpp
  formats/storage_test.cpp
  gauss_seidel/dilu_test.cpp
  gauss_seidel/gauss_seidel_test.cpp
  header_types_test.cpp
  instances_test.cpp
  large_test.cpp
  ordering/ordering_test.cpp
  same_bits_test.cpp
  solvers/failures_test.cpp
  solvers/methods_test.cpp
  solvers/public_matrices_test.cpp
  solvers/scaling_test.cpp
  solvers/solvers_test.cpp
  spmv/spmv_test.cpp
  spmv/vendor_test.cpp
  stages_test.cpp
  threads_test.cpp)
target_link_libraries(sparse_tests PRIVATE test_support)
target_compile_definitions(sparse_tests PRIVATE
  KSPARSE_HAVE_CUSPARSE=$<BOOL:${KSPARSE_HAVE_CUSPARSE}> KSPARSE_HAVE_MKL=$<BOOL:${KSPARSE_HAVE_MKL}>)
ksparse_warnings(sparse_tests)
# The kernels under test are precompiled or small, so optimising the tests would only lengthen the build.
target_compile_options(sparse_tests PRIVATE -O0)
ksparse_unity(sparse_tests)
set_source_files_properties(header_types_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(../support/listener.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Two halves of about equal length, which run side by side. An exclusion alone would let the hidden cases in.
add_test(NAME sparse COMMAND sparse_tests "~Sweeps *" "~[.]")
add_test(NAME sparse.sweeps COMMAND sparse_tests "Sweeps *")
add_test(NAME same_bits COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:sparse_tests>
  -P ${CMAKE_CURRENT_SOURCE_DIR}/same_bits.cmake)
# Threads that spin while they wait would starve each other on a busy machine.
# One test runs out of memory, which AddressSanitizer would otherwise make fatal.
set_tests_properties(sparse sparse.sweeps same_bits PROPERTIES ENVIRONMENT
  "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive;ASAN_OPTIONS=allocator_may_return_null=1")

add_subdirectory(multigrid)
add_subdirectory(io)
add_subdirectory(config)
