# The device loop must fuse where the host's does (src/math/fused.hpp), whatever a GPU's compiler makes of -march.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

cmake_push_check_state(RESET)
if(SCREE_ARCH)
  set(CMAKE_REQUIRED_FLAGS -march=${SCREE_ARCH})
endif()
# SCREE_ARCH may have changed since the last answer.
unset(scree_has_fma CACHE)
check_cxx_source_compiles([[
  #if !defined(__AVX2__) || !defined(__FMA__)
  #error
  #endif
  int main() {}
]] scree_has_fma)
cmake_pop_check_state()
if(scree_has_fma)
  target_compile_definitions(scree_kokkos PRIVATE SCREE_HAS_FMA)
endif()
