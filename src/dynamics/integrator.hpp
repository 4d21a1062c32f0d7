#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "base/fix.hpp"
#include "domain/box.hpp"
#include "math/formula.hpp"
#include "particles/groups.hpp"

namespace scree {

class Particles;

/// Moves particles, or the box, in a way of its own. Unlike an `VelocityVerlet` it takes its own
/// passes.
class Integrator {
 public:
  struct Scene {
    Particles& particles;
    const Clock& clock;
    Box& box;
    Span span;
  };

  Integrator() = default;
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;
  virtual ~Integrator() = default;

  /// The group that an `VelocityVerlet` may only turn.
  [[nodiscard]] virtual Groups carried() const { return 0; }
  /// The group that needs no `VelocityVerlet`.
  [[nodiscard]] virtual Groups moved() const { return carried(); }
  virtual void prepare(const Scene& /*scene*/) {}
  /// At the start of a step, and once its forces are known.
  virtual void move(const Scene& scene) = 0;
  /// After any insertion, and before the forces.
  virtual void prepare_contacts(const Scene& /*scene*/) {}
  virtual void finish(const Scene& /*scene*/) {}
};

/// Velocity Verlet without spin, in which no particle moves further than a limit in one step. That
/// is a distance, or `in_radii`. Its output is how often the limit has acted.
std::unique_ptr<Fix> make_limited_integrator(Groups group, double limit, bool in_radii);

/// Takes a group along a given path, whatever the forces. An axis that has nothing is integrated.
struct PathSettings {
  struct Axis {
    /// From where a particle was when the part was defined.
    std::optional<Expression> displacement;
    std::optional<Expression> velocity;
    /// Of a sine with `period`.
    std::optional<double> amplitude;
  };
  std::string id;
  Groups group;
  std::array<Axis, 3> axes;
  double period = 0;
  /// In place of the axes, a turn in each `period` about a line.
  std::optional<Vec3> turn_axis;
  Vec3 turn_origin{};
};
std::unique_ptr<Fix> make_path(PathSettings settings, Particles& particles);

/// Changes the lengths of the box.
struct DeformSettings {
  struct Axis {
    /// The first three after `none` reach their values over the span of a run.
    enum class Style : std::uint8_t {
      none,
      final,
      delta,
      scale,
      vel,
      erate,
      trate,
      wiggle,
      variable,
      volume
    };
    Style style = Style::none;
    std::array<double, 2> values{};
    Expression change;
  };
  Step every;
  std::array<Axis, 3> axes;
  /// These move with the box.
  Groups carried = 0;
};
std::unique_ptr<Fix> make_deformation(DeformSettings settings);

}  // namespace scree
