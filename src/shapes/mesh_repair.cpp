#include "shapes/mesh_repair.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "base/range.hpp"
#include "base/text.hpp"
#include "math/rounding.hpp"

namespace scree {
namespace {

/// Gives each distinct point a number. The first of several close ones stands for them all.
class Welder {
 public:
  Welder(const Vec3& origin, double tolerance, std::size_t most_points)
      : origin_(origin), tolerance_(tolerance), latest_(std::bit_ceil(most_points), none) {}

  Index number_of(const Vec3& point) {
    const Cell low = cell_of(point - Vec3{tolerance_, tolerance_, tolerance_});
    const Cell high = cell_of(point + Vec3{tolerance_, tolerance_, tolerance_});
    for (std::int64_t x = low[0]; x <= high[0]; ++x) {
      for (std::int64_t y = low[1]; y <= high[1]; ++y) {
        for (std::int64_t z = low[2]; z <= high[2]; ++z) {
          if (const Index found = find(point, {x, y, z}); found != none) return found;
        }
      }
    }
    const auto number = static_cast<Index>(entries_.size());
    entries_.push_back({point, std::exchange(bucket(cell_of(point)), number)});
    return number;
  }

  [[nodiscard]] const Vec3& point(Index number) const { return entries_[number].point; }

 private:
  using Cell = std::array<std::int64_t, 3>;
  struct Entry {
    Vec3 point;
    Index earlier;
  };
  static constexpr Index none = -1;

  /// Cells are wide, and round coordinates are in their middles, so a point is seldom near a
  /// second.
  [[nodiscard]] Cell cell_of(const Vec3& point) const {
    const Vec3 place = (point - origin_) / (32 * tolerance_);
    return {floor_within(place.x + 0.5), floor_within(place.y + 0.5), floor_within(place.z + 0.5)};
  }

  Index& bucket(const Cell& cell) {
    std::uint64_t hash = 0;
    for (const std::int64_t k : cell) hash = (hash + k) * 0x9E3779B97F4A7C15;
    return latest_[hash >> 32U & (latest_.size() - 1)];
  }

  Index find(const Vec3& point, const Cell& cell) {
    Index k = bucket(cell);
    while (k != none && norm_squared(entries_[k].point - point) > tolerance_ * tolerance_) {
      k = entries_[k].earlier;
    }
    return k;
  }

  Vec3 origin_;
  double tolerance_;
  std::vector<Index> latest_;
  std::vector<Entry> entries_;
};

/// Below this ratio of area to size squared, rounding decides where the normal points.
bool has_area(const Triangle& triangle) {
  return triangle.area() > 1e-12 * norm_squared(triangle.bounds().size());
}

}  // namespace

std::string repair(std::vector<Triangle>& triangles, std::optional<double> tolerance) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) bounds.merge(triangle.bounds());
  const double size = norm(bounds.size());
  if (!std::isfinite(size) || size == 0) triangles.clear();
  Welder welder(bounds.low, std::max(tolerance.value_or(1e-7 * size), 1e-15 * size),
                3 * triangles.size());

  std::vector<std::pair<std::array<Index, 3>, std::size_t>> faces;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    std::array<Index, 3> numbers{};
    for (int k = 0; k < 3; ++k) {
      Vec3& corner = triangles[t].corners[k];
      numbers[k] = welder.number_of(corner);
      corner = welder.point(numbers[k]);
    }
    std::ranges::sort(numbers);
    if (has_area(triangles[t])) faces.emplace_back(numbers, t);
  }
  const std::size_t flat = triangles.size() - faces.size();

  std::ranges::sort(faces);
  std::size_t doubled = 0;
  for (std::size_t k = 1; k < faces.size(); ++k) {
    if (faces[k].first != faces[k - 1].first) continue;
    triangles[faces[k].second] = {};
    ++doubled;
  }
  std::erase_if(triangles, std::not_fn(has_area));

  std::vector<std::string> deeds;
  if (flat > 0) deeds.push_back(fmt::format("left out {} triangles that have no area", flat));
  if (doubled > 0) {
    deeds.push_back(fmt::format("left out {} duplicate triangles", doubled));
  }
  return join(deeds, ", ");
}

}  // namespace scree
