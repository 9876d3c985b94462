find_package(Catch2 REQUIRED)

add_subdirectory(sparse)
if(KSPARSE_BUILD_TOOLS)
  add_subdirectory(tools/profiler)
endif()
if(KSPARSE_BUILD_LINT)
  add_subdirectory(lint)
endif()
