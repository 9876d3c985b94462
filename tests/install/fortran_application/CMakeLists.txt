cmake_minimum_required(VERSION 3.22)
project(fortran_application LANGUAGES Fortran)

find_package(ksparse 1.0 REQUIRED COMPONENTS fortran)
add_executable(application main.f90)
target_link_libraries(application PRIVATE ksparse::fortran)
