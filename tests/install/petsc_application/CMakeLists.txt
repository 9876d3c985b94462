cmake_minimum_required(VERSION 3.22)
project(petsc_application LANGUAGES C CXX)

find_package(ksparse 1.0 REQUIRED COMPONENTS petsc)
find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc)

add_executable(application main.c)
target_link_libraries(application PRIVATE ksparse::petsc PkgConfig::PETSc MPI::MPI_C)
