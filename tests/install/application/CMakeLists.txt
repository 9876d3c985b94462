# An application outside ksparse. ROUTE says how it gets the library.
cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

if(ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(ksparse GIT_REPOSITORY ${KSPARSE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ksparse)
elseif(ROUTE STREQUAL "subdirectory")
  add_subdirectory(${KSPARSE_FOLDER} ksparse)
else()
  if(ROUTE STREQUAL "kokkos_first")
    find_package(Kokkos REQUIRED)
  endif()
  find_package(ksparse 1.0 REQUIRED)
endif()

add_executable(application main.cpp)
target_link_libraries(application PRIVATE ksparse::ksparse)

# Links nothing, so its command shows what flags the project as a whole has.
add_library(bystander OBJECT bystander.cpp)

if(LINT)
  enable_testing()
  ksparse_add_label_lint_test(NAME labels TARGETS application OPTIONS --strict)
  add_library(unlabelled OBJECT EXCLUDE_FROM_ALL unlabelled.cpp)
  target_link_libraries(unlabelled PRIVATE ksparse::ksparse)
  set_target_properties(unlabelled PROPERTIES EXPORT_COMPILE_COMMANDS "${WITH_FAULT}")
endif()
