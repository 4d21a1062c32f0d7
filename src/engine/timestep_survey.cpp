#include "engine/timestep_survey.hpp"

#include "engine/bond_stability.hpp"
#include "engine/timestep_schedule.hpp"
#include "exec/loops.hpp"
#include "interactions/impact_timestep.hpp"
#include "interactions/liquid_film.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

using Scene = TimestepSurvey::Scene;

/// The sphere of a type that a force moves most easily, and whose impacts are thus the shortest.
struct Lightest {
  /// Zero if none of the type responds to its loads.
  double mobility = 0;
  double radius = 0;
  double inverse_mass = 0;

  void merge(const Lightest& other) {
    if (std::tie(other.mobility, other.radius, other.inverse_mass) >
        std::tie(mobility, radius, inverse_mass))
      *this = other;
  }
};

struct Extremes {
  Bounds velocities;
  double greatest_squared = 0;
  double smallest_radius = infinity;
  /// The greatest content of liquid, since a bridge's viscosity takes part in an impact.
  double wettest = 0;

  void include(const Vec3& velocity, double radius) {
    velocities.include(velocity);
    greatest_squared = std::max(greatest_squared, norm_squared(velocity));
    smallest_radius = std::min(smallest_radius, radius);
  }
  void merge(const Extremes& other) {
    velocities.merge(other.velocities);
    greatest_squared = std::max(greatest_squared, other.greatest_squared);
    smallest_radius = std::min(smallest_radius, other.smallest_radius);
    wettest = std::max(wettest, other.wettest);
  }
};

/// The particles of all ranks, and those that are still to be inserted.
struct SpeedCensus {
  /// By type, from zero.
  std::vector<Lightest> lightest;
  Extremes extremes;

  void add(int type, const Lightest& sphere, const Vec3& velocity) {
    if (std::ssize(lightest) < type) lightest.resize(type);
    lightest[type - 1].merge(sphere);
    extremes.include(velocity, sphere.radius);
  }
  void merge(const SpeedCensus& other) {
    lightest.resize(std::max(lightest.size(), other.lightest.size()));
    for (std::size_t k = 0; k < other.lightest.size(); ++k) lightest[k].merge(other.lightest[k]);
    extremes.merge(other.extremes);
  }
};

/// It counts the particles that are to be inserted up to that step.
SpeedCensus take_census(const Scene& scene, Step horizon) {
  const ParticleView p = scene.particles.view(Executor());
  const Mobility mobility = scene.plan.mobility();
  const double* liquid = scene.liquid != nullptr ? scene.liquid->contents(Executor()) : nullptr;
  auto census = reduce<SpeedCensus>(
      "survey speeds", ThreadPartitions(p.size), [&](SpeedCensus& own, Index i) {
        if (!p.in(i, all_particles)) return;
        if (liquid != nullptr) own.extremes.wettest = std::max(own.extremes.wettest, liquid[i]);
        own.add(p.type(i),
                {responds(mobility, p.motion_groups(i)) ? normal_mobility(p, i) : 0,
                 p.sphere[i].radius, std::abs(p.motion[i].signed_inverse_mass)},
                p.motion[i].velocity);
        if (!p.is_shaped(i)) return;
        // Turning moves its surface too.
        const double swing = norm(p.spin[i].omega) * (p.outer_radius(i) - p.inner_radius(i));
        const Vec3& velocity = p.motion[i].velocity;
        const Vec3 way = velocity == Vec3{} ? unit_along(0) : unit_or_zero(velocity);
        for (const double sign : {1, -1})
          own.extremes.include(velocity + sign * swing * way, p.inner_radius(i));
      });
  census.extremes = ranks::merged(census.extremes);
  const bool is_empty = census.extremes.velocities.empty();
  for (const Named<ParticleModifier>& modifier : scene.plan.modifiers) {
    if (!modifier.fix->will_add() || !(is_empty || modifier.fix->is_due(horizon))) continue;
    for (const NewParticle& planned : modifier.fix->planned()) {
      const double inverse_mass = 1 / (planned.density * sphere_volume(planned.radius));
      census.add(planned.type, {inverse_mass, planned.radius, inverse_mass}, planned.velocity);
    }
  }
  census.lightest.resize(scene.type_count);
  ranks::merge_each(std::span(census.lightest));
  return census;
}

