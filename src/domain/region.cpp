#include "domain/region.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "domain/changing_region.hpp"

namespace scree {

using Kind = RegionNode::Kind;

namespace {

Bounds bounds_after(const Pose& pose, const Bounds& before) {
  if (before.empty()) return before;
  Bounds after{pose.shift, pose.shift};
  // Axis by axis, so that a huge bound along the axis of a turn leaves the others their digits.
  for (int from = 0; from < 3; ++from) {
    const Vec3 image = pose.rotation(unit_along(from));
    for (int k = 0; k < 3; ++k) {
      if (image[k] == 0) continue;
      const double one = image[k] * before.low[from];
      const double other = image[k] * before.high[from];
      after.low[k] += std::min(one, other);
      after.high[k] += std::max(one, other);
    }
  }
  return after;
}

}  // namespace

Region::Region(std::vector<RegionNode> nodes, const Bounds& bounds)
    : nodes_(std::make_shared<const ConstantTable<RegionNode>>(std::move(nodes))),
      bounds_(bounds) {}

Region::Region(Depth depth, const Bounds& bounds)
    : functions_{std::make_shared<const Depth>(std::move(depth))}, bounds_(bounds) {
  nodes_ = std::make_shared<const ConstantTable<RegionNode>>(
      std::vector<RegionNode>{{.kind = Kind::function, .function = functions_[0].get()}});
}

Region::Region(std::shared_ptr<ChangingRegion> change) : change_(std::move(change)) {}

const Region& Region::latest() const { return change_->present(); }

Region Region::block(const Bounds& bounds) {
  if (bounds.empty()) throw Error("a lower bound of the block lies above its upper bound");
  return {std::vector<RegionNode>{{.kind = Kind::block, .point = bounds.low, .other = bounds.high}},
          bounds};
}

Region Region::sphere(const Vec3& centre, double radius) {
  if (radius < 0) throw Error("a radius cannot be negative");
  return {std::vector<RegionNode>{{.kind = Kind::sphere, .point = centre, .size = radius}},
          Bounds{centre, centre}.grown(radius)};
}

Region Region::half_space(const Vec3& point, const Vec3& normal) {
  return {std::vector<RegionNode>{
              {.kind = Kind::half_space, .point = point, .other = unit_or_zero(normal)}},
          Bounds::everything()};
}

Region Region::cone(const Cone& shape) {
  if (shape.low >= shape.high)
    throw Error("the lower end of the region's axis must lie below the upper end");
  if (std::min(shape.low_radius, shape.high_radius) < 0) throw Error("a radius cannot be negative");
  Bounds bounds =
      Bounds{shape.centre, shape.centre}.grown(std::max(shape.low_radius, shape.high_radius));
  bounds.low[shape.axis] = shape.low;
  bounds.high[shape.axis] = shape.high;
  const double slope = (shape.high_radius - shape.low_radius) / (shape.high - shape.low);
  const RegionNode node{.kind = Kind::cone,
                        .axis = shape.axis,
                        .point = shape.centre,
                        .other = {shape.low, shape.high, std::hypot(1.0, slope)},
                        .size = shape.low_radius,
                        .slope = slope};
  return {std::vector{node}, bounds};
}

Region Region::wedge(const Cone& cylinder, double first_angle, double angle) {
  const auto ahead_of = [&](double side) {
    return std::cos(side) * unit_along((cylinder.axis + 2) % 3) -
           std::sin(side) * unit_along((cylinder.axis + 1) % 3);
  };
  Region whole = cone(cylinder);
  if (angle >= 2 * pi) return whole;
  RegionNode node = whole.nodes()[0];
  node.kind = Kind::wedge;
  node.normals = {ahead_of(first_angle), -ahead_of(first_angle + angle)};
  node.is_reflex = angle > pi;
  return {std::vector{node}, whole.bounds_};
}

Region Region::prism(const Prism& shape) {
  const Vec3& corner = shape.upright.low;
  const Edges edges{shape.upright.size(), shape.tilt};
  if (shape.tilt.any() && !(shape.upright.volume() > 0)) {
    throw Error("each lower bound must lie below its upper bound");
  }
  RegionNode node{.kind = Kind::prism, .point = corner, .other = corner};
  Bounds bounds{corner, corner};
  for (int k = 0; k < 3; ++k) {
    const Vec3 edge = edges.column(k);
    node.normals[k] = unit_or_zero(cross(edges.column((k + 1) % 3), edges.column((k + 2) % 3)));
    node.other += edge;
    bounds.merge({bounds.low + edge, bounds.high + edge});
  }
  Region result = shape.tilt.any() ? Region(std::vector{node}, bounds) : block(shape.upright);
  result.prism_ = shape;
  return result;
}

Region Region::combined(const std::vector<Region>& members, Kind kind, double start,
                        const Bounds& bounds) {
  std::vector<RegionNode> nodes{{.kind = Kind::constant, .size = start}};
  std::vector<std::shared_ptr<const Depth>> functions;
  int nesting = 1;
  for (const Region& given : members) {
    Region member = given.present();
    if (member.nesting_ == RegionNode::deepest_stack) {
      member = {[member](const Vec3& p) { return member.depth(p); }, member.bounds_};
    }
    std::ranges::copy(member.nodes(), std::back_inserter(nodes));
    nodes.push_back({.kind = kind});
    std::ranges::copy(member.functions_, std::back_inserter(functions));
    nesting = std::max(nesting, member.nesting_ + 1);
  }
  Region result(std::move(nodes), bounds);
  result.functions_ = std::move(functions);
  result.nesting_ = nesting;
  return result;
}

Region Region::union_of(const std::vector<Region>& members) {
  Bounds bounds;
  for (const Region& member : members) bounds.merge(member.bounds());
  return combined(members, Kind::deeper, -infinity, bounds);
}

Region Region::intersection_of(const std::vector<Region>& members) {
  Bounds bounds = Bounds::everything();
  for (const Region& member : members) bounds = bounds.clipped(member.bounds());
  return combined(members, Kind::shallower, infinity, bounds);
}

Region Region::outside() const {
  std::vector<RegionNode> inverted = nodes();
  inverted.push_back({.kind = Kind::outside});
  Region result(std::move(inverted), Bounds::everything());
  result.functions_ = present().functions_;
  result.nesting_ = present().nesting_;
  return result;
}

Region Region::moved(const Pose& pose) const {
  std::vector<RegionNode> placed = nodes();
  for (RegionNode& node : placed) {
    node.pose = {pose.rotation.after(node.pose.rotation), pose.to_lab(node.pose.shift)};
    node.is_moved = true;
  }
  Region result(std::move(placed), bounds_after(pose, bounds()));
  result.functions_ = present().functions_;
  result.nesting_ = present().nesting_;
  return result;
}

std::optional<Vec3> Region::sample(Random& random, const Bounds& limits, double margin) const {
  constexpr int most_draws = 1000;
  const Bounds box = bounds().grown(-margin).clipped(limits);
  for (int draw = 0; draw < most_draws && !box.empty(); ++draw) {
    const Vec3 point = random.uniform(box.low, box.high);
    if (contains(point, margin)) return point;
  }
  return std::nullopt;
}

double Region::volume(const Bounds& limits, int samples) const {
  const Bounds box = bounds().clipped(limits);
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
