find_package(CLI11 REQUIRED)

# All but device.cpp needs no Kokkos, and is compiled without its flags.
add_library(ksparse_cli_host OBJECT
  commands/info.cpp
  commands/job.cpp
  commands/method.cpp
  commands/smooth.cpp
  commands/solve.cpp
  commands/spmv.cpp
  commands/vectors.cpp
  input/arguments.cpp
  input/diagonals.cpp
  input/operands.cpp
  input/survey.cpp
  main.cpp
  output/destinations.cpp
  output/library_error.cpp
  output/pattern_plot.cpp
  output/report.cpp
  output/residual_plot.cpp)
ksparse_unity(ksparse_cli_host)
target_compile_features(ksparse_cli_host PRIVATE cxx_std_17)
target_include_directories(ksparse_cli_host PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_link_libraries(ksparse_cli_host PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Optimising CLI11 and the JSON library would only lengthen the build.
set_source_files_properties(input/arguments.cpp output/report.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The library's target has the program's name.
add_executable(ksparse_cli device.cpp)
set_target_properties(ksparse_cli PROPERTIES OUTPUT_NAME ksparse)
target_link_libraries(ksparse_cli PRIVATE ksparse_cli_host ksparse)
ksparse_warnings(ksparse_cli_host)
ksparse_host_only(ksparse_cli_host)
ksparse_warnings(ksparse_cli)

install(TARGETS ksparse_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
