find_package(CLI11 REQUIRED)

# What needs no Kokkos is compiled without its flags and its compiler wrapper.
add_library(ksparse_bench_text OBJECT request.cpp results.cpp)
target_compile_features(ksparse_bench_text PRIVATE cxx_std_17)
target_include_directories(ksparse_bench_text PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(ksparse_bench_text PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
ksparse_warnings(ksparse_bench_text)
ksparse_host_only(ksparse_bench_text)

add_executable(ksparse-bench
  contest.cpp
  field.cpp
  levels.cpp
  main.cpp
  multigrid.cpp
  peers/cusparse.cpp
  peers/formats.cpp
  peers/kokkos_kernels_products.cpp
  peers/kokkos_kernels_smoothers.cpp
  peers/mkl.cpp
  peers/petsc.cpp
  peers/plain.cpp
  problem.cpp
  shapes.cpp
  solves.cpp
  timing.cpp)
ksparse_unity(ksparse-bench)
# This one takes minutes, and should not be compiled again when another changes.
set_source_files_properties(peers/kokkos_kernels_smoothers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(ksparse-bench PRIVATE ksparse ksparse_bench_text fmt::fmt)
ksparse_warnings(ksparse-bench)
# g++ finds uninitialised members in the templates of Kokkos Kernels 3.4.
set_target_properties(ksparse-bench PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

# These have definitions of their own, or names that others have too.
set_source_files_properties(peers/cusparse.cpp peers/mkl.cpp peers/petsc.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The peers get the instruction set that our kernels get.
separate_arguments(cpu_flags NATIVE_COMMAND "${KSPARSE_CPU_FLAGS}")
target_compile_options(ksparse-bench PRIVATE ${cpu_flags})

if(KSPARSE_HAVE_CUSPARSE)
  target_link_libraries(ksparse-bench PRIVATE CUDA::cusparse)
  set_property(SOURCE peers/cusparse.cpp PROPERTY COMPILE_DEFINITIONS KSPARSE_HAVE_CUSPARSE)
endif()
if(TARGET ksparse_petsc_dependencies)
  target_link_libraries(ksparse-bench PRIVATE ksparse_petsc_dependencies)
  set_property(SOURCE peers/petsc.cpp PROPERTY COMPILE_DEFINITIONS KSPARSE_HAVE_PETSC)
  # Debian's PETSc loads a Kokkos of its own, which must not bind to this one.
  target_link_options(ksparse-bench PRIVATE LINKER:--exclude-libs,ALL)
endif()
if(KSPARSE_HAVE_MKL)
  target_link_libraries(ksparse-bench PRIVATE MKL::MKL)
  set_property(SOURCE peers/mkl.cpp PROPERTY COMPILE_DEFINITIONS KSPARSE_HAVE_MKL)
endif()
