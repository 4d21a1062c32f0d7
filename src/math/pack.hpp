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

// SIMD packs, and the ways between them and records. Each instruction set has its own `gather`,
// `scatter` and `bits`; all give the same numbers.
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
inline constexpr int lanes = Pack::size;
/// It is no wider than a record.
using FloatPack = xsimd::batch<float, NarrowArchitecture>;

using RecordPack = RecordOf<Pack>;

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

/// Transposes rows that each hold the records of `lane` and `lane + 2`.
template <class Row>
[[gnu::always_inline]] inline RecordPack transposed(const Row& row) {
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

template <class Address>
[[gnu::always_inline]] inline Pack row_at(const Address& address, int lane) {
  return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(numbers_of(address(lane)))),
                            _mm256_loadu_pd(numbers_of(address(lane + 2))), 1);
}

/// Stores each lane in the record at `address(lane)`.
template <class Address>
[[gnu::always_inline]] inline void scatter(const RecordPack& records, const Address& address) {
  const auto store = [&](int lane, __m512d row) {
    _mm256_store_pd(numbers_of(address(lane)), _mm512_extractf64x4_pd(row, 0));
    _mm256_store_pd(numbers_of(address(lane + 2)), _mm512_extractf64x4_pd(row, 1));
  };
  const auto store_four = [&](int lane, __m512i picks) {
    const __m512d xz = _mm512_permutex2var_pd(records.vector.x, picks, records.vector.z);
    const __m512d yw = _mm512_permutex2var_pd(records.vector.y, picks, records.scalar);
    store(lane, _mm512_unpacklo_pd(xz, yw));
    store(lane + 1, _mm512_unpackhi_pd(xz, yw));
  };
  store_four(0, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11));
  store_four(4, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15));
}

/// Adds each lane of two vectors to the two records at `address(lane)`, one lane after another.
template <class Address>
[[gnu::always_inline]] inline void add_to_each(const Vector<Pack>& a, const Vector<Pack>& b,
                                               const Address& address) {
  const auto add_four = [&](int lane, __m512d a_xy, __m512d b_xy, __m512d z) {
    const __m512d low = _mm512_shuffle_f64x2(a_xy, b_xy, 0x44);
    const __m512d high = _mm512_shuffle_f64x2(a_xy, b_xy, 0xEE);
    const auto add = [&](int k, __m512d xy) {
      const int at = k % 4;
      const __m512i picks = _mm512_setr_epi64(at, at + 1, 8 + k, 0, at + 4, at + 5, 9 + k, 0);
      double* sum = numbers_of(address(lane + k));
      const __m512d old = _mm512_loadu_pd(sum);
      _mm512_storeu_pd(sum,
                       _mm512_mask_add_pd(old, 0x77, old, _mm512_permutex2var_pd(xy, picks, z)));
    };
    add(0, low);
    add(2, low);
    add(4, high);
    add(6, high);
  };
  add_four(0, _mm512_unpacklo_pd(a.x, a.y), _mm512_unpacklo_pd(b.x, b.y),
           _mm512_unpacklo_pd(a.z, b.z));
  add_four(1, _mm512_unpackhi_pd(a.x, a.y), _mm512_unpackhi_pd(b.x, b.y),
           _mm512_unpackhi_pd(a.z, b.z));
}

/// One bit for each lane.
inline unsigned bits(const Pack::batch_bool_type& mask) { return static_cast<__mmask8>(mask); }

#elif XSIMD_WITH_AVX2

/// Transposes rows that each hold one half of the records of `lane % 2` and `lane % 2 + 2`.
template <class Row>
[[gnu::always_inline]] inline RecordPack transposed(const Row& row) {
  const __m256d ac_low = row(0);
  const __m256d bd_low = row(1);
  const __m256d ac_high = row(2);
  const __m256d bd_high = row(3);
  return {{_mm256_unpacklo_pd(ac_low, bd_low), _mm256_unpackhi_pd(ac_low, bd_low),
           _mm256_unpacklo_pd(ac_high, bd_high)},
          _mm256_unpackhi_pd(ac_high, bd_high)};
}

