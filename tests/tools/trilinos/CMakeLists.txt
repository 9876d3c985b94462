find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(trilinos_check checks.cpp)
target_link_libraries(trilinos_check PRIVATE ksparse::trilinos MPI::MPI_CXX)
ksparse_warnings(trilinos_check)
find_library(debian_muelu trilinos_muelu)
if(TARGET trilinos_kokkoscore AND debian_muelu)
  # Debian's CMake package needs every part of Trilinos installed, and its headers lie beside Kokkos'.
  foreach(name muelu-adapters muelu-interface muelu ifpack2 belostpetra belos xpetra-sup xpetra tpetra tpetraext
               tpetraclassic teuchoskokkoscompat teuchoskokkoscomm teuchoscomm teuchosnumerics teuchosparameterlist
               teuchoscore)
    find_library(trilinos_${name}_file trilinos_${name} REQUIRED)
    target_link_libraries(trilinos_check PRIVATE ${trilinos_${name}_file})
  endforeach()
else()
  find_package(Trilinos REQUIRED COMPONENTS Belos Ifpack2 MueLu)
  target_link_libraries(trilinos_check PRIVATE Trilinos::all_selected_libs)
endif()

set(settings PROGRAM=$<TARGET_FILE:trilinos_check> MPIEXEC=${MPIEXEC_EXECUTABLE})
if(TARGET ksparse-prof)
  list(APPEND settings PROF=$<TARGET_FILE:ksparse-prof>)
endif()
add_test(NAME trilinos COMMAND Python3::Interpreter -B -m unittest -v test_trilinos
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(trilinos PROPERTIES ENVIRONMENT "${settings}" PROCESSORS 2)
