#include "shapes/solid_region.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>

#include "base/error.hpp"
#include "math/rounding.hpp"
#include "shapes/triangle_tree.hpp"

namespace scree {
namespace {

Triangle face_of(const Tetrahedron& t, int opposite) {
  return {{t[(opposite + 1) % 4], t[(opposite + 2) % 4], t[(opposite + 3) % 4]}};
}

/// Six times the signed volume between a face and a point.
double lift(const Triangle& face, const Vec3& point) {
  return dot(point - face.corners[0], face.area_vector());
}

bool holds(const Tetrahedron& t, const Vec3& point) {
  return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int k) {
    return lift(face_of(t, k), point) / lift(face_of(t, k), t[k]) > -1e-12;
  });
}

/// The faces that only one tetrahedron has.
std::vector<Triangle> skin_of(const std::vector<Tetrahedron>& tetrahedra) {
  using Corners = std::array<std::array<double, 3>, 3>;
  std::map<Corners, int> uses;
  for (const Tetrahedron& t : tetrahedra) {
    for (int k = 0; k < 4; ++k) {
      auto corners = std::bit_cast<Corners>(face_of(t, k));
      std::ranges::sort(corners);
      ++uses[corners];
    }
  }
  std::vector<Triangle> skin;
  for (const auto& [corners, count] : uses) {
    if (count % 2 == 1) skin.push_back(std::bit_cast<Triangle>(corners));
  }
  if (skin.empty()) throw Error("the tetrahedra enclose no volume");
  return skin;
}

class Solid {
 public:
  explicit Solid(std::vector<Tetrahedron> tetrahedra)
      : tetrahedra_(std::move(tetrahedra)),
        skin_(skin_of(tetrahedra_)),
        side_(1 + static_cast<int>(std::cbrt(static_cast<double>(tetrahedra_.size())))),
        cells_(std::size_t{1} * side_ * side_ * side_) {
    for (const Tetrahedron& t : tetrahedra_) {
      Bounds box = face_of(t, 0).bounds();
      box.include(t[0]);
      for (int z = cell(box.low, 2); z <= cell(box.high, 2); ++z) {
        for (int y = cell(box.low, 1); y <= cell(box.high, 1); ++y) {
          for (int x = cell(box.low, 0); x <= cell(box.high, 0); ++x) {
            cells_[(z * side_ + y) * side_ + x].push_back(&t);
          }
        }
      }
    }
  }

  [[nodiscard]] const Bounds& bounds() const { return skin_.bounds(); }

  [[nodiscard]] double depth(const Vec3& p) const {
    const bool inside =
        std::ranges::any_of(cells_[(cell(p, 2) * side_ + cell(p, 1)) * side_ + cell(p, 0)],
                            [&](const Tetrahedron* t) { return holds(*t, p); });
    const double distance = skin_.distance(p);
    return (inside ? distance : -distance) - 1e-13 * norm(bounds().size());
  }

 private:
  [[nodiscard]] int cell(const Vec3& p, int axis) const {
    return static_cast<int>(floor_within(
        side_ * (p[axis] - bounds().low[axis]) / bounds().size()[axis], 0.0, side_ - 1.0));
  }

  std::vector<Tetrahedron> tetrahedra_;
  TriangleTree skin_;
  int side_;
  std::vector<std::vector<const Tetrahedron*>> cells_;
};

}  // namespace

Region region_of(std::vector<Tetrahedron> tetrahedra) {
  std::erase_if(tetrahedra, [](const Tetrahedron& t) { return lift(face_of(t, 0), t[0]) == 0; });
  const auto solid = std::make_shared<const Solid>(std::move(tetrahedra));
  return {[solid](const Vec3& p) { return solid->depth(p); }, solid->bounds()};
}

}  // namespace scree
