find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(name info spmv smooth solve multigrid hard_systems files exports flags plots public_matrices)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES LABELS cli ENVIRONMENT
    "KSPARSE=$<TARGET_FILE:ksparse_cli>;PROF=$<TARGET_FILE:ksparse-prof>;MATRICES=${PROJECT_SOURCE_DIR}/../shared/matrices")
endforeach()
