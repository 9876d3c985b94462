# Installs the libraries, their headers and the CMake package. Each program has its own rule, beside its target.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ksparse)

install(TARGETS ksparse EXPORT ksparse)
install(DIRECTORY sparse/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ksparse FILES_MATCHING PATTERN *.hpp)
if(TARGET ksparse_petsc)
  install(TARGETS ksparse_petsc ksparse_petsc_static EXPORT ksparse)
  install(FILES tools/petsc/ksparse_petsc.h TYPE INCLUDE)
endif()
install(EXPORT ksparse NAMESPACE ksparse:: FILE ksparse-targets.cmake DESTINATION ${package_folder})

ksparse_kokkos_settings(kokkos_settings)
configure_package_config_file(cmake/ksparse-config.cmake.in package/ksparse-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/ksparse-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/package/ksparse-config.cmake
  ${PROJECT_BINARY_DIR}/package/ksparse-config-version.cmake
  cmake/kokkos.cmake
  cmake/label_lint.cmake
  DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/ksparse)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build(-[^/]*)?/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
