#include "domain/region.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"

namespace scree {
namespace {

/// The depth inside a shape whose faces meet at right angles, from the depths below those faces.
double depth_within(const Vec3& below) {
  const Vec3 beyond{std::min(below.x, 0.0), std::min(below.y, 0.0), std::min(below.z, 0.0)};
  return beyond == Vec3{} ? std::min({below.x, below.y, below.z}) : -norm(beyond);
}

}  // namespace

Region Region::block(const Bounds& bounds) {
  if (bounds.empty()) throw Error("a lower bound of the block lies above its upper bound");
  const auto depth = [bounds](const Vec3& p) {
    Vec3 below{};
    for (int k = 0; k < 3; ++k) below[k] = std::min(p[k] - bounds.low[k], bounds.high[k] - p[k]);
    return depth_within(below);
  };
  return {depth, bounds};
}

Region Region::sphere(const Vec3& centre, double radius) {
  return {[=](const Vec3& p) { return radius - norm(p - centre); },
          Bounds{centre, centre}.grown(radius)};
}

Region Region::half_space(const Vec3& point, const Vec3& normal) {
  return {[point, unit = unit_or_zero(normal)](const Vec3& p) { return dot(p - point, unit); },
          Bounds::everything()};
}

Region Region::cone(const Cone& shape) {
  if (shape.low >= shape.high) throw Error("the lower end must lie below the upper end");
  Bounds bounds =
      Bounds{shape.centre, shape.centre}.grown(std::max(shape.low_radius, shape.high_radius));
  bounds.low[shape.axis] = shape.low;
  bounds.high[shape.axis] = shape.high;
  const double slope = (shape.high_radius - shape.low_radius) / (shape.high - shape.low);
  const auto depth = [shape, slope, slant = std::hypot(1.0, slope)](const Vec3& p) {
    const double height = p[shape.axis];
    const double radius = shape.low_radius + slope * (height - shape.low);
    const double side = (radius - norm(across(p - shape.centre, unit_along(shape.axis)))) / slant;
    const double ends = std::min(height - shape.low, shape.high - height);
    return slope == 0 ? depth_within({side, ends, infinity}) : std::min(side, ends);
  };
  return {depth, bounds};
}

Region Region::wedge(const Cone& cylinder, double first_angle, double angle) {
  const auto ahead_of = [&](double side) {
    return std::cos(side) * unit_along((cylinder.axis + 2) % 3) -
           std::sin(side) * unit_along((cylinder.axis + 1) % 3);
  };
  if (angle >= 2 * pi) return cone(cylinder);
  const std::vector sides{half_space(cylinder.centre, ahead_of(first_angle)),
                          half_space(cylinder.centre, -ahead_of(first_angle + angle))};
  return intersection_of({cone(cylinder), angle <= pi ? intersection_of(sides) : union_of(sides)});
}

Region Region::prism(const Vec3& corner, const std::array<Vec3, 3>& edges) {
  if (!(dot(edges[0], cross(edges[1], edges[2])) > 0)) {
    throw Error("each lower bound must lie below its upper bound");
  }
  std::vector<Region> sides;
  Bounds bounds{corner, corner};
  for (int k = 0; k < 3; ++k) {
    const Vec3 inwards = cross(edges[(k + 1) % 3], edges[(k + 2) % 3]);
    sides.insert(sides.end(),
                 {half_space(corner, inwards), half_space(corner + edges[k], -inwards)});
    bounds.merge({bounds.low + edges[k], bounds.high + edges[k]});
  }
  return {intersection_of(std::move(sides)).depth_, bounds};
}

Region Region::union_of(std::vector<Region> members) {
  Bounds bounds;
  for (const Region& member : members) bounds.merge(member.bounds_);
  const auto depth = [all = std::move(members)](const Vec3& p) {
    double deepest = -infinity;
    for (const Region& member : all) deepest = std::max(deepest, member.depth_(p));
    return deepest;
  };
  return {depth, bounds};
}

Region Region::intersection_of(std::vector<Region> members) {
  Bounds bounds = Bounds::everything();
  for (const Region& member : members) bounds = bounds.clipped(member.bounds_);
  const auto depth = [all = std::move(members)](const Vec3& p) {
    double shallowest = infinity;
    for (const Region& member : all) shallowest = std::min(shallowest, member.depth_(p));
    return shallowest;
  };
  return {depth, bounds};
}

Region Region::outside() const {
  // The surface belongs to the inside.
  return {[inside = depth_](const Vec3& p) { return std::nextafter(-inside(p), -infinity); },
          Bounds::everything()};
}

std::optional<Vec3> Region::sample(Random& random, const Bounds& limits, double margin) const {
  constexpr int most_draws = 1000;
  const Bounds box = bounds_.grown(-margin).clipped(limits);
  for (int draw = 0; draw < most_draws && !box.empty(); ++draw) {
    const Vec3 point = random.uniform(box.low, box.high);
    if (contains(point, margin)) return point;
  }
  return std::nullopt;
}

double Region::volume(const Bounds& limits, int samples) const {
  const Bounds box = bounds_.clipped(limits);
  // Steps in the powers of 1/g, where g^4 = g + 1, spread points evenly in three dimensions.
  constexpr double g = 1.2207440846057594754;
  constexpr Vec3 stride{1 / g, 1 / (g * g), 1 / (g * g * g)};

  int inside = 0;
  for (int sample = 0; sample < samples; ++sample) {
    Vec3 p{};
    for (int k = 0; k < 3; ++k) {
      const double turns = 0.5 + sample * stride[k];
      p[k] = box.low[k] + (turns - std::floor(turns)) * box.size()[k];
    }
    if (contains(p)) ++inside;
  }
  return box.volume() * (inside / static_cast<double>(samples));
}

}  // namespace scree
