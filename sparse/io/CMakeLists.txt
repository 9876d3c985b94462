# The file formats need no Kokkos, so they are compiled without its flags and its compiler wrapper.
add_library(ksparse_files OBJECT
  assembler.cpp
  columns.cpp
  fortran_format.cpp
  harwell_boeing.cpp
  matrix_file.cpp
  matrix_market.cpp
  number_lines.cpp
  petsc_binary.cpp
  petsc_text.cpp
  read.cpp
  removal_on_signal.cpp
  replace_file.cpp
  signatures.cpp
  text_input.cpp
  triplets.cpp
  words.cpp
  write.cpp)
ksparse_unity(ksparse_files)
target_compile_features(ksparse_files PRIVATE cxx_std_17)
target_include_directories(ksparse_files PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(ksparse_files PRIVATE fmt::fmt ZLIB::ZLIB)
set_target_properties(ksparse_files PROPERTIES POSITION_INDEPENDENT_CODE ON)
ksparse_warnings(ksparse_files)
ksparse_host_only(ksparse_files)

target_sources(ksparse PRIVATE $<TARGET_OBJECTS:ksparse_files>)
