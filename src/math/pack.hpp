#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// GCC 12 takes its own AVX-512 intrinsics to read unset values.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "base/range.hpp"
#include "math/fused.hpp"
#include "math/real.hpp"
#include "math/record.hpp"

// SIMD registers, and the transposes between them and records. Each instruction set has its own;
// all give the same numbers.
namespace scree {

#if XSIMD_WITH_AVX512DQ
using PackArchitecture = xsimd::avx512dq;
using NarrowArchitecture = xsimd::avx2;
#elif XSIMD_WITH_AVX2
using PackArchitecture = xsimd::avx2;
using NarrowArchitecture = xsimd::avx2;
#else
using PackArchitecture = xsimd::default_arch;
using NarrowArchitecture = xsimd::default_arch;
#endif

using Pack = xsimd::batch<double, PackArchitecture>;
/// It is no wider than a record.
using FloatPack = xsimd::batch<float, NarrowArchitecture>;

/// A record in a register.
struct RecordRow {
  using Numbers [[gnu::vector_size(sizeof(Record)), gnu::may_alias]] = double;
  Numbers numbers;

  [[nodiscard]] RecordRow widened() const { return *this; }
};

template <>
struct BitsOf<Pack> {
  using Type = xsimd::batch<std::uint64_t, PackArchitecture>;
};

#ifdef SCREE_HAS_FMA
/// Whether xsimd's own `fma` fuses depends on its version and on the instruction set.
template <>
struct Fused<Pack> {
#if XSIMD_WITH_AVX512DQ
  static Pack add(const Pack& a, const Pack& b, const Pack& c) { return _mm512_fmadd_pd(a, b, c); }
  static Pack subtract(const Pack& a, const Pack& b, const Pack& c) {
    return _mm512_fnmadd_pd(a, b, c);
  }
#else
  static Pack add(const Pack& a, const Pack& b, const Pack& c) { return _mm256_fmadd_pd(a, b, c); }
  static Pack subtract(const Pack& a, const Pack& b, const Pack& c) {
    return _mm256_fnmadd_pd(a, b, c);
  }
#endif
};

template <>
struct Fused<FloatPack> {
  using P = FloatPack;
  static P add(const P& a, const P& b, const P& c) { return _mm256_fmadd_ps(a, b, c); }
  static P subtract(const P& a, const P& b, const P& c) { return _mm256_fnmadd_ps(a, b, c); }
};
#endif

template <RecordShaped T>
const double* numbers_of(const T* record) {
  return reinterpret_cast<const double*>(record);
}
template <RecordShaped T>
double* numbers_of(T* record) {
  return reinterpret_cast<double*>(record);
}

#if XSIMD_WITH_AVX512DQ

/// Loads the record at `address(lane)` into each lane.
template <class Address>
[[gnu::always_inline]] inline RecordOf<Pack> gather_doubles(const Address& address) {
  const auto row = [&](int lane) {
    return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(numbers_of(address(lane)))),
                              _mm256_loadu_pd(numbers_of(address(lane + 2))), 1);
  };
  const __m512d a = row(0);
  const __m512d b = row(1);
  const __m512d c = row(4);
  const __m512d d = row(5);

  const __m512d xz_low = _mm512_unpacklo_pd(a, b);
  const __m512d xz_high = _mm512_unpacklo_pd(c, d);
  const __m512d yw_low = _mm512_unpackhi_pd(a, b);
  const __m512d yw_high = _mm512_unpackhi_pd(c, d);
  return {{_mm512_shuffle_f64x2(xz_low, xz_high, 0x88), _mm512_shuffle_f64x2(yw_low, yw_high, 0x88),
           _mm512_shuffle_f64x2(xz_low, xz_high, 0xDD)},
          _mm512_shuffle_f64x2(yw_low, yw_high, 0xDD)};
}

/// Calls `visit(lane, RecordRow)` for each lane.
template <class Visit>
[[gnu::always_inline]] inline void for_each_row(const RecordOf<Pack>& records, const Visit& visit) {
  const auto visit_two = [&](int lane, __m512d row) {
    visit(lane, RecordRow{_mm512_extractf64x4_pd(row, 0)});
    visit(lane + 2, RecordRow{_mm512_extractf64x4_pd(row, 1)});
  };
  const auto visit_four = [&](int lane, __m512i picks) {
    const __m512d xz = _mm512_permutex2var_pd(records.vector.x, picks, records.vector.z);
    const __m512d yw = _mm512_permutex2var_pd(records.vector.y, picks, records.scalar);
    visit_two(lane, _mm512_unpacklo_pd(xz, yw));
    visit_two(lane + 1, _mm512_unpackhi_pd(xz, yw));
  };
  visit_four(0, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11));
  visit_four(4, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15));
}

