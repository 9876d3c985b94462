find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_test(NAME bench.summary COMMAND Python3::Interpreter -B -m unittest -v test_bench.Summary
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
if(TARGET ksparse-bench)
  add_test(NAME bench.program COMMAND Python3::Interpreter -B -m unittest -v test_bench.Bench
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(bench.program PROPERTIES LABELS full ENVIRONMENT KSPARSE_BENCH=$<TARGET_FILE:ksparse-bench>)
endif()