double mobility_of(const Wall& wall, const WallSet& walls) {
  double mobility = 0;
  for (const Named<WallBody>& body : walls.bodies()) {
    if (&body.fix->wall() != &wall) continue;
    for (const MeshModule* module : body.fix->modules())
      mobility += module->mobility(wall.surface().extent());
  }
  return mobility;
}

/// The limits that follow from the motion of the particles.
class MotionLimits {
 public:
  /// The probes take `dt` as the scale of time.
  MotionLimits(const Scene& scene, double dt, Step horizon) : census_(take_census(scene, horizon)) {
    double mobility = 0;
    for (const Lightest& sphere : census_.lightest) mobility = std::max(mobility, sphere.mobility);
    for (const Named<BodyForce>& force : scene.plan.body_forces) {
      force([&](const BodyForce& own) {
        frequency_ = std::hypot(frequency_, own.frequency(mobility));
      });
      gravity_ += norm(force.fix->acceleration());
      damping_ += force.fix->damping();
    }
    if (census_.extremes.velocities.empty()) return;
    fastest_ = std::sqrt(census_.extremes.greatest_squared);
    const Evaluation evaluation{.dt = dt, .inertia_factor = scene.particles.inertia_factor()};
    if (scene.pair_model != nullptr) add_pairs(scene, evaluation);
    for (const Wall* wall : scene.plan.walls.walls()) add_wall(scene, *wall, evaluation);
  }

  /// Speeds may grow for the steps of length `dt` that come before the next survey.
  [[nodiscard]] double at(double dt, double tolerance,
                          const ContactStability::Findings& found) const {
    const double gain =
        std::max(gravity_, found.free_acceleration) * TimestepSchedule::most_steps * dt;
    const double jam = found.energy_of_jam();
    // In a jam, what the contacts hold is not about to be set free.
    const double rebound = jam > 0 ? 0 : found.rebound_speed;
    double longest = infinity;
    double fastest_approach = fastest_;
    for (const auto& [impact, approach] : impacts_) {
      longest = std::min(longest, impact.at(std::hypot(approach + gain, rebound), tolerance, jam));
      fastest_approach = std::max(fastest_approach, approach);
    }
    constexpr double longest_travel = 0.25;
    longest = std::min(
        longest, longest_travel * census_.extremes.smallest_radius / (fastest_approach + gain));
    constexpr double greatest_phase = 0.2;
    longest = std::min(longest, greatest_phase / frequency_);
    constexpr double most_drag = 0.2;
    for (const Lightest& sphere : census_.lightest) {
      if (sphere.mobility > 0)
        longest = std::min(longest, most_drag / (damping_ * sphere.mobility));
    }
    return longest;
  }

 private:
  void add_pairs(const Scene& scene, const Evaluation& evaluation) {
    const double approach = std::min(2 * fastest_, norm(census_.extremes.velocities.size()));
    ContactProbe probe(*scene.pair_model, evaluation);
    for (int first = 0; first < scene.type_count; ++first) {
      for (int second = first; second < scene.type_count; ++second) {
        const Lightest& a = census_.lightest[first];
        const Lightest& b = census_.lightest[second];
        if (a.radius == 0 || b.radius == 0 || a.mobility + b.mobility == 0) continue;
        const double free =
            (a.mobility > 0 ? a.inverse_mass : 0) + (b.mobility > 0 ? b.inverse_mass : 0);
        const ContactProbe::Sample sample{
            .radius = {a.radius, b.radius},
            .inverse_mass = {a.inverse_mass, b.inverse_mass},
            .mass = 1 / free,
            .material = material_row(first + 1, second + 1, scene.type_count),
            .liquid = {census_.extremes.wettest, census_.extremes.wettest}};
        impacts_.emplace_back(ImpactTimestep(probe, sample, a.mobility + b.mobility), approach);
      }
    }
  }

