find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

add_executable(profiler_subject subject.cpp)
target_link_libraries(profiler_subject PRIVATE Kokkos::kokkos Threads::Threads)
add_executable(profiler_located located.cpp)
target_link_libraries(profiler_located PRIVATE Kokkos::kokkos)
target_compile_options(profiler_located PRIVATE -O1 -g)
add_executable(check_times check_times.cpp)
target_link_libraries(check_times PRIVATE Kokkos::kokkos ksparse_prof_reports)
add_dependencies(check_times ksparse_prof)
add_executable(measure_events measure_events.cpp)
target_link_libraries(measure_events PRIVATE ${CMAKE_DL_LIBS})
add_executable(measure_labels EXCLUDE_FROM_ALL measure_labels.cpp)
target_link_libraries(measure_labels PRIVATE ksparse)
foreach(target profiler_subject profiler_located check_times measure_events measure_labels)
  target_compile_features(${target} PRIVATE cxx_std_17)
  ksparse_warnings(${target})
endforeach()
# Optimising it would only lengthen the build.
target_compile_options(profiler_subject PRIVATE -O0)

add_test(NAME profiler.times COMMAND check_times $<TARGET_FILE:ksparse_prof>)
set_tests_properties(profiler.times PROPERTIES LABELS profiler)

function(add_profiler_test name labels)
  add_test(NAME profiler.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(profiler.${name} PROPERTIES LABELS "${labels}" ENVIRONMENT
    "PROF=$<TARGET_FILE:ksparse-prof>;PLUGIN=$<TARGET_FILE:ksparse_prof>;SUBJECT=$<TARGET_FILE:profiler_subject>;LOCATED=$<TARGET_FILE:profiler_located>")
endfunction()

foreach(name run recording bad_ends names locations selection formats stored ranks verdicts)
  add_profiler_test(${name} profiler)
endforeach()
# It runs the library's tests a second time.
add_profiler_test(library_suite "profiler;unsanitized;full")
set_property(TEST profiler.library_suite APPEND PROPERTY ENVIRONMENT SUITE=$<TARGET_FILE:sparse_tests>)
add_profiler_test(browser "profiler;full")
add_profiler_test(mpirun "profiler;full")
