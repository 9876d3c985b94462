# The shared library has an export set of its own, so that a project without C++ or Kokkos can find it.
install(TARGETS ksparse_c_static EXPORT ksparse)
install(TARGETS ksparse_c EXPORT ksparse_c)
install(FILES include/ksparse/ksparse.h ksparse.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ksparse)
set(packages ksparse)
if(TARGET ksparse_fortran)
  install(TARGETS ksparse_fortran EXPORT ksparse_c)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/module/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ksparse/fortran)
  list(APPEND packages ksparse-fortran)
endif()
install(EXPORT ksparse_c NAMESPACE ksparse:: FILE ksparse-c-targets.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ksparse)

# Paths start at the .pc file, so that the package can be moved.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH lib_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(package IN LISTS packages)
  configure_file(${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