template <class Address>
[[gnu::always_inline]] inline Pack row_at(const Address& address, int lane) {
  const int half = lane / 2 * 2;
  return _mm256_loadu2_m128d(numbers_of(address(lane % 2 + 2)) + half,
                             numbers_of(address(lane % 2)) + half);
}

template <class Address>
[[gnu::always_inline]] inline void scatter(const RecordPack& records, const Address& address) {
  const auto& [vector, scalar] = records;
  const __m256d ac_low = _mm256_unpacklo_pd(vector.x, vector.y);
  const __m256d bd_low = _mm256_unpackhi_pd(vector.x, vector.y);
  const __m256d ac_high = _mm256_unpacklo_pd(vector.z, scalar);
  const __m256d bd_high = _mm256_unpackhi_pd(vector.z, scalar);
  _mm256_store_pd(numbers_of(address(0)), _mm256_permute2f128_pd(ac_low, ac_high, 0x20));
  _mm256_store_pd(numbers_of(address(1)), _mm256_permute2f128_pd(bd_low, bd_high, 0x20));
  _mm256_store_pd(numbers_of(address(2)), _mm256_permute2f128_pd(ac_low, ac_high, 0x31));
  _mm256_store_pd(numbers_of(address(3)), _mm256_permute2f128_pd(bd_low, bd_high, 0x31));
}

inline unsigned bits(const Pack::batch_bool_type& mask) { return _mm256_movemask_pd(mask); }

#else

/// Here the rows are the components already.
template <class Row>
inline RecordPack transposed(const Row& row) {
  return {{row(0), row(1), row(2)}, row(3)};
}

template <class Address>
inline Pack row_at(const Address& address, int component) {
  std::array<double, lanes> values{};
  for (int lane = 0; lane < lanes; ++lane) values[lane] = numbers_of(address(lane))[component];
  return Pack::load_unaligned(values.data());
}

template <class Address>
inline void scatter(const RecordPack& records, const Address& address) {
  const auto& [vector, scalar] = records;
  for (int lane = 0; lane < lanes; ++lane) {
    *address(lane) =
        Record{{vector.x.get(lane), vector.y.get(lane), vector.z.get(lane)}, scalar.get(lane)};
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

/// Loads the record at `address(lane)` into each lane.
template <class Address>
[[gnu::always_inline]] inline RecordPack gather(const Address& address) {
  return transposed([&](int row) { return row_at(address, row); });
}

/// The difference of the vectors and the sum of the scalars, for the price of one transpose.
template <class First, class Second>
[[gnu::always_inline]] inline RecordPack gather_apart(const First& first, const Second& second) {
  static constexpr Record signs{{-1, -1, -1}, 1};
  return transposed([&](int row) {
    return row_at(first, row) + row_at([](int) { return &signs; }, row) * row_at(second, row);
  });
}

/// With `value(lane)` in each lane.
template <class Value>
[[gnu::always_inline]] inline Pack pack_of(const Value& value) {
  std::array<double, lanes> values;
  for (int lane = 0; lane < lanes; ++lane) values[lane] = value(lane);
  return Pack::load_unaligned(values.data());
}

/// With a zero scalar.
template <class Address>
[[gnu::always_inline]] inline void scatter(const Vector<Pack>& vector, const Address& address) {
  scatter(RecordPack{vector, 0.0}, address);
}

#if !XSIMD_WITH_AVX512DQ
template <class Address>
[[gnu::always_inline]] inline void add_to_each(const Vector<Pack>& a, const Vector<Pack>& b,
                                               const Address& address) {
  std::array<std::array<Record, 2>, lanes> rows;
  scatter(a, [&](int lane) { return rows[lane].data(); });
  scatter(b, [&](int lane) { return &rows[lane][1]; });
  for (int lane = 0; lane < lanes; ++lane) {
    Record* sums = address(lane);
    add_scaled(sums[0], 1, rows[lane][0]);
    add_scaled(sums[1], 1, rows[lane][1]);
  }
}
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
