#pragma once

#include <span>
#include <vector>

#include "core/range.hpp"
#include "geometry/bounds.hpp"
#include "geometry/pose.hpp"

namespace scree {

/// A place where a surface comes nearer to a sphere's centre than it does all around.
struct Touch {
  /// The centre, or the periodic image of it that touches.
  Vec3 centre;
  /// From the surface to the centre.
  Vec3 normal;
  double distance;
  Index piece;
  /// Beyond an edge or a corner that no other piece shares.
  bool at_rim = false;

  [[nodiscard]] Vec3 point() const { return centre - distance * normal; }
};

/// How a surface moves at a point, in the laboratory's frame.
struct SurfaceMotion {
  Vec3 velocity{};
  Vec3 spin{};
};

/// The shape of a wall, in its own frame. It consists of numbered pieces, and has two sides.
class Surface {
 public:
  /// A sphere, as a surface is asked about it.
  struct Probe {
    /// Its periodic images that may touch.
    std::span<const Vec3> centres;
    double radius;
    /// How far from a centre to look.
    double reach;
  };

  Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface() = default;

  [[nodiscard]] virtual RigidBody placement() const { return {}; }
  [[nodiscard]] Pose pose() const { return placement().pose; }
  [[nodiscard]] virtual Bounds bounds() const { return Bounds::everything(); }

  /// Appends the pieces within `reach` of a point, and perhaps a few more, in ascending order.
  virtual void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const = 0;
  /// Fills an empty list with a sphere's touches. `pieces` has all that are within its reach.
  virtual void touch(const Probe& probe, std::span<const Index> pieces,
                     std::vector<Touch>& touches) const = 0;
  [[nodiscard]] virtual SurfaceMotion motion_at(const Touch& touch) const = 0;
};

}  // namespace scree
