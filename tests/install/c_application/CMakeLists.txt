cmake_minimum_required(VERSION 3.22)
project(c_application LANGUAGES C)

find_package(ksparse 1.0 REQUIRED COMPONENTS c)
add_executable(application main.c)
target_link_libraries(application PRIVATE ksparse::c)
