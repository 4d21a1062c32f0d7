#pragma once

#include "math/pack.hpp"
#include "math/single.hpp"
#include "math/twin.hpp"

// What the contact loop does with the lanes of a pack, in either precision. Records in memory are
// always double.
namespace scree {

using SinglePack = SingleOf<FloatPack>;

template <>
struct BitsOf<SinglePack> {
  using Type = xsimd::batch<std::uint32_t, NarrowArchitecture>;
};

template <class P>
inline constexpr int lanes_of = sizeof(P) / (is_single<P> ? sizeof(float) : sizeof(double));

/// The pack of doubles that has as many lanes.
template <class P>
struct WideOf {
  using Type = P;
};
template <>
struct WideOf<SinglePack> {
  using Type = std::conditional_t<lanes_of<Pack> == lanes_of<SinglePack>, Pack, Twin<Pack>>;
};
template <class P>
using Wide = typename WideOf<P>::Type;

template <class Mask>
unsigned bits(const TwinMask<Mask>& mask) {
  return bits(mask.low) | bits(mask.high) << Mask::size;
}

/// One lane of a record in single precision.
struct SingleRow {
  using Numbers [[gnu::vector_size(sizeof(Record) / 2)]] = float;
  Numbers numbers;

  [[nodiscard]] RecordRow widened() const {
#if XSIMD_WITH_AVX2
    return {_mm256_cvtps_pd(numbers)};
#else
    return {__builtin_convertvector(numbers, RecordRow::Numbers)};
#endif
  }
};

template <class P>
using RowOf = std::conditional_t<is_single<P>, SingleRow, RecordRow>;

/// A pack's numbers, lane by lane.
template <class P>
[[gnu::always_inline]] inline auto values_of(const P& pack) {
  return std::bit_cast<std::array<std::conditional_t<is_single<P>, float, double>, lanes_of<P>>>(
      pack);
}

template <class P>
double lane_of(const P& pack, int lane) {
  return values_of(pack)[lane];
}

template <class P>
Vec3 lane_of(const Vector<P>& v, int lane) {
  return {lane_of(v.x, lane), lane_of(v.y, lane), lane_of(v.z, lane)};
}

template <>
struct Narrowing<SinglePack> {
  template <class Doubles>
  [[gnu::always_inline]] static SinglePack of(const Doubles& wide) {
#if XSIMD_WITH_AVX512DQ
    return SinglePack::of(_mm512_cvtpd_ps(wide));
#elif XSIMD_WITH_AVX2
    return SinglePack::of(_mm256_set_m128(_mm256_cvtpd_ps(wide.high), _mm256_cvtpd_ps(wide.low)));
#else
    std::array<float, lanes_of<SinglePack>> values{};
    for (int k = 0; k < std::ssize(values); ++k) values[k] = static_cast<float>(lane_of(wide, k));
    return SinglePack::of(FloatPack::load_unaligned(values.data()));
#endif
  }
};

/// With `value(lane)` in each lane.
template <class P, class Value>
[[gnu::always_inline]] inline P pack_of(const Value& value) {
  if constexpr (is_single<P>) {
    return narrowed<P>(pack_of<Wide<P>>(value));
  } else if constexpr (std::is_same_v<P, Pack>) {
    return [&]<int... lane>(std::integer_sequence<int, lane...>) {
      return Pack{static_cast<double>(value(lane))...};
    }(std::make_integer_sequence<int, lanes_of<Pack>>());
  } else {
    using Half = decltype(P::low);
    return {pack_of<Half>(value),
            pack_of<Half>([&](int lane) { return value(lane + lanes_of<Half>); })};
  }
}

#if XSIMD_WITH_AVX2

/// Within each half of the registers, this is its own inverse.
[[gnu::always_inline]] inline std::array<FloatPack, 4> transposed(__m256 a, __m256 b, __m256 c,
                                                                  __m256 d) {
  const __m256 ab_low = _mm256_shuffle_ps(a, b, 0x44);
  const __m256 ab_high = _mm256_shuffle_ps(a, b, 0xEE);
  const __m256 cd_low = _mm256_shuffle_ps(c, d, 0x44);
  const __m256 cd_high = _mm256_shuffle_ps(c, d, 0xEE);
  return {_mm256_shuffle_ps(ab_low, cd_low, 0x88), _mm256_shuffle_ps(ab_low, cd_low, 0xDD),
          _mm256_shuffle_ps(ab_high, cd_high, 0x88), _mm256_shuffle_ps(ab_high, cd_high, 0xDD)};
}

/// Rounds `row(lane)` into each lane.
template <class Row>
[[gnu::always_inline]] inline RecordOf<SinglePack> from_rows(const Row& row) {
  const auto two = [&](int lane) {
    return _mm256_set_m128(_mm256_cvtpd_ps(row(lane + 4).numbers),
                           _mm256_cvtpd_ps(row(lane).numbers));
  };
  const auto [x, y, z, scalar] = transposed(two(0), two(1), two(2), two(3));
  return {{SinglePack::of(x), SinglePack::of(y), SinglePack::of(z)}, SinglePack::of(scalar)};
}

template <class Visit>
[[gnu::always_inline]] inline void for_each_row(const RecordOf<SinglePack>& records,
                                                const Visit& visit) {
  const auto& [v, scalar] = records;
  const auto rows = transposed(v.x.value, v.y.value, v.z.value, scalar.value);
  for (int lane = 0; lane < 4; ++lane) {
    visit(lane, SingleRow{_mm256_castps256_ps128(rows[lane])});
    visit(lane + 4, SingleRow{_mm256_extractf128_ps(rows[lane], 1)});
  }
}

#else

template <class Row>
inline RecordOf<SinglePack> from_rows(const Row& row) {
  const auto component = [&](int k) {
    return pack_of<SinglePack>([&](int lane) { return row(lane).numbers[k]; });
  };
  return {{component(0), component(1), component(2)}, component(3)};
}

template <class Visit>
inline void for_each_row(const RecordOf<SinglePack>& records, const Visit& visit) {
  for (int lane = 0; lane < lanes_of<SinglePack>; ++lane) {
    const auto& [v, scalar] = records;
    visit(lane, SingleRow{{values_of(v.x)[lane], values_of(v.y)[lane], values_of(v.z)[lane],
                           values_of(scalar)[lane]}});
  }
}

#endif

template <RecordShaped T>
RecordRow::Numbers& row_at(T* record) {
  return *reinterpret_cast<RecordRow::Numbers*>(record);
}
template <RecordShaped T>
const RecordRow::Numbers& row_at(const T* record) {
  return *reinterpret_cast<const RecordRow::Numbers*>(record);
}

/// Loads the record at `address(lane)` into each lane.
template <class P, class Address>
[[gnu::always_inline]] inline RecordOf<P> gather(const Address& address) {
  if constexpr (std::is_same_v<P, Pack>) {
    return gather_doubles(address);
  } else if constexpr (std::is_same_v<P, SinglePack>) {
    return from_rows([&](int lane) { return RecordRow{row_at(address(lane))}; });
  } else {
    using Half = decltype(P::low);
    const auto [a, a_scalar] = gather<Half>(address);
    const auto [b, b_scalar] =
        gather<Half>([&](int lane) { return address(lane + lanes_of<Half>); });
    return {{{a.x, b.x}, {a.y, b.y}, {a.z, b.z}}, {a_scalar, b_scalar}};
  }
}

/// The difference of the vectors and the sum of the scalars, for the price of one transpose.
template <class First, class Second>
[[gnu::always_inline]] inline RecordOf<Pack> gather_apart(const First& first,
                                                          const Second& second) {
#if XSIMD_WITH_AVX2 && !XSIMD_WITH_AVX512DQ && defined(SCREE_HAS_FMA)
  const auto row = [&](int lane) {
    return _mm256_fmadd_pd(_mm256_setr_pd(-1, -1, -1, 1), row_at(second(lane)),
                           row_at(first(lane)));
  };
  const __m256d a = row(0);
  const __m256d b = row(1);
  const __m256d c = row(2);
  const __m256d d = row(3);
  const __m256d ac_low = _mm256_insertf128_pd(a, _mm256_castpd256_pd128(c), 1);
  const __m256d bd_low = _mm256_insertf128_pd(b, _mm256_castpd256_pd128(d), 1);
  const __m256d ac_high = _mm256_permute2f128_pd(a, c, 0x31);
  const __m256d bd_high = _mm256_permute2f128_pd(b, d, 0x31);
  return {{_mm256_unpacklo_pd(ac_low, bd_low), _mm256_unpackhi_pd(ac_low, bd_low),
           _mm256_unpacklo_pd(ac_high, bd_high)},
          _mm256_unpackhi_pd(ac_high, bd_high)};
#else
  std::array<Record, lanes_of<Pack>> rows;
  for (int lane = 0; lane < lanes_of<Pack>; ++lane) {
    row_at(&rows[lane]) =
        row_at(first(lane)) + RecordRow::Numbers{-1, -1, -1, 1} * row_at(second(lane));
  }
  return gather_doubles([&](int lane) { return &rows[lane]; });
#endif
}

/// Stores each lane in the record at `address(lane)`.
template <class P, class Address>
[[gnu::always_inline]] inline void scatter(const RecordOf<P>& records, const Address& address) {
  for_each_row(records, [&](int lane, const RowOf<P>& row) {
    row_at(address(lane)) = row.widened().numbers;
  });
}

/// The pack of the contact laws.
template <Precision precision>
using PackIn = std::conditional_t<precision == Precision::mixed, SinglePack, Pack>;

}  // namespace scree
