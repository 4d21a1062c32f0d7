# Each folder of a target compiles as one text, so that the templates of the standard library, {fmt} and
# Kokkos are instantiated once for it. Two files of a folder therefore cannot use the same private name.
# CMake leaves out the files that have options of their own.
function(compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    if(path MATCHES "^src/(.+)/[^/]+$")
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} folder)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
  # GCC takes the sources for headers, and warns of their private types.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

compile_by_folder(scree_library)
compile_by_folder(scree_commands)
compile_by_folder(scree_kokkos)
