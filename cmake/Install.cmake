include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS scree)

# These lie as in the source tree, which their links and includes expect.
set(shared_folder ${CMAKE_INSTALL_DATADIR}/scree)
install(FILES README.md CHANGELOG.md CITATION.cff DESTINATION ${shared_folder})
install(DIRECTORY docs examples input DESTINATION ${shared_folder} USE_SOURCE_PERMISSIONS
        REGEX "/(post[^/]*|\\.scree[^/]*|build|log\\.liggghts|log_[^/]*|[^/]*\\.(checkpoint[^/]*|csv)|warnings_[^/]*|force_[^/]*\\.txt)$" EXCLUDE)

if(SCREE_INSTALL_LIBRARY)
  # It is shared, so that a program which uses it need not find Kokkos, MPI, HDF5 or VTK.
  # It takes the objects themselves, since Kokkos's nvcc_wrapper moves --whole-archive away from its archive.
  add_library(scree_shared SHARED $<TARGET_OBJECTS:scree_library> ${other_objects})
  # Before release 1.0, a minor release may change the interface.
  if(PROJECT_VERSION_MAJOR EQUAL 0)
    set(interface_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set(compatibility SameMinorVersion)
  else()
    set(interface_version ${PROJECT_VERSION_MAJOR})
    set(compatibility SameMajorVersion)
  endif()
  set(exports ${PROJECT_SOURCE_DIR}/cmake/libscree.map)
  set_target_properties(scree_shared PROPERTIES OUTPUT_NAME scree EXPORT_NAME scree LINK_DEPENDS ${exports}
                        LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION ${interface_version})
  target_link_libraries(scree_shared PRIVATE scree_library)
  target_link_options(scree_shared PRIVATE LINKER:--version-script=${exports})
  if("CUDA" IN_LIST Kokkos_DEVICES)
    # A login node may lack the driver's library.
    target_link_options(scree_shared INTERFACE LINKER:--allow-shlib-undefined)
  endif()
  target_compile_features(scree_shared INTERFACE cxx_std_20)

  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Scree)
  install(TARGETS scree_shared EXPORT ScreeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY src/scree TYPE INCLUDE FILES_MATCHING PATTERN *.hpp PATTERN detail EXCLUDE)
  install(EXPORT ScreeTargets NAMESPACE Scree:: FILE ScreeConfig.cmake DESTINATION ${package_folder})
  write_basic_package_version_file(ScreeConfigVersion.cmake COMPATIBILITY ${compatibility})
  install(FILES ${PROJECT_BINARY_DIR}/ScreeConfigVersion.cmake DESTINATION ${package_folder})
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME scree)
set(CPACK_PACKAGE_CONTACT "The Scree project")
set(CPACK_PACKAGE_FILE_NAME scree-${PROJECT_VERSION}-${SCREE_ARCH})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs LIGGGHTS input scripts, with bitwise reproducible results.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, python3-numpy, python3-scipy, python3-pandas, python3-h5py, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, python3-mpi4py")
set(CPACK_SCREE_ARCH "${SCREE_ARCH}")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/CheckPackage.cmake)
