#include "engine/device_stepper.hpp"

#include "device/excursion.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

using device::Excursion;
using device::Trouble;

/// Fewer steps do not repay the copies.
constexpr Step shortest_stretch = 16;
/// A leg lasts about a second on a GPU at most, since a request to stop waits for its end.
constexpr std::int64_t particle_steps_of_a_leg = 200'000'000;
constexpr std::int64_t longest_leg = 2048;

}  // namespace

/// One excursion. Unless it succeeds, it leaves all as it was.
class DeviceStepper::Attempt {
 public:
  explicit Attempt(const World& world)
      : world_(world), home_(home_of(world)), first_step_(world.clock.step) {
    for (const Named<Mesh>& mesh : world.plan.meshes) bookmarks_.push_back(mesh.fix->bookmark());
  }

  Trouble run(Excursion::Room room, const std::function<bool(Step)>& needs_host,
              const std::function<bool()>& wants_pause) {
    room.steps_of_a_leg = static_cast<int>(std::clamp(
        particle_steps_of_a_leg / world_.particles.size(), shortest_stretch, longest_leg));
    std::optional<Excursion> excursion;
    try {
      excursion.emplace(home_, room);
    } catch (const device::OutOfMemory&) {
      return Trouble::too_large;
    }
    Trouble trouble = Trouble::none;
    do {
      const std::optional<int> steps = plan_leg(room.steps_of_a_leg, needs_host);
      trouble = steps ? excursion->take_leg(*steps, wall_plans_, forces_) : Trouble::needs_host;
    } while (trouble == Trouble::none && !needs_host(world_.clock.step + 1) && !wants_pause());
    last_step_ = world_.clock.step;
    if (trouble == Trouble::none) {
      lost_ = excursion->come_home();
    } else {
      world_.clock.step = first_step_;
      for (const std::function<void()>& go_back : bookmarks_) go_back();
    }
    return trouble;
  }

  [[nodiscard]] std::int64_t lost() const { return lost_; }
  [[nodiscard]] Step last_step() const { return last_step_; }

 private:
  static Excursion::Home home_of(const World& world) {
    const StepPlan& plan = world.plan;
    const std::optional<PairForces>& pair_forces = world.contacts.pair_forces();
    Excursion::Home home{.particles = world.particles,
                         .box = world.setup.box,
                         .dt = world.clock.dt,
                         .pair_forces = pair_forces ? &*pair_forces : nullptr,
                         .pairs = world.pairs,
                         .exclusions = world.setup.exclusions,
                         .near_gap = world.setup.skin,
                         .smallest_radius = plan.has_automatic_servo ? world.smallest_radius() : 0};
    int forces = 0;
    for (const auto& load : plan.loads) {
      Wall* const* wall = std::get_if<Wall*>(&load);
      home.loads.push_back(
          {wall != nullptr, wall != nullptr ? static_cast<int>(home.walls.size()) : forces++});
      if (wall == nullptr) continue;
      const auto mesh = std::ranges::find(
          plan.meshes, *wall, [](const Named<Mesh>& named) { return &named.fix->wall(); });
      home.walls.push_back({*wall, mesh != plan.meshes.end() ? mesh->fix : nullptr});
    }
    for (const Named<VelocityVerlet>& integrator : plan.integrators) {
      home.integrators.push_back(integrator.fix->rule());
    }
    for (const Named<Constraint>& constraint : plan.constraints) {
      if (std::optional<Constraint::Held> held = constraint.fix->held()) {
        home.holds.push_back(std::move(*held));
      }
    }
    return home;
  }

  /// Moves the clock on, and notes all that follows from it alone. Returns the number of steps, or
  /// nothing after an error, which the host will then meet at its proper step.
  std::optional<int> plan_leg(int most_steps, const std::function<bool(Step)>& needs_host) {
    wall_plans_.clear();
    forces_.clear();
    int steps = 0;
    try {
      for (; steps < most_steps && !needs_host(world_.clock.step + 1); ++steps) plan_step();
    } catch (const Error&) {
      return std::nullopt;
    }
    return steps;
  }

