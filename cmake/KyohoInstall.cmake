# Everything that is installed beside the libraries, and the packages.

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY kernels DESTINATION ${CMAKE_INSTALL_DATADIR}/kyoho PATTERN CMakeLists.txt EXCLUDE)
# So that one include path, kernels/, is enough to compile a kernel.
install(FILES include/kyoho/kernel_contract.h DESTINATION ${CMAKE_INSTALL_DATADIR}/kyoho/kernels/kyoho)
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md CITATION.cff README.extended
  DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kyoho)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kyoho)
# Where the manual's links look for them.
install(DIRECTORY testCodes/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kyoho/testCodes
  PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(KYOHO_PROGRAM)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE from_bin_to_lib)
  # The second entry is for the build tree. CMake drops it if the two are the same.
  set_target_properties(kyoho_program kyoho_bench
    PROPERTIES INSTALL_RPATH "$ORIGIN/${from_bin_to_lib};$ORIGIN/../lib")
  install(TARGETS kyoho_program kyoho_bench)
endif()

include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Kyoho)
install(EXPORT KyohoTargets NAMESPACE Kyoho:: DESTINATION ${package_directory})
configure_package_config_file(cmake/KyohoConfig.cmake.in KyohoConfig.cmake
  INSTALL_DESTINATION ${package_directory}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(KyohoConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/KyohoConfig.cmake ${PROJECT_BINARY_DIR}/KyohoConfigVersion.cmake
  DESTINATION ${package_directory})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME kyoho)
  set(CPACK_PACKAGE_CONTACT "The Kyoho project")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Libraries, headers and the kyoho program.")
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
else()
  # What KyohoConfig.cmake sets, for FetchContent.
  set(Kyoho_FORTRAN_SOURCE ${PROJECT_SOURCE_DIR}/include/kyoho/kyoho.f90 CACHE INTERNAL "")
  set(Kyoho_KERNEL_DIR ${PROJECT_SOURCE_DIR}/kernels CACHE INTERNAL "")
endif()
