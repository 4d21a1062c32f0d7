#pragma once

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

}  // namespace scree
