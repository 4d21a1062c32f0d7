#pragma once

/// Marks an inline function that kernels call on a GPU too. So may they any `constexpr` one. This
/// is `KOKKOS_INLINE_FUNCTION`, but Kokkos's headers would send every file through the GPU's
/// compiler.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SCREE_PORTABLE __host__ __device__ inline
#else
#define SCREE_PORTABLE inline
#endif

/// Defined while the compiler makes the GPU's version of such a function.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SCREE_ON_GPU
#endif

/// Keeps a rare path out of a CPU's hot loop. On a GPU, a call would make each thread copy its
/// whole functor to the stack.
#ifdef SCREE_ON_GPU
#define SCREE_OUT_OF_LINE
#else
#define SCREE_OUT_OF_LINE [[gnu::noinline]]
#endif
