find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(released_program program.cpp)
target_link_libraries(released_program PRIVATE ksparse)
# An application's -ffast-math must not matter to the precompiled kernels.
target_compile_options(released_program PRIVATE -O0 -Wall -Wextra -ffast-math)

set(settings PROGRAM=$<TARGET_FILE:released_program> PROF=$<TARGET_FILE:ksparse-prof> BUILD=${PROJECT_BINARY_DIR})
if(KSPARSE_BUILD_LINT)
  list(APPEND settings LINT=$<TARGET_FILE:label-lint>)
endif()
add_test(NAME released COMMAND Python3::Interpreter -B -m unittest -v test_released
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(released PROPERTIES ENVIRONMENT "${settings}")
