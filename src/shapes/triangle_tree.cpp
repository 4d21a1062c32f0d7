#include "shapes/triangle_tree.hpp"

#include <algorithm>
#include <numeric>

#include "math/rounding.hpp"

namespace scree {
namespace {

constexpr Index leaf_size = 4;
constexpr int voxels_along_longest_side = 64;

int longest_axis(const Vec3& size) {
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

}  // namespace

TriangleTree::TriangleTree(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)),
      planes_(triangles_.begin(), triangles_.end()),
      order_(triangles_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::vector<Vec3> centres(triangles_.size());
  std::ranges::transform(triangles_, centres.begin(), &Triangle::centre);
  add_node({0, static_cast<Index>(triangles_.size())}, centres);

  const Vec3 size = bounds().size();
  voxel_width_ = size[longest_axis(size)] / voxels_along_longest_side;
  std::size_t voxels = 1;
  for (int k = 0; k < 3; ++k) {
    voxel_counts_[k] =
        static_cast<int>(floor_within(size[k] / voxel_width_, 0, voxels_along_longest_side)) + 1;
    voxels *= voxel_counts_[k];
  }
  clearance_ = std::vector<std::atomic<float>>(voxels);
}

void TriangleTree::add_node(Range range, const std::vector<Vec3>& centres) {
  const std::size_t node = nodes_.size();
  nodes_.emplace_back();
  const auto first = order_.begin() + range.begin;
  const auto last = order_.begin() + range.end;
  if (range.size() <= leaf_size) {
    nodes_[node].triangles = range;
    std::for_each(first, last, [&](Index t) { nodes_[node].bounds.merge(triangles_[t].bounds()); });
  } else {
    Bounds spread;
    std::for_each(first, last, [&](Index t) { spread.include(centres[t]); });
    const int axis = longest_axis(spread.size());
    const Index middle = range.begin + range.size() / 2;
    std::nth_element(first, order_.begin() + middle, last,
                     [&](Index a, Index b) { return centres[a][axis] < centres[b][axis]; });
    for (const Range half : {Range{range.begin, middle}, Range{middle, range.end}}) {
      const std::size_t child = nodes_.size();
      add_node(half, centres);
      nodes_[node].bounds.merge(nodes_[child].bounds);
    }
  }
  nodes_[node].skip = static_cast<Index>(nodes_.size());
}

double TriangleTree::distance(const Vec3& point, double at_most) const {
  double least = at_most * at_most;
  view().walk(point, least, [&](Index t) {
    least = std::min(least, norm_squared(point - triangles_[t].nearest(point)));
  });
  return std::sqrt(least);
}

bool TriangleTree::certainly_clear(const Vec3& point, double reach) const {
  std::size_t voxel = 0;
  Vec3 centre{};
  for (int k = 0; k < 3; ++k) {
    const double place = (point[k] - bounds().low[k]) * (1 / voxel_width_);
    const auto cell = static_cast<int>(floor_within(place, 0, voxel_counts_[k] - 1));
    voxel = voxel * voxel_counts_[k] + cell;
    centre[k] = bounds().low[k] + (cell + 0.5) * voxel_width_;
  }
  float clearance = clearance_[voxel].load(std::memory_order_relaxed);
  if (clearance == 0) {
    // A larger distance would seldom be of use, and takes long to find.
    clearance = std::max(static_cast<float>(0.999 * distance(centre, 2 * reach + voxel_width_)),
                         std::numeric_limits<float>::min());
    clearance_[voxel].store(clearance, std::memory_order_relaxed);
  }
  const double spare = clearance - reach;
  return spare > 0 && norm_squared(point - centre) < spare * spare;
}

void TriangleTree::find_near(const Vec3& point, double reach, std::vector<Index>& found) const {
  if (bounds().distance_squared(point) > reach * reach || certainly_clear(point, reach)) return;
  const auto known = static_cast<std::ptrdiff_t>(found.size());
  view().walk(point, reach * reach, [&](Index triangle) { found.push_back(triangle); });
  std::sort(found.begin() + known, found.end());
}

}  // namespace scree
