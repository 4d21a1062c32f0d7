#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <xsimd/xsimd.hpp>

#include "core/range.hpp"
#include "core/real.hpp"
#include "core/record.hpp"

namespace scree {

// With AVX-512 too, packs are as wide as a record.
#if XSIMD_WITH_AVX2
using PackArchitecture = xsimd::avx2;
#else
using PackArchitecture = xsimd::default_arch;
#endif

using Pack = xsimd::batch<double, PackArchitecture>;
using FloatPack = xsimd::batch<float, PackArchitecture>;
inline constexpr int lanes = Pack::size;

/// One record in each lane.
struct RecordPack {
  Vector<Pack> vector;
  Pack scalar;
};

#if XSIMD_WITH_AVX2

/// Loads the record at `address(lane)` into each lane.
template <class Address>
[[gnu::always_inline]] inline RecordPack gather(const Address& address) {
  static_assert(RecordShaped<std::remove_pointer_t<decltype(address(0))>>);
  const auto* a = reinterpret_cast<const double*>(address(0));
  const auto* b = reinterpret_cast<const double*>(address(1));
  const auto* c = reinterpret_cast<const double*>(address(2));
  const auto* d = reinterpret_cast<const double*>(address(3));
  const __m256d ac_low = _mm256_loadu2_m128d(c, a);
  const __m256d bd_low = _mm256_loadu2_m128d(d, b);
  const __m256d ac_high = _mm256_loadu2_m128d(c + 2, a + 2);
  const __m256d bd_high = _mm256_loadu2_m128d(d + 2, b + 2);
  return {{_mm256_unpacklo_pd(ac_low, bd_low), _mm256_unpackhi_pd(ac_low, bd_low),
           _mm256_unpacklo_pd(ac_high, bd_high)},
          _mm256_unpackhi_pd(ac_high, bd_high)};
}

/// Stores each lane in the record at `address(lane)`.
template <class Address>
[[gnu::always_inline]] inline void scatter(const RecordPack& records, const Address& address) {
  const auto& [vector, scalar] = records;
  const __m256d ac_low = _mm256_unpacklo_pd(vector.x, vector.y);
  const __m256d bd_low = _mm256_unpackhi_pd(vector.x, vector.y);
  const __m256d ac_high = _mm256_unpacklo_pd(vector.z, scalar);
  const __m256d bd_high = _mm256_unpackhi_pd(vector.z, scalar);
  const auto store = [&](int lane, __m256d row) {
    Record* record = address(lane);
    _mm256_store_pd(reinterpret_cast<double*>(record), row);
  };
  store(0, _mm256_permute2f128_pd(ac_low, ac_high, 0x20));
  store(1, _mm256_permute2f128_pd(bd_low, bd_high, 0x20));
  store(2, _mm256_permute2f128_pd(ac_low, ac_high, 0x31));
  store(3, _mm256_permute2f128_pd(bd_low, bd_high, 0x31));
}

/// One bit for each lane.
inline unsigned bits(const Pack::batch_bool_type& mask) { return _mm256_movemask_pd(mask); }
inline unsigned bits(const FloatPack::batch_bool_type& mask) { return _mm256_movemask_ps(mask); }

#else

template <class Address>
inline RecordPack gather(const Address& address) {
  std::array<std::array<double, lanes>, 4> columns{};
  for (int lane = 0; lane < lanes; ++lane) {
    const auto row = std::bit_cast<std::array<double, 4>>(*address(lane));
    for (int k = 0; k < 4; ++k) columns[k][lane] = row[k];
  }
  const auto column = [&](int k) { return Pack::load_unaligned(columns[k].data()); };
  return {{column(0), column(1), column(2)}, column(3)};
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

/// `to += scale * from` for the vector and the scalar alike, in as few instructions as there are.
template <RecordShaped To, RecordShaped From>
[[gnu::always_inline]] inline void add_scaled(To& to, double scale, const From& from) {
  auto* target = reinterpret_cast<double*>(&to);
  const auto* source = reinterpret_cast<const double*>(&from);
  for (int k = 0; k < 4; k += lanes) {
    (Pack::load_aligned(target + k) + scale * Pack::load_aligned(source + k))
        .store_aligned(target + k);
  }
}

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
  using IndexPack = xsimd::batch<Index, PackArchitecture>;
  for (std::size_t k = 0; k < 8; k += IndexPack::size) {
    (IndexPack::load_aligned(&table[mask][k]) + base).store_unaligned(out + k);
  }
  return std::popcount(mask);
}

}  // namespace scree
