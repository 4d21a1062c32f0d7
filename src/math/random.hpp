#pragma once

#include <array>
#include <cstdint>

#include "math/vec3.hpp"

namespace scree {

/// A stream of random numbers that depends on its key alone, not on what was drawn before it, so
/// any thread or process can produce it (Philox).
class Random {
 public:
  /// What a stream is for. Streams that differ in this are independent, even with the same seed.
  enum class Use : std::uint8_t {
    count,
    sizes,
    position,
    velocity,
    removal,
    radius,
    orientation,
    formula,
    bond,
    breakage
  };

  Random(std::int64_t seed, Use use, std::int64_t event, std::int64_t item = 0,
         std::int64_t attempt = 0);

  /// Uniform in (0, 1).
  double uniform();
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  Vec3 uniform(const Vec3& low, const Vec3& high) {
    return {uniform(low.x, high.x), uniform(low.y, high.y), uniform(low.z, high.z)};
  }
  /// Normal, with mean 0 and deviation 1.
  double gaussian();
  /// One of the two integers around `value`, such that the mean is `value`.
  std::int64_t round(double value);

 private:
  std::array<std::uint64_t, 2> key_;
  std::array<std::uint64_t, 4> counter_;
  std::array<std::uint64_t, 4> drawn_{};
  int left_ = 0;
};

}  // namespace scree
