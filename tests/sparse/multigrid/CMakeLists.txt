add_executable(multigrid_tests
  chebyshev_test.cpp
  convergence_test.cpp
  multigrid_test.cpp
  problems.cpp
  steps_test.cpp)
target_link_libraries(multigrid_tests PRIVATE test_support)
ksparse_warnings(multigrid_tests)
# Only the assembly of the problems takes any time outside the precompiled kernels.
target_compile_options(multigrid_tests PRIVATE -O0)
ksparse_unity(multigrid_tests)
set_source_files_properties(problems.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)

add_test(NAME multigrid COMMAND multigrid_tests)
add_test(NAME multigrid.same_bits COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:multigrid_tests>
  -P ${CMAKE_CURRENT_SOURCE_DIR}/../same_bits.cmake)
set_tests_properties(multigrid multigrid.same_bits PROPERTIES ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
