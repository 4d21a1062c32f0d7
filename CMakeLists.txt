cmake_minimum_required(VERSION 3.24)
project(Scree VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Discrete element simulator for powders and grains")

option(BUILD_TESTING "Build the tests" ON)
set(SCREE_ARCH native CACHE STRING "Value of -march; empty for the compiler's default")
option(SCREE_INSTALL_LIBRARY "Install libscree, its headers and its CMake package too" ON)
option(SCREE_UNITY_BUILD "Compile each folder as one text: a faster first build, and slower rebuilds" ON)
option(SCREE_SANITIZE "Check addresses, bounds and undefined behaviour; with Clang, build the fuzzer" OFF)
set(SCREE_VTK AUTO CACHE STRING "Use the VTK library: ON, OFF, or AUTO for if it is found")
set(SCREE_PYTHON AUTO CACHE STRING "Build the Python module: ON, OFF, or AUTO for if pybind11 is found")
set(SCREE_VTK_HEADERS "" CACHE PATH "VTK's headers, where only its libraries are installed")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The installed program then finds libraries that came from a cluster's modules.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/Dependencies.cmake)
if(SCREE_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/python/[^/]*$")
set(kokkos_sources ${library_sources})
list(FILTER kokkos_sources INCLUDE REGEX "\\.kokkos\\.cpp$")
file(GLOB_RECURSE command_sources src/dialects/*.cpp src/script/*.cpp)
list(REMOVE_ITEM library_sources ${kokkos_sources} ${command_sources} ${PROJECT_SOURCE_DIR}/src/app/main.cpp)
if(scree_has_vtk)
  list(FILTER library_sources EXCLUDE REGEX "/vtk/library/absent")
else()
  list(FILTER library_sources EXCLUDE REGEX "/vtk/library/(readers|writers)")
endif()

# A new law then needs only its line in law_table.hpp.
file(GLOB law_includes CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/interactions/laws/*.hpp)
list(TRANSFORM law_includes REPLACE "(.+)" "#include \"\\1\"\n")
string(CONCAT law_includes "#pragma once\n" ${law_includes})
file(CONFIGURE OUTPUT generated/interactions/all_laws.hpp CONTENT "${law_includes}")

include(cmake/ParaViewScript.cmake)

add_library(scree_options INTERFACE)
target_include_directories(scree_options INTERFACE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(scree_options INTERFACE fmt::fmt)
# A compiler that may fuse a multiply and an add where it likes would break bitwise reproducibility.
target_compile_options(scree_options INTERFACE -ffp-contract=off -fno-math-errno)
# Older GCCs can count a loop's addresses from zero, take that for a null pointer, and then drop the calls of the whole
# function.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
  target_compile_options(scree_options INTERFACE -fno-delete-null-pointer-checks)
endif()

# Only these files see Kokkos, and so only they go through a GPU's compiler.
add_library(scree_kokkos OBJECT ${kokkos_sources})
target_link_libraries(scree_kokkos PRIVATE scree_options Kokkos::kokkos)
target_compile_options(scree_kokkos PRIVATE -fno-semantic-interposition $<$<BOOL:${SCREE_ARCH}>:-march=${SCREE_ARCH}>)
include(cmake/FusedMultiplyAdd.cmake)
if("CUDA" IN_LIST Kokkos_DEVICES)
  # Behind ccache, Kokkos's launcher would not know the compiler that it has to replace.
  set_target_properties(scree_kokkos PROPERTIES CXX_COMPILER_LAUNCHER "")
  # The host code that nvcc writes is not pedantic C++.
  target_compile_options(scree_kokkos PRIVATE --expt-relaxed-constexpr --fmad=false -Wno-pedantic)
  # {fmt} 9 turns this off for nvcc, and then does not compile as C++20.
  target_compile_definitions(scree_kokkos PRIVATE FMT_USE_CONSTEXPR=1)
endif()

add_library(scree_host_options INTERFACE)
target_include_directories(scree_host_options SYSTEM INTERFACE ${XSIMD_INCLUDE_DIR})
target_link_libraries(scree_host_options INTERFACE scree_options)
target_compile_options(scree_host_options INTERFACE -fopenmp-simd $<$<BOOL:${SCREE_ARCH}>:-march=${SCREE_ARCH}>)

set(example_folder ${PROJECT_SOURCE_DIR}/examples/commands)
set(embedded_examples ${PROJECT_BINARY_DIR}/generated/example_scripts.cpp)
file(GLOB example_scripts CONFIGURE_DEPENDS ${example_folder}/*.in ${example_folder}/*.asx)
add_custom_command(OUTPUT ${embedded_examples} DEPENDS ${example_scripts} cmake/EmbedExamples.cmake
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${example_folder} -DOUTPUT=${embedded_examples}
                           -P ${PROJECT_SOURCE_DIR}/cmake/EmbedExamples.cmake VERBATIM)

add_library(scree_commands OBJECT ${command_sources} ${embedded_examples})
target_link_libraries(scree_commands PRIVATE scree_host_options)
# Code that only reads commands builds twice as fast with -O1.
target_compile_options(scree_commands PRIVATE -fno-semantic-interposition $<$<CONFIG:Release>:-O1>)

set(other_objects $<TARGET_OBJECTS:scree_kokkos> $<TARGET_OBJECTS:scree_commands>)
add_library(scree_library STATIC ${library_sources} ${other_objects})
add_library(Scree::scree ALIAS scree_library)
set_target_properties(scree_library PROPERTIES OUTPUT_NAME scree)

target_include_directories(scree_library SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(scree_library PUBLIC scree_host_options
                                    PRIVATE $<LINK_ONLY:Kokkos::kokkos> MPI::MPI_CXX HDF5::HDF5 ZLIB::ZLIB scree_vtk
                                            Iconv::Iconv $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Position-independent code is otherwise not inlined as freely.
target_compile_options(scree_library PRIVATE -fno-semantic-interposition)
# For AMD processors, GCC copies structs of SIMD values in 16-byte pieces, which stalls the next
# full-width load. This keeps their members in registers instead.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  file(GLOB contact_sources src/interactions/*.cpp src/interactions/bonds/bonds_in_packs.cpp)
  list(FILTER contact_sources EXCLUDE REGEX "\\.kokkos\\.cpp$")
  set_source_files_properties(${contact_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS --param=sra-max-scalarization-size-Ospeed=1024)
endif()
set_source_files_properties(src/scree/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS SCREE_VERSION="${PROJECT_VERSION}")

include(cmake/PrecompiledHeaders.cmake)
if(SCREE_UNITY_BUILD)
  include(cmake/UnityBuild.cmake)
endif()

add_executable(scree src/app/main.cpp)
target_link_libraries(scree PRIVATE scree_library)

add_executable(arithmetic_limit tools/arithmetic_limit.cpp)
target_link_libraries(arithmetic_limit PRIVATE scree_library)

include(cmake/Install.cmake)
include(cmake/Python.cmake)
include(CPack)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(examples/library)
  add_subdirectory(tests)
endif()
