#pragma once

#include <algorithm>
#include <limits>

#include "math/vec3.hpp"

namespace scree {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An axis-aligned box. It starts empty.
struct Bounds {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  static constexpr Bounds everything() {
    return {{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  }

  [[nodiscard]] SCREE_PORTABLE bool empty() const {
    return low.x > high.x || low.y > high.y || low.z > high.z;
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 size() const { return high - low; }
  [[nodiscard]] SCREE_PORTABLE double volume() const {
    return empty() ? 0 : size().x * size().y * size().z;
  }

  /// Corner 0 to 7.
  [[nodiscard]] SCREE_PORTABLE Vec3 corner(unsigned k) const {
    return {(k & 1U) != 0 ? high.x : low.x, (k & 2U) != 0 ? high.y : low.y,
            (k & 4U) != 0 ? high.z : low.z};
  }

  [[nodiscard]] SCREE_PORTABLE bool contains(const Vec3& p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z &&
           p.z <= high.z;
  }

  [[nodiscard]] SCREE_PORTABLE double distance_squared(const Vec3& p) const {
    return norm_squared(highest(highest(low - p, p - high), {}));
  }

  /// A negative margin shrinks the box.
  [[nodiscard]] SCREE_PORTABLE Bounds grown(double margin) const {
    const Vec3 step{margin, margin, margin};
    return {low - step, high + step};
  }

  [[nodiscard]] SCREE_PORTABLE Bounds clipped(const Bounds& other) const {
    return {highest(low, other.low), lowest(high, other.high)};
  }

  /// Where a point goes if this box is stretched onto another.
  [[nodiscard]] SCREE_PORTABLE Vec3 mapped_onto(const Bounds& other, Vec3 p) const {
    for (int k = 0; k < 3; ++k) {
      if (low[k] != other.low[k] || high[k] != other.high[k]) {
        p[k] = other.low[k] + (p[k] - low[k]) * (other.size()[k] / size()[k]);
      }
    }
    return p;
  }

  constexpr void merge(const Bounds& other) {
    low = lowest(low, other.low);
    high = highest(high, other.high);
  }
  constexpr void include(const Vec3& p) { merge({p, p}); }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.low, self.high);
  }

 private:
  static constexpr Vec3 lowest(const Vec3& a, const Vec3& b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  static constexpr Vec3 highest(const Vec3& a, const Vec3& b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
};

}  // namespace scree
