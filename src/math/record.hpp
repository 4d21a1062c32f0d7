#pragma once

#include <bit>
#include <cstddef>

#include "math/vec3.hpp"

namespace scree {

/// A vector and a scalar in 32 bytes: what one load fetches. Hot data is kept in this shape, so
/// that a few loads and a transpose fill a pack.
struct alignas(32) Record {
  Vec3 vector;
  double scalar;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.vector, self.scalar);
  }
};

/// The same shape for any number type: with a pack, one record in each lane.
template <class Real>
struct RecordOf {
  Vector<Real> vector;
  Real scalar;
};

/// How many records it takes to hold so many numbers.
constexpr std::size_t records_for(std::size_t numbers) { return (numbers + 3) / 4; }

template <class T>
concept RecordShaped = sizeof(T) == sizeof(Record) && std::is_trivially_copyable_v<T>;

/// `to += scales * from`, so many times, for the vector and the scalar alike. On a CPU each record
/// is one load or store, since a wide load would have to wait for narrower stores before it.
template <int times = 1, RecordShaped To, RecordShaped From>
[[gnu::always_inline]] SCREE_PORTABLE void add_product(To& to, const Record& scales,
                                                       const From& from) {
#if defined(__CUDACC__) || defined(__HIPCC__)
  auto sum = std::bit_cast<Record>(to);
  const auto factor = std::bit_cast<Record>(from);
  for (int time = 0; time < times; ++time) {
    sum = {sum.vector + scaled(factor.vector, scales.vector),
           sum.scalar + scales.scalar * factor.scalar};
  }
  to = std::bit_cast<To>(sum);
#else
  using Four [[gnu::vector_size(sizeof(Record)), gnu::may_alias]] = double;
  const Four term = Four{scales.vector.x, scales.vector.y, scales.vector.z, scales.scalar} *
                    *reinterpret_cast<const Four*>(&from);
  for (int time = 0; time < times; ++time) *reinterpret_cast<Four*>(&to) += term;
#endif
}

/// The same with one scale for all.
template <int times = 1, RecordShaped To, RecordShaped From>
[[gnu::always_inline]] SCREE_PORTABLE void add_scaled(To& to, double scale, const From& from) {
  add_product<times>(to, {{scale, scale, scale}, scale}, from);
}

}  // namespace scree
