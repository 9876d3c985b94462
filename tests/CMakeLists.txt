find_package(Catch2 REQUIRED)

add_subdirectory(sparse/io)
if(KSPARSE_BUILD_LINT)
  add_subdirectory(lint)
endif()
