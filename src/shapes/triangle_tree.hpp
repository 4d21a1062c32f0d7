#pragma once

#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "base/range.hpp"
#include "exec/mirrored.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// The arrays of a `TriangleTree`, wherever they are.
struct TriangleTreeView {
  struct Node {
    Bounds bounds;
    /// A leaf's places in `order`. An inner node has none: its first child follows it.
    Range triangles;
    /// The first node that is not below this one.
    Index skip = 0;
  };

  std::span<const Triangle> triangles;
  std::span<const TrianglePlanes> planes;
  std::span<const Index> order;
  std::span<const Node> nodes;

  /// Calls `visit(triangle)` within a squared reach, which `visit` may reduce as it goes.
  template <class Visit>
  SCREE_PORTABLE void walk(const Vec3& point, const double& reach_squared,
                           const Visit& visit) const {
    for (Index n = 0; n < nodes[0].skip;) {
      const Node& node = nodes[n];
      if (node.bounds.distance_squared(point) > reach_squared) {
        n = node.skip;
        continue;
      }
      for (Index k = node.triangles.begin; k < node.triangles.end; ++k) {
        if (planes[order[k]].distances(point).least_squared() <= reach_squared) visit(order[k]);
      }
      ++n;
    }
  }
};

/// A bounding-box tree over fixed triangles. Any number of threads may query it at once.
class TriangleTree {
 public:
  explicit TriangleTree(std::vector<Triangle> triangles);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const TrianglePlanes& planes(Index triangle) const { return planes_[triangle]; }
  [[nodiscard]] TriangleTreeView view() const { return {triangles_, planes_, order_, nodes_}; }
  [[nodiscard]] TriangleTreeView on(const Executor& exec) const {
    return {device_.triangles.of(exec, triangles_), device_.planes.of(exec, planes_),
            device_.order.of(exec, order_), device_.nodes.of(exec, nodes_)};
  }
  [[nodiscard]] const Bounds& bounds() const { return nodes_[0].bounds; }

  /// Appends the triangles within `reach` of a point, and perhaps a few more, in ascending order.
  void find_near(const Vec3& point, double reach, std::vector<Index>& found) const;

  [[nodiscard]] double distance(const Vec3& point, double at_most = infinity) const;

 private:
  using Node = TriangleTreeView::Node;

  void add_node(Range range, const std::vector<Vec3>& centres);

  [[nodiscard]] bool certainly_clear(const Vec3& point, double reach) const;

  std::vector<Triangle> triangles_;
  std::vector<TrianglePlanes> planes_;
  std::vector<Index> order_;
  std::vector<Node> nodes_;
  struct {
    DeviceCopy<Triangle> triangles;
    DeviceCopy<TrianglePlanes> planes;
    DeviceCopy<Index> order;
    DeviceCopy<Node> nodes;
  } device_;

  // Most particles are far from a mesh. A coarse grid of distances to it, each worked out when it
  // is first needed, turns them away without a walk.
  double voxel_width_ = 0;
  std::array<int, 3> voxel_counts_{};
  mutable std::vector<std::atomic<float>> clearance_;
};

}  // namespace scree