  void plan_step() {
    ++world_.clock.step;
    for (const Named<Mesh>& mesh : world_.plan.meshes) {
      if (mesh.fix->servo() == nullptr) mesh.fix->advance(world_.clock.dt);
    }
    for (const auto& [wall, mesh] : home_.walls) {
      device::WallPlan& plan = wall_plans_.emplace_back();
      if (mesh == nullptr) continue;
      Servo* servo = mesh->servo();
      plan = {mesh->surface().body(), mesh->surface().belt_motion(),
              servo != nullptr && servo->state().running ? servo->present_target() : 0};
    }
    for (const Named<BodyForce>& force : world_.plan.body_forces) {
      force.fix->begin_step({.partitions = 1, .observed = false});
      if (const std::optional<PlainForce> plain = force.fix->plain()) forces_.push_back(*plain);
    }
  }

  const World& world_;
  Excursion::Home home_;
  Step first_step_;
  Step last_step_ = 0;
  std::int64_t lost_ = 0;
  std::vector<std::function<void()>> bookmarks_;
  std::vector<device::WallPlan> wall_plans_;
  std::vector<PlainForce> forces_;
};

DeviceStepper::DeviceStepper(World world) : world_(std::move(world)) {
  if (const std::string reason = obstacle(); !reason.empty()) retire(reason);
}

std::string DeviceStepper::obstacle() const {
  const StepPlan& plan = world_.plan;
  if (ranks::count() > 1) return "several ranks";
  if (world_.particles.has_clumps()) return "clumps";
  if (world_.contacts.is_wet()) return "liquid bridges";
  std::vector<std::string> ids;
  const auto note = [&](const auto& fixes, const auto& is_in_the_way) {
    for (const auto& named : fixes) {
      if (is_in_the_way(*named.fix)) ids.push_back(named.id);
    }
  };
  note(plan.movers, [](const Integrator&) { return true; });
  note(plan.heat, [](const HeatConduction&) { return true; });
  note(plan.modifiers,
       [](const ParticleModifier& modifier) { return modifier.watches_every_step(); });
  note(plan.constraints, [](const Constraint& constraint) { return !constraint.held(); });
  note(plan.body_forces,
       [](const BodyForce& force) { return force.reads_state() || !force.plain(); });
  note(plan.meshes, [](Mesh& mesh) {
    return mesh.reads_state() || mesh.wear() != nullptr || mesh.free_body() != nullptr;
  });
  return ids.empty() ? "" : "fix " + join(ids, ", fix ");
}

void DeviceStepper::retire(const std::string& reason) {
  usable_ = false;
  const std::string text =
      fmt::format("the host takes the steps, since the device loop does not handle {}", reason);
  world_.log.warn_once(text, text);
}

std::optional<std::int64_t> DeviceStepper::take_steps(const std::function<bool(Step)>& needs_host,
                                                      const std::function<bool()>& wants_pause) {
  const Step now = world_.clock.step;
  if (!usable_ || now < resting_until_ || world_.particles.count() == 0) return std::nullopt;
  for (Step ahead = 1; ahead <= shortest_stretch; ++ahead) {
    if (needs_host(now + ahead)) return std::nullopt;
  }
  while (usable_) {
    Attempt attempt(world_);
    switch (attempt.run({pairs_per_particle_, contacts_at_a_mesh_}, needs_host, wants_pause)) {
      case Trouble::none: return attempt.lost();
      case Trouble::needs_host: resting_until_ = attempt.last_step(); return std::nullopt;
      case Trouble::too_many_pairs:
        pairs_per_particle_ += pairs_per_particle_ / 2;
        if (pairs_per_particle_ * world_.particles.size() > std::numeric_limits<Index>::max()) {
          retire("so many pairs");
        }
        break;
      case Trouble::too_many_wall_contacts:
        contacts_at_a_mesh_ *= 2;
        if (contacts_at_a_mesh_ > device::WallData::most_contacts) {
          retire(fmt::format("more than {} contacts of a particle with one mesh",
                             device::WallData::most_contacts));
        }
        break;
      case Trouble::too_large: retire("a system that is too large for its memory"); break;
      case Trouble::too_many_touches:
        retire(fmt::format("more than {} triangles within a particle",
                           device::WallData::most_touches));
        break;
    }
  }
  return std::nullopt;
}

}  // namespace scree
