#include "domain/lattice.hpp"

#include <cmath>
#include <numbers>

#include "base/error.hpp"

namespace scree {

Lattice Lattice::named(std::string_view style) {
  Lattice lattice;
  std::vector<Vec3>& basis = lattice.basis;
  if (style == "sc" || style == "sq") basis = {{0, 0, 0}};
  if (style == "bcc") basis = {{0, 0, 0}, {0.5, 0.5, 0.5}};
  if (style == "sq2" || style == "hex") basis = {{0, 0, 0}, {0.5, 0.5, 0}};
  if (style == "fcc") basis = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
  if (style == "diamond") {
    basis = {{0, 0, 0},          {0, 0.5, 0.5},      {0.5, 0, 0.5},      {0.5, 0.5, 0},
             {0.25, 0.25, 0.25}, {0.25, 0.75, 0.75}, {0.75, 0.25, 0.75}, {0.75, 0.75, 0.25}};
  }
  if (style == "hcp") {
    basis = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}};
    lattice.edges[2].z = std::sqrt(8.0 / 3);
  }
  if (style == "hex" || style == "hcp") lattice.edges[1].y = std::numbers::sqrt3;
  return lattice;
}

Vec3 Lattice::cell_extent() const {
  Vec3 extent{};
  for (const Vec3& edge : edges) extent += {std::abs(edge.x), std::abs(edge.y), std::abs(edge.z)};
  return extent;
}

void Lattice::for_each_point(const Bounds& bounds,
                             const std::function<void(const Vec3&, std::size_t)>& visit) const {
  if (bounds.empty()) return;
  Bounds cells;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vec3 p = bounds.corner(corner) - origin;
    cells.include(Vec3{dot(p, cross(edges[1], edges[2])), dot(p, cross(edges[2], edges[0])),
                       dot(p, cross(edges[0], edges[1]))} /
                  cell_volume());
  }
  cells = cells.grown(1);

  constexpr double most_cells = 1e10;
  const Vec3 counts = cells.size() + Vec3{1, 1, 1};
  if (!(counts.x * counts.y * counts.z <= most_cells)) {
    throw Error(
        "the volume to fill spans more than {:g} cells of the lattice; check the lattice spacing",
        most_cells);
  }

  for (auto z = std::llround(cells.low.z); z <= std::llround(cells.high.z); ++z) {
    for (auto y = std::llround(cells.low.y); y <= std::llround(cells.high.y); ++y) {
      for (auto x = std::llround(cells.low.x); x <= std::llround(cells.high.x); ++x) {
        const Vec3 cell{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
        for (std::size_t k = 0; k < basis.size(); ++k) {
          const Vec3 at = cell + basis[k];
          visit(origin + at.x * edges[0] + at.y * edges[1] + at.z * edges[2], k);
        }
      }
    }
  }
}

}  // namespace scree
