find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(scree_tests ${test_sources})
target_include_directories(scree_tests PRIVATE .)
target_link_libraries(scree_tests PRIVATE scree_library scree_vtk HDF5::HDF5 GTest::gmock)
target_compile_options(scree_tests PRIVATE $<$<CONFIG:Release>:-O0>)
add_dependencies(scree_tests scree)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "SCREE_ROOT=\"${PROJECT_SOURCE_DIR}\"")
set_source_files_properties(support/job.cpp PROPERTIES COMPILE_DEFINITIONS
  "SCREE_PROGRAM=\"$<TARGET_FILE:scree>\";SCREE_MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"")

# Tests run side by side, so waiting threads must not spin.
gtest_discover_tests(scree_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300 ENVIRONMENT OMP_WAIT_POLICY=passive)

add_test(NAME Verification.QuickCasesMeetTheirClosedForms
         COMMAND ${PROJECT_SOURCE_DIR}/tools/verify --quick --program $<TARGET_FILE:scree>)
set_tests_properties(Verification.QuickCasesMeetTheirClosedForms PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)

# With fresh memory full of rubbish, a use of unset values in a library's error paths crashes every time.
add_test(NAME Restart.NoChangedByteMakesTheLibraryUseUnsetMemory
         COMMAND scree_tests --gtest_filter=Restart.NoChangedByteGivesAnotherState)
set_tests_properties(Restart.NoChangedByteMakesTheLibraryUseUnsetMemory PROPERTIES
                     ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=77)
