find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(name matrix ptap preconditioner lifetime gpu)
  add_executable(petsc_check_${name} check_${name}.cpp)
  target_compile_options(petsc_check_${name} PRIVATE -O0)
  target_compile_features(petsc_check_${name} PRIVATE cxx_std_17)
  ksparse_warnings(petsc_check_${name})
endforeach()
foreach(name matrix ptap preconditioner gpu)
  target_link_libraries(petsc_check_${name} PRIVATE ksparse::petsc ksparse_petsc_dependencies)
endforeach()
target_link_libraries(petsc_check_lifetime PRIVATE ksparse::petsc_static ksparse_petsc_dependencies)

foreach(name solve_file compare_solvers)
  add_executable(petsc_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_features(petsc_${name} PRIVATE cxx_std_17)
  target_link_libraries(petsc_${name} PRIVATE ksparse::petsc ksparse_petsc_dependencies)
  ksparse_warnings(petsc_${name})
endforeach()

# PETSc's tutorials are compiled by the tests, where they are installed.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" release "${PETSc_VERSION}")
string(REGEX MATCH OPENMP has_openmp "${Kokkos_DEVICES}")
string(REGEX MATCH CUDA has_cuda "${Kokkos_DEVICES}")
find_file(PETSc_CONFIGURATION petscconf.h PATHS ${PETSc_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS ${PETSc_CONFIGURATION} petsc_cuda REGEX "^#define PETSC_HAVE_CUDA ")
if(NOT petsc_cuda)
  set(has_cuda "")
endif()
set(settings
  PLUGIN=$<TARGET_FILE:ksparse_petsc>
  PROGRAMS=$<TARGET_FILE_DIR:petsc_check_matrix>
  MPIEXEC=${MPIEXEC_EXECUTABLE}
  HAS_CUDA=${has_cuda}
  HAS_OPENMP=${has_openmp})
find_path(PETSc_EXAMPLES ksp/ksp/tutorials/ex45.c
  PATHS ${PETSc_PREFIX} /usr/share/petsc/${release} PATH_SUFFIXES share/petsc/examples/src NO_DEFAULT_PATH)

set(names linked)
if(PETSc_EXAMPLES)
  list(APPEND names tutorials)
  list(APPEND settings EXAMPLES=${PETSc_EXAMPLES})
else()
  message(WARNING "PETSc's tutorials were not found, so petsc.tutorials is left out. Set PETSc_EXAMPLES.")
endif()
if(TARGET ksparse-prof)
  list(APPEND settings PROF=$<TARGET_FILE:ksparse-prof>)
endif()
foreach(name IN LISTS names)
  add_test(NAME petsc.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(petsc.${name} PROPERTIES LABELS petsc ENVIRONMENT "${settings}" PROCESSORS 2)
endforeach()
