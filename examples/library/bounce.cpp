// Drops a ball onto a floor, with no script, and measures how high it comes back.

#include <fmt/format.h>

#include "base/log.hpp"
#include "dynamics/body_force.hpp"
#include "dynamics/velocity_verlet.hpp"
#include "engine/engine.hpp"
#include "parallel/runtime.hpp"
#include "particles/totals.hpp"
#include "walls/primitive.hpp"

namespace {

using namespace scree;

constexpr double radius = 0.005;
constexpr double drop = 0.2;
constexpr double restitution = 0.8;

/// Notes the greatest height at which the ball is rising. Totals are over all ranks.
class Apex final : public Observer {
 public:
  double height = 0;

  [[nodiscard]] bool due(Step step) const override { return step % 20 == 0; }
  void observe(const Engine& simulation) override {
    const Particles& ball = simulation.particles();
    if (total(ball, {}, Attribute::vz) > 0) {
      height = std::max(height, total(ball, {}, Attribute::z) - radius);
    }
  }
};

void set_up(Engine& simulation) {
  for (int axis = 0; axis < 3; ++axis) simulation.edit_setup().box.set_faces(axis, "f");
  simulation.create_box({{-1, -1, -1}, {1, 1, 1}}, 1);
  simulation.set_timestep(2e-6);
  simulation.add_particle({.radius = radius, .density = 2500, .centre = {0, 0, drop + radius}});

  using enum Property::Shape;
  for (const Property& property :
       {Property{"youngsModulus", per_type, {1e8}}, Property{"poissonsRatio", per_type, {0.3}},
        Property{"coefficientRestitution", per_type_pair, {restitution}}}) {
    simulation.add_fix(property.name, "property", std::make_unique<PropertyDefinition>(property));
  }
  const WallSettings laws{.model = {.laws = {{"model", "hertz"}}}};
  simulation.add_fix("floor", "wall",
                     std::make_unique<PrimitiveWall>(
                         std::make_unique<PrimitiveSurface>(PrimitiveShape{.axis = 2}), 1, laws));
  simulation.add_fix(
      "weight", "gravity",
      make_gravity({.group = all_particles, .magnitude = 9.81, .direction = {0, 0, -1}}));
  simulation.add_fix(
      "move", "integrator",
      std::make_unique<VelocityVerlet>(all_particles, VelocityVerlet::Freedom::turns));
}

void bounce() {
  Log log;
  Engine simulation(log);
  set_up(simulation);
  Apex apex;
  simulation.run(200'000, {&apex});
  log.line(fmt::format("It rose to {:.4f} m; e^2 h is {:.4f} m", apex.height,
                       restitution * restitution * drop));
}

}  // namespace

int main() {
  const Runtime runtime;
  try {
    bounce();
  } catch (const std::exception& error) {
    Runtime::fail(error.what());
    return 1;
  }
}
