# The headers are included as <ksparse/...>, in the build as after installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/ksparse SYMBOLIC)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native compiler_has_march_native)
if(compiler_has_march_native AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-m(arch|cpu)=")
  set(native -march=native)
endif()
set(KSPARSE_CPU_FLAGS "${native}" CACHE STRING "The instruction set of the precompiled kernels")
separate_arguments(cpu_flags NATIVE_COMMAND "${KSPARSE_CPU_FLAGS}")

add_library(ksparse STATIC
  backend/cuda/device.cpp
  backend/host/stages.cpp
  choice/choose.cpp
  formats/precompiled.cpp
  gauss_seidel/options.cpp
  gauss_seidel/precompiled_complex.cpp
  gauss_seidel/precompiled_real.cpp
  io/generators.cpp
  multigrid/node_size.cpp
  multigrid/options.cpp
  multigrid/precompiled_complex.cpp
  multigrid/precompiled_real.cpp
  multigrid/spectrum.cpp
  ordering/blocks.cpp
  ordering/cycle.cpp
  ordering/precompiled.cpp
  solvers/least_squares.cpp
  solvers/message.cpp
  solvers/options.cpp
  solvers/precompiled_complex.cpp
  solvers/precompiled_real.cpp
  solvers/progress.cpp
  solvers/projection.cpp
  solvers/stopping_rule.cpp
  spmv/precompiled_complex.cpp
  spmv/precompiled_real.cpp
  spmv/vendor.cpp
  support/error.cpp
  support/labels.cpp
  support/memory.cpp
  support/region.cpp)
if(KSPARSE_PORTABLE)
  target_compile_definitions(ksparse PUBLIC KSPARSE_PORTABLE)
else()
  target_sources(ksparse PRIVATE
    formats/column_scans.cpp
    formats/dia/product.cpp
    formats/dia/row_sums.cpp
    formats/dia/steps.cpp
    formats/sell/kept_rows.cpp
    formats/sell/row_sums.cpp
    formats/sell/setup_host.cpp
    multigrid/product_rows.cpp
    multigrid/spgemm_rows.cpp
    ordering/chunked_greedy.cpp)
endif()
# Each file that includes Kokkos takes seconds to parse, so the small ones are compiled together.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(ksparse PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()
set_source_files_properties(
  backend/cuda/device.cpp choice/choose.cpp formats/dia/steps.cpp formats/precompiled.cpp ordering/blocks.cpp
  ordering/chunked_greedy.cpp ordering/cycle.cpp ordering/precompiled.cpp support/memory.cpp
  PROPERTIES UNITY_GROUP setup)
set_source_files_properties(
  formats/column_scans.cpp formats/dia/product.cpp formats/dia/row_sums.cpp formats/sell/kept_rows.cpp
  formats/sell/row_sums.cpp formats/sell/setup_host.cpp
  PROPERTIES UNITY_GROUP simd)
set_source_files_properties(multigrid/product_rows.cpp multigrid/spgemm_rows.cpp PROPERTIES UNITY_GROUP multigrid)
add_library(ksparse::ksparse ALIAS ksparse)
target_compile_features(ksparse PUBLIC cxx_std_17)
target_compile_options(ksparse PRIVATE ${cpu_flags})
target_include_directories(ksparse PUBLIC
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ksparse PUBLIC Kokkos::kokkoskernels PRIVATE fmt::fmt ZLIB::ZLIB ${CMAKE_DL_LIBS})
# Kokkos leaves this off by default. Without it nvcc only warns, and drops the calls of constexpr functions.
if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA AND NOT "CUDA_CONSTEXPR" IN_LIST Kokkos_OPTIONS)
  target_compile_options(ksparse PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-expt-relaxed-constexpr>)
endif()
set_target_properties(ksparse PROPERTIES POSITION_INDEPENDENT_CODE ON)
ksparse_warnings(ksparse)

if(KSPARSE_HAVE_CUSPARSE)
  target_sources(ksparse PRIVATE spmv/vendor_cusparse.cpp)
  target_link_libraries(ksparse PRIVATE CUDA::cusparse)
  set_property(SOURCE spmv/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS KSPARSE_HAVE_CUSPARSE)
endif()
if(KSPARSE_HAVE_MKL)
  target_sources(ksparse PRIVATE spmv/vendor_mkl.cpp)
  target_link_libraries(ksparse PRIVATE MKL::MKL)
  set_property(SOURCE spmv/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS KSPARSE_HAVE_MKL)
endif()

add_subdirectory(config)
add_subdirectory(io)
