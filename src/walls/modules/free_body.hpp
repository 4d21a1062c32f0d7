#pragma once

#include <array>
#include <optional>

#include "base/state.hpp"
#include "math/bounds.hpp"
#include "math/formula.hpp"
#include "math/pose.hpp"
#include "walls/modules/stress.hpp"

namespace scree {

struct FreeBodySettings {
  struct Suspension {
    double stiffness = 0;
    double damping = 0;
  };

  double mass = 1;
  Vec3 centre{};
  /// The entries xx, yy, zz and xy, xz, yz of the inertia tensor about the centre, at the start.
  Vec3 inertia{1, 1, 1};
  Vec3 inertia_products{};
  Vec3 velocity{};
  Vec3 angular_momentum{};
  double top_speed = infinity;
  std::array<Expression, 3> force;
  /// Unit vectors to which the motions are confined.
  std::optional<Vec3> movement_axis;
  std::optional<Vec3> rotation_axis;
  /// A zero locks that component of the velocity or the spin at its first value.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};
  /// Both pull back to where the body started.
  Suspension translation;
  Suspension rotation;
  /// Stops about `rotation_axis`, in radians.
  double least_angle = -infinity;
  double greatest_angle = infinity;
};

/// A rigid body that its loads move, by velocity Verlet like the particles.
class FreeBody {
 public:
  explicit FreeBody(FreeBodySettings settings);

  [[nodiscard]] const Vec3& centre() const { return settings_.centre; }

  void prepare(double dt);
  /// Half a kick, and the drift.
  void advance(RigidBody& body, double dt);
  /// Takes the contacts' load about the centre, and gives the other half kick.
  void respond(const Pose& pose, const Wrench& contacts, const Vec3& gravity, double dt);

  void save(State& state) const;
  void load(const State& state);

 private:
  void kick(double dt);
  void check_first_motion() const;
  /// Fits the saved motion to settings that have changed since.
  void adapt_to_changes(const State& state);
  [[nodiscard]] Vec3 inertia_times(const Vec3& in_body) const;
  [[nodiscard]] Vec3 spin_at(const Rotation& orientation) const;

  FreeBodySettings settings_;
  Vec3 velocity_;
  Vec3 angular_momentum_;
  /// Along the locked axes.
  Vec3 locked_velocity_{};
  Vec3 locked_spin_{};
  /// As of the last loads.
  Rotation orientation_;
  /// About the axis of rotation, if there is one. It counts whole turns.
  double angle_ = 0;
  Wrench load_;
};

}  // namespace scree
