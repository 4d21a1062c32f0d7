#include "shapes/tube_lattice.hpp"

#include "base/error.hpp"

namespace scree {

TubeLattice TubeLattice::fitting(double radius, double height, double edge) {
  constexpr double fewest_per_ring = 8;
  constexpr double most_nodes = 1e7;
  const double per_ring = std::round(2 * pi * radius / edge);
  const double rings = 1 + std::round(height * per_ring / (std::numbers::sqrt3 * pi * radius));
  if (per_ring < fewest_per_ring || rings < 3) {
    throw Error(
        "the elements are too large: at least {} must fit around the circumference of the tube, "
        "and 2 along its height",
        fewest_per_ring);
  }
  if (!(per_ring * rings <= most_nodes)) {
    throw Error("the elements are too small: they make {:g} nodes, but the limit is {:g}",
                per_ring * rings, most_nodes);
  }
  return {static_cast<Index>(per_ring), static_cast<Index>(rings)};
}

std::array<Index, 6> TubeLattice::neighbours(Index node) const {
  const Index ring = node / nodes_per_ring;
  const Index place = node % nodes_per_ring;
  const auto at = [&](Index up, Index along) {
    if (ring + up < 0 || ring + up >= rings) return Index{-1};
    return (ring + up) * nodes_per_ring + (place + along + nodes_per_ring) % nodes_per_ring;
  };
  const Index ahead = ring % 2;
  return {at(0, 1), at(1, ahead), at(1, ahead - 1), at(0, -1), at(-1, ahead - 1), at(-1, ahead)};
}

std::vector<CornerNodes> TubeLattice::corners() const {
  std::vector<CornerNodes> all;
  for (Index node = 0; node < node_count() - nodes_per_ring; ++node) {
    const std::array<Index, 6> around = neighbours(node);
    all.push_back({node, around[0], around[1]});
    all.push_back({node, around[1], around[2]});
  }
  return all;
}

std::vector<Triangle> TubeLattice::triangles(const Vec3& bottom, const Vec3& top,
                                             double radius) const {
  const Vec3 axis = unit_or_zero(top - bottom);
  const Vec3 first = radius / std::cos(pi / nodes_per_ring) *
                     unit_or_zero(across(unit_along(std::abs(axis.x) < 0.8 ? 0 : 1), axis));
  const auto position = [&](Index node) {
    const Index ring = node / nodes_per_ring;
    const double angle = pi * (2 * (node % nodes_per_ring) + ring % 2) / nodes_per_ring;
    return bottom + (ring / (rings - 1.0)) * (top - bottom) + std::cos(angle) * first +
           std::sin(angle) * cross(axis, first);
  };
  std::vector<Triangle> all;
  for (const auto& [a, b, c] : corners()) all.push_back({{position(a), position(b), position(c)}});
  return all;
}

}  // namespace scree
