add_library(ksparse_petsc_static STATIC
  blocks.cpp
  device.cpp
  errors.cpp
  factors.cpp
  failure.cpp
  galerkin.cpp
  halo.cpp
  local.cpp
  matrix.cpp
  modes.cpp
  multigrid.cpp
  preconditioner.cpp
  products.cpp
  ptap.cpp
  rows.cpp
  runtime.cpp
  scans.cpp
  settings.cpp
  short_rows.cpp
  vectors.cpp
  register.cpp)
ksparse_unity(ksparse_petsc_static)
set_source_files_properties(register.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # the plug-in has its own
separate_arguments(cpu_flags NATIVE_COMMAND "${KSPARSE_CPU_FLAGS}")
target_compile_options(ksparse_petsc_static PRIVATE ${cpu_flags})
# A program that links either library finds and links PETSc itself.
target_link_libraries(ksparse_petsc_static PUBLIC ksparse PRIVATE $<BUILD_INTERFACE:ksparse_petsc_dependencies>)
set_target_properties(ksparse_petsc_static PROPERTIES EXPORT_NAME petsc_static POSITION_INDEPENDENT_CODE ON)

# A static Kokkos becomes private to the plug-in. Were its symbols visible, they would bind to whatever other
# Kokkos the process holds: Debian's PETSc loads a Serial one, through Trilinos.
add_library(ksparse_petsc SHARED register.cpp)
target_link_libraries(ksparse_petsc PRIVATE ksparse_petsc_static ksparse_petsc_dependencies)
# PetscFinalize closes it before MPI_Finalize ends Kokkos, so it is never unloaded.
target_link_options(ksparse_petsc PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(ksparse_petsc PROPERTIES EXPORT_NAME petsc)

foreach(target ksparse_petsc ksparse_petsc_static)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  ksparse_warnings(${target})
endforeach()
add_library(ksparse::petsc ALIAS ksparse_petsc)
add_library(ksparse::petsc_static ALIAS ksparse_petsc_static)
