find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# The tests parse, compile and link against the Kokkos that the library uses.
set(includes "$<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_INCLUDE_DIRECTORIES>")
set(libraries "$<TARGET_FILE:Kokkos::kokkoscontainers>" "$<TARGET_FILE:Kokkos::kokkoscore>")
if(TARGET Kokkos::kokkoskernels)
  list(PREPEND libraries "$<TARGET_FILE:Kokkos::kokkoskernels>")
  list(APPEND includes "$<TARGET_PROPERTY:Kokkos::kokkoskernels,INTERFACE_INCLUDE_DIRECTORIES>")
endif()
set(settings ${CMAKE_CURRENT_BINARY_DIR}/settings-$<CONFIG>.txt)
file(GENERATE OUTPUT ${settings} CONTENT "\
program=$<TARGET_FILE:label-lint>
compiler=${CMAKE_CXX_COMPILER}
build=${CMAKE_BINARY_DIR}
includes=${includes}
devices=${Kokkos_DEVICES}
version=${Kokkos_VERSION}
libraries=${libraries}
")

function(add_lint_test name labels)
  add_test(NAME lint.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(lint.${name} PROPERTIES LABELS "${labels}" ENVIRONMENT LABEL_LINT_TEST_SETTINGS=${settings})
endfunction()

foreach(name rules wrappers helpers fixes command_line builds changes init outputs project.Library)
  add_lint_test(${name} lint)
endforeach()
add_lint_test(project.Everything "lint;full")
add_lint_test(kokkos_kernels "lint;full")
add_lint_test(wheel "lint;full")
