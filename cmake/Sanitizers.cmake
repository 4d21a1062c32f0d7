set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -g1 -UNDEBUG -fno-omit-frame-pointer)
add_link_options(${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # The tests share these objects with the fuzzer, so its costlier probes are left out.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
endif()
