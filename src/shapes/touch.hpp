#pragma once

#include "base/range.hpp"
#include "math/bounds.hpp"
#include "math/pose.hpp"

// A shape is plain data that describes a wall in its own frame. It consists of numbered pieces, and
// has two sides. It has
//   - `for_each_near(point, reach, visit)`, for the pieces within reach, and perhaps a few more;
//   - `least_distance_squared(piece, point)`, a quick lower bound;
//   - `touch(piece, probe, touch)`, which fills in the piece's nearest point if that is within
//   reach;
//   - `motion_at(touch)`;
//   - and, if it has several pieces, `keep_local_minima(touches, radius)`.
namespace scree {

/// A sphere, or one of its periodic images, as a shape is asked about it.
struct Probe {
  Vec3 centre;
  double radius;
  /// How far from the centre to look.
  double reach;
};

/// A place where a surface comes nearer to a sphere's centre than it does all around.
struct Touch {
  Vec3 centre;
  /// From the surface to the centre.
  Vec3 normal;
  double distance;
  Index piece;
  /// Beyond an edge or a corner that no other piece shares.
  bool at_rim;

  [[nodiscard]] constexpr Vec3 point() const { return centre - distance * normal; }
};

/// How a surface moves at a point, in the laboratory's frame.
struct SurfaceMotion {
  Vec3 velocity{};
  Vec3 spin{};

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.velocity, self.spin);
  }
};

/// A body's frame, with short cuts for the many walls that never turn.
class WallFrame {
 public:
  WallFrame() = default;
  constexpr explicit WallFrame(const RigidBody& body)
      : body_(body), is_turned_(body.pose.rotation != Rotation{}), spins_(body.spin != Vec3{}) {}

  [[nodiscard]] constexpr const RigidBody& body() const { return body_; }

  [[nodiscard]] SCREE_PORTABLE Vec3 to_body(const Vec3& point) const {
    return is_turned_ ? body_.pose.to_body(point) : point - body_.pose.shift;
  }
  template <class Real>
  [[nodiscard]] SCREE_PORTABLE Vector<Real> direction_in_lab(const Vector<Real>& direction) const {
    return is_turned_ ? body_.pose.rotation(direction) : direction;
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 velocity_at(const Vec3& lab_point) const {
    return spins_ ? body_.velocity_at(lab_point) : body_.velocity;
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 velocity_of(const Vec3& body_point) const {
    return spins_ ? body_.velocity_at(body_.pose.to_lab(body_point)) : body_.velocity;
  }

 private:
  RigidBody body_;
  bool is_turned_ = false;
  bool spins_ = false;
};

}  // namespace scree
