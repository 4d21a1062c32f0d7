#include "dynamics/body_force.hpp"
#include "math/pack.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

class Gravity final : public BodyForce {
 public:
  explicit Gravity(GravitySettings settings) : settings_(std::move(settings)) {}

  void prepare(int /*type_count*/) override {
    settings_.magnitude.compile();
    for (Expression& component : settings_.direction) component.compile();
  }

  [[nodiscard]] bool reads_state() const override {
    return settings_.magnitude.reads_state() ||
           std::ranges::any_of(settings_.direction, &Expression::reads_state);
  }

  void begin_step(const Pass& /*pass*/) override {
    auto& [first, second, third] = settings_.direction;
    Vec3 direction{first->value(), second->value(), third->value()};
    if (settings_.by_angles) {
      const double azimuth = radians(direction.x);
      const double polar = radians(direction.y);
      direction = {std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth),
                   std::cos(polar)};
    }
    const double magnitude = settings_.magnitude->value();
    if (direction == Vec3{} && magnitude != 0) throw Error("gravity has no direction");
    acceleration_ = magnitude * unit_or_zero(direction);
  }

  [[nodiscard]] Vec3 acceleration() const override { return acceleration_; }
  [[nodiscard]] bool acts_on_walls() const override { return settings_.group == all_particles; }

  [[nodiscard]] std::optional<PlainForce> plain() const override {
    return PlainForce{PlainForce::Kind::acceleration, settings_.group, acceleration_};
  }

  void apply(Particles& particles, int /*partition*/, Range chunk) override {
    const Record acceleration{acceleration_, 0};
    const Groups group = settings_.group;
    const Groups* groups = particles.groups.data();
    const double* masses = particles.mass.data();
    ForceTorque* loads = particles.load.data();
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      if ((groups[i] & group) != 0) add_scaled(loads[i].force, masses[i], acceleration);
    }
    // A sphere's share of a clump's weight acts at the clump's centre of mass.
    for (Index i = chunk.begin; particles.has_clumps() && i < chunk.end; ++i) {
      if (particles.in_all(i, group | in_a_clump)) {
        loads[i].torque.vector -= cross(particles.arm(i), masses[i] * acceleration_);
      }
    }
  }

 private:
  GravitySettings settings_;
  Vec3 acceleration_{};
};

}  // namespace

std::unique_ptr<BodyForce> make_gravity(GravitySettings settings) {
  return std::make_unique<Gravity>(std::move(settings));
}

}  // namespace scree
