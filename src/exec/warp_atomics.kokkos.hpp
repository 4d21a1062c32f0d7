#pragma once

#include "exec/kernels.kokkos.hpp"
#include "math/record.hpp"

// Atomic additions that the threads of a warp make together on a CUDA GPU, where the number of
// requests to the cache sets the speed. Anywhere else, each thread adds its own terms.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define SCREE_WARPS_ADD_INTEGERS
#endif

namespace scree {

#ifdef __CUDA_ARCH__
__device__ inline unsigned place_in_warp() { return (threadIdx.y * blockDim.x + threadIdx.x) % 32; }

/// A GPU's cache takes as long for one number as for all that an instruction adds within 32 bytes.
/// So four threads transpose their terms, and then add each vector together. The whole warp must be
/// in one call of this, so it is inlined.
template <class Item>
__device__ __forceinline__ void add_in_fours(Item* items, Index i, Record Item::* member,
                                             const Vec3& term) {
  constexpr unsigned warp = ~0U;
  const unsigned own = place_in_warp() % 4;
  std::array<double, 4> terms{term.x, term.y, term.z, 0};
#pragma unroll
  for (unsigned stride = 1; stride < 4; stride *= 2) {
    const bool is_upper = (own & stride) != 0;
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      if ((k & stride) != 0) continue;
      const double taken = __shfl_xor_sync(warp, is_upper ? terms[k] : terms[k + stride], stride);
      terms[k] = is_upper ? taken : terms[k];
      terms[k + stride] = is_upper ? terms[k + stride] : taken;
    }
  }
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const Index target = __shfl_sync(warp, i, k, 4);
    if (target < 0 || own == 3) continue;
    Kokkos::atomic_add(reinterpret_cast<double*>(&(items[target].*member)) + own, terms[k]);
  }
}
#endif

/// Adds to the vector in a member of item i, unless i is negative. It is fastest if all threads
/// call it together.
template <class Item>
KOKKOS_FORCEINLINE_FUNCTION void add_atomically(Item* items, Index i, Record Item::* member,
                                                const Vec3& term) {
#ifdef __CUDA_ARCH__
  if (__activemask() == ~0U) {
    add_in_fours(items, i, member, term);
    return;
  }
#endif
  if (i < 0) return;
  Vec3& sum = (items[i].*member).vector;
  Kokkos::atomic_add(&sum.x, term.x);
  Kokkos::atomic_add(&sum.y, term.y);
  Kokkos::atomic_add(&sum.z, term.z);
}

/// Adds to a counter that neighbouring threads may add to as well.
struct IncreaseTogether {
  bool is_atomic;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t& sum, std::int64_t term) const {
#ifdef SCREE_WARPS_ADD_INTEGERS
    if (is_atomic) {
      const unsigned peers =
          __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&sum));
      // The hardware adds 32 bits, so the term goes in three parts that cannot overflow.
      constexpr std::int64_t unit = 1 << 22;
      const auto total = [peers](std::int64_t part) -> std::int64_t {
        return __reduce_add_sync(peers, static_cast<int>(part));
      };
      term = total(term & (unit - 1)) +
             unit * (total(term >> 22 & (unit - 1)) + unit * total(term >> 44));
      if (place_in_warp() + 1 != __ffs(peers)) return;
    }
#endif
    Increase{is_atomic}(sum, term);
  }
};

/// Which of `mask + 1` copies of a sum an item adds to. Neighbours share one if they add together.
KOKKOS_INLINE_FUNCTION Index lane_of_sum(Index item, Index mask) {
#ifdef SCREE_WARPS_ADD_INTEGERS
  item /= 32;
#endif
  return item & mask;
}

}  // namespace scree