/// One bit for each lane.
inline unsigned bits(const Pack::batch_bool_type& mask) { return static_cast<__mmask8>(mask); }

#elif XSIMD_WITH_AVX2

template <class Address>
[[gnu::always_inline]] inline RecordOf<Pack> gather_doubles(const Address& address) {
  const auto row = [&](int lane, int half) {
    return _mm256_loadu2_m128d(numbers_of(address(lane + 2)) + half,
                               numbers_of(address(lane)) + half);
  };
  const __m256d ac_low = row(0, 0);
  const __m256d bd_low = row(1, 0);
  const __m256d ac_high = row(0, 2);
  const __m256d bd_high = row(1, 2);
  return {{_mm256_unpacklo_pd(ac_low, bd_low), _mm256_unpackhi_pd(ac_low, bd_low),
           _mm256_unpacklo_pd(ac_high, bd_high)},
          _mm256_unpackhi_pd(ac_high, bd_high)};
}

template <class Visit>
[[gnu::always_inline]] inline void for_each_row(const RecordOf<Pack>& records, const Visit& visit) {
  const auto& [vector, scalar] = records;
  const __m256d ac_low = _mm256_unpacklo_pd(vector.x, vector.y);
  const __m256d bd_low = _mm256_unpackhi_pd(vector.x, vector.y);
  const __m256d ac_high = _mm256_unpacklo_pd(vector.z, scalar);
  const __m256d bd_high = _mm256_unpackhi_pd(vector.z, scalar);
  visit(0, RecordRow{_mm256_insertf128_pd(ac_low, _mm256_castpd256_pd128(ac_high), 1)});
  visit(1, RecordRow{_mm256_insertf128_pd(bd_low, _mm256_castpd256_pd128(bd_high), 1)});
  visit(2, RecordRow{_mm256_permute2f128_pd(ac_low, ac_high, 0x31)});
  visit(3, RecordRow{_mm256_permute2f128_pd(bd_low, bd_high, 0x31)});
}

inline unsigned bits(const Pack::batch_bool_type& mask) { return _mm256_movemask_pd(mask); }

#else

template <class Address>
inline RecordOf<Pack> gather_doubles(const Address& address) {
  const auto component = [&](int k) {
    std::array<double, Pack::size> values{};
    for (int lane = 0; lane < std::ssize(values); ++lane)
      values[lane] = numbers_of(address(lane))[k];
    return Pack::load_unaligned(values.data());
  };
  return {{component(0), component(1), component(2)}, component(3)};
}

template <class Visit>
inline void for_each_row(const RecordOf<Pack>& records, const Visit& visit) {
  const auto& [v, scalar] = records;
  for (int lane = 0; lane < int{Pack::size}; ++lane) {
    visit(lane, RecordRow{{v.x.get(lane), v.y.get(lane), v.z.get(lane), scalar.get(lane)}});
  }
}

template <class T>
unsigned bits(const xsimd::batch_bool<T, PackArchitecture>& mask) {
  using Batch = xsimd::batch<T, PackArchitecture>;
  std::array<T, Batch::size> flags{};
  select(mask, Batch(1), Batch(0)).store_unaligned(flags.data());
  unsigned result = 0;
  for (unsigned lane = 0; lane < Batch::size; ++lane) result |= unsigned{flags[lane] != 0} << lane;
  return result;
}

#endif

#if XSIMD_WITH_AVX2
inline unsigned bits(const FloatPack::batch_bool_type& mask) { return _mm256_movemask_ps(mask); }
#endif

/// Writes `base + k` for each set bit k of an 8-bit mask, without a branch, and returns how many.
/// It always writes 8 values, so `out` needs that much room.
[[gnu::always_inline]] inline int list_set_bits(unsigned mask, Index base, Index* out) {
  using Places = std::array<Index, 8>;
  alignas(32) static constexpr auto table = [] {
    std::array<Places, 256> rows{};
    for (unsigned row = 0; row < rows.size(); ++row) {
      int count = 0;
      for (Index k = 0; k < 8; ++k) {
        if ((row >> k & 1U) != 0) rows[row][count++] = k;
      }
    }
    return rows;
  }();
  using IndexPack = xsimd::batch<Index, NarrowArchitecture>;
  for (std::size_t k = 0; k < 8; k += IndexPack::size) {
    (IndexPack::load_aligned(&table[mask][k]) + base).store_unaligned(out + k);
  }
  return std::popcount(mask);
}

}  // namespace scree
