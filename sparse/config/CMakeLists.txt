include(build_facts.cmake)
configure_file(build_facts.hpp.in build_facts.hpp @ONLY)
configure_file(kernels_options.hpp.in kernels_options.hpp @ONLY)

set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.cpp
  -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake)
execute_process(COMMAND ${write_commit})
add_custom_target(ksparse_commit COMMAND ${write_commit} BYPRODUCTS commit.cpp COMMENT "Reading the commit" VERBATIM)

# What needs no Kokkos is compiled without its flags and its compiler wrapper.
add_library(ksparse_config OBJECT
  configuration.cpp
  fatal_errors.cpp
  library_facts.cpp
  machine_facts.cpp
  privacy.cpp
  report.cpp
  stack_trace.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
ksparse_unity(ksparse_config)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/commit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(ksparse_config ksparse_commit)
target_compile_features(ksparse_config PRIVATE cxx_std_17)
target_include_directories(ksparse_config PRIVATE ${PROJECT_BINARY_DIR}/include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ksparse_config PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(ksparse_config PROPERTIES POSITION_INDEPENDENT_CODE ON)
ksparse_warnings(ksparse_config)
ksparse_host_only(ksparse_config)

set_source_files_properties(kokkos_facts.cpp TARGET_DIRECTORY ksparse
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_sources(ksparse PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/kokkos_facts.cpp $<TARGET_OBJECTS:ksparse_config>)
