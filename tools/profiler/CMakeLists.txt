# The profiler needs no Kokkos, and also builds alone: cmake -S tools/profiler -B build
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(ksparse_prof LANGUAGES CXX)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

include(GNUInstallDirs)
include(../../cmake/warnings.cmake)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(READ formats/page.css page_style)
file(READ formats/page.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/page.css formats/page.js)
configure_file(formats/html_assets.hpp.in html_assets.hpp @ONLY)

cmake_path(SET config_folder NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../sparse/config)
add_library(ksparse_prof_reports STATIC
  formats/csv.cpp
  formats/flat.cpp
  formats/formats.cpp
  formats/html.cpp
  formats/json.cpp
  formats/text.cpp
  formats/trace.cpp
  formats/tree.cpp
  model/faults.cpp
  model/launch_sites.cpp
  model/load.cpp
  model/names.cpp
  model/output.cpp
  model/selection.cpp
  model/summary.cpp
  model/symbols.cpp
  ${config_folder}/privacy.cpp)
target_compile_features(ksparse_prof_reports PUBLIC cxx_std_17)
target_include_directories(ksparse_prof_reports
  PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${config_folder})
target_link_libraries(ksparse_prof_reports PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
# Reports are made once, so more optimisation would only lengthen the build.
target_compile_options(ksparse_prof_reports PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(ksparse_prof_reports PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
set_source_files_properties(${config_folder}/privacy.cpp formats/json.cpp model/load.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(ksparse_prof MODULE
  plugin/callbacks.cpp
  plugin/delivery.cpp
  plugin/early_end.cpp
  plugin/memory_recorder.cpp
  plugin/snapshot.cpp
  plugin/stacks.cpp
  plugin/thread_recorder.cpp
  ${config_folder}/library_facts.cpp
  ${config_folder}/machine_facts.cpp)
target_include_directories(ksparse_prof PRIVATE ${config_folder})
target_link_libraries(ksparse_prof PRIVATE ksparse_prof_reports Threads::Threads ${CMAKE_DL_LIBS})
# Never unloaded, since its signal handlers outlive Kokkos.
target_link_options(ksparse_prof PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin/exports.map LINKER:-z,nodelete)

add_executable(ksparse-prof
  command/audit.cpp
  command/child.cpp
  command/diff.cpp
  command/main.cpp
  command/run.cpp)
target_link_libraries(ksparse-prof PRIVATE ksparse_prof_reports CLI11::CLI11)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(ksparse-prof PRIVATE KSPARSE_PROF_BIN_TO_LIB="${bin_to_lib}")
add_dependencies(ksparse-prof ksparse_prof)
# The command does no work of its own, so optimising it and CLI11 would only lengthen the build.
target_compile_options(ksparse-prof PRIVATE -O0)

ksparse_host_only(ksparse_prof_reports)
ksparse_host_only(ksparse_prof)
foreach(target ksparse_prof_reports ksparse_prof ksparse-prof)
  ksparse_warnings(${target})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()

install(TARGETS ksparse-prof ksparse_prof
  RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR}
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