  void add_wall(const Scene& scene, const Wall& wall, Evaluation evaluation) {
    evaluation.at_wall = true;
    ContactProbe probe(wall.model(), evaluation);
    const double own_mobility = mobility_of(wall, scene.plan.walls);
    for (int type = 1; type <= scene.type_count; ++type) {
      const Lightest& sphere = census_.lightest[type - 1];
      if (sphere.radius == 0 || sphere.mobility + own_mobility == 0) continue;
      const ContactProbe::Sample sample{
          .radius = {sphere.radius, 0},
          .inverse_mass = {sphere.inverse_mass, 0},
          .mass = 1 / sphere.inverse_mass,
          .material = material_row(type, wall.type(), scene.type_count),
          .liquid = {census_.extremes.wettest,
                     wall.film != nullptr ? wall.film->wettest(sphere.radius) : 0}};
      impacts_.emplace_back(ImpactTimestep(probe, sample, sphere.mobility + own_mobility),
                            fastest_ + wall.surface().greatest_speed());
    }
  }

  SpeedCensus census_;
  double fastest_ = 0;
  double gravity_ = 0;
  double damping_ = 0;
  double frequency_ = 0;
  /// Each with its greatest speed of approach.
  std::vector<std::pair<ImpactTimestep, double>> impacts_;
};

double limit_of_modules(const Scene& scene) {
  double longest = infinity;
  for (const Named<WallBody>& body : scene.plan.walls.bodies()) {
    const auto measure = [&](const LoadRequest& request) {
      return body.fix->measure_load(request);
    };
    for (const MeshModule* module : body.fix->modules()) {
      longest = std::min(longest, module->longest_timestep(measure));
    }
  }
  return longest;
}

/// The limit depends a little on the step at which it is worked out. With an `earlier` one that is
/// near enough, it is worked out once.
template <class Limit>
double converged(double earlier, const Limit& limit_at) {
  constexpr double first_guess = 1e-6;
  constexpr int most_rounds = 40;
  double dt = earlier > 0 ? earlier : first_guess;
  for (int round = 0; round < most_rounds; ++round) {
    const double limit = limit_at(dt);
    if (limit == infinity) return earlier > 0 ? earlier : infinity;
    if (limit > dt / 2 && (earlier > 0 || limit < 1.1 * dt)) return limit;
    dt = std::sqrt(dt * limit);
  }
  return limit_at(dt);
}

}  // namespace

double TimestepSurvey::safe_timestep(const Scene& scene, const AutoTimestepSettings& settings,
                                     double earlier) {
  const double fixed = std::min(settings.longest, limit_of_modules(scene));
  const BondStability bonds =
      BondStability::of({scene.particles, scene.bonds, scene.plan.walls.walls(),
                         scene.plan.mobility(), scene.periods});
  // A bond breaks at a peak of its stress, so its fastest swings must be resolved, not only stable.
  constexpr double resolution = 1.5;
  return converged(earlier, [&](double dt) {
    const ContactStability::Findings found = stability_.survey(scene, dt);
    // The ratio grows with the step at least in proportion, and at most with its square.
    const double room = 1 / (found.ratio + bonds.ratio(resolution * dt));
    const double stable = dt * std::min(room, std::sqrt(room));
    return std::min({fixed, stable,
                     MotionLimits(scene, dt, scene.step + 2 * TimestepSchedule::most_steps)
                         .at(dt, settings.tolerance, found)});
  });
}

double TimestepSurvey::expected_timestep(const Scene& scene, const AutoTimestepSettings& settings) {
  return converged(0, [&](double dt) {
    return std::min(
        settings.longest,
        MotionLimits(scene, dt, std::numeric_limits<Step>::max()).at(dt, settings.tolerance, {}));
  });
}

}  // namespace scree
