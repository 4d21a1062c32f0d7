#include "insert/inserter.hpp"

#include "insert/placement.hpp"
#include "measure/totals.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// The particles, and their periodic images, that reach into `bounds`.
std::vector<Ball> obstacles(const Particles& particles, const Box& box, const Bounds& bounds) {
  std::vector<Vec3> shifts{Vec3{}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic(axis)) continue;
    const Vec3 period = box.bounds.size()[axis] * unit_along(axis);
    for (const Vec3& shift : std::vector(shifts)) {
      shifts.insert(shifts.end(), {shift - period, shift + period});
    }
  }
  std::vector<Ball> balls;
  for (Index i = 0; i < particles.size(); ++i) {
    if (!particles.in(i, all_particles)) continue;
    const auto& [centre, radius] = particles.sphere[i];
    for (const Vec3& shift : shifts) {
      if (bounds.grown(radius).contains(centre + shift)) balls.push_back({centre + shift, radius});
    }
  }
  return balls;
}

}  // namespace

Edit Inserter::begin_run(const Scene& scene) {
  settings_.every.refresh();
  if (const std::optional<double>& start = settings_.first_time; start && events_ == 0) {
    next_step_ = scene.clock.step + steps_in(*start - scene.clock.time(), scene.clock.dt);
  }
  return Edit::none;
}

Edit Inserter::edit(const Scene& scene) {
  if (scene.clock.step < next_step_ || (interval() == 0 && events_ > 0)) return Edit::none;
  next_step_ = scene.clock.step + interval();
  ++events_;
  const Demand wanted = demand(scene);
  const std::int64_t count =
      Random(settings_.seed, Random::Use::count, events_).round(wanted.particles);
  if (count <= 0) return Edit::none;
  if (count / ranks::count() > std::numeric_limits<Index>::max() / 2) {
    throw Error("this would insert {} particles, more than the ranks can hold", count);
  }
  return insert(scene, count, wanted.effort) > 0 ? Edit::change : Edit::none;
}

std::int64_t Inserter::insert(const Scene& scene, std::int64_t count, double effort) {
  const std::vector<Mixture::Kind>& kinds = settings_.mixture.kinds();
  const std::vector<std::int64_t> counts = settings_.mixture.split(
      count, settings_.exact_split, Random(settings_.seed, Random::Use::sizes, events_));
  const Bounds box = scene.bounds();
  const Bounds room = bounds().clipped(box);
  if (room.empty()) throw Error("the volume to insert into lies outside the box");
  const double largest = kinds.front().particle.radius;
  const double tries = effort * static_cast<double>(count) * static_cast<double>(settings_.tries);
  Placement placement({room, largest, settings_.avoid_overlap, tries},
                      settings_.avoid_overlap
                          ? obstacles(scene.particles, scene.box, room.grown(largest))
                          : std::vector<Ball>());

  std::int64_t asked = 0;
  std::int64_t placed = 0;
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    NewParticle particle = kinds[k].particle;
    particle.groups |= settings_.groups;
    const Bounds allowed = room.clipped(box.grown(settings_.avoid_overlap ? -particle.radius : 0));
    const auto try_place = [&](std::int64_t candidate, std::int64_t round) {
      Random random(settings_.seed, Random::Use::position, events_, asked + candidate, round);
      const std::optional<Vec3> place = propose(random, particle.radius, allowed);
      return place && allowed.contains(*place) ? place : std::nullopt;
    };
    const std::vector<Vec3> centres = placement.place(counts[k], particle.radius, try_place);
    const ranks::Tally added = ranks::tally(std::ssize(centres));
    particle.id = scene.particles.last_id() + added.before;
    for (const Vec3& centre : centres) {
      ++particle.id;
      particle.centre = centre;
      launch(scene, scene.particles.add(particle));
    }
    scene.particles.use_ids_to(scene.particles.last_id() + added.total);
    inserted_mass_ += static_cast<double>(added.total) * particle.mass();
    placed += added.total;
    asked += counts[k];
  }
  inserted_ += placed;

  scene.log.line(fmt::format("INFO: fix {} inserted {} particles at step {}; {} (mass {:g}) so far",
                             settings_.id, placed, scene.clock.step, inserted_, inserted_mass_));
  if (placed < asked) {
    scene.log.warn(fmt::format("fix {} found room for only {} of {} particles at step {}",
                               settings_.id, placed, asked, scene.clock.step));
  }
  return placed;
}

Inserter::Demand Inserter::demand_at(const InsertionRate& rate, double dt) const {
  return {std::min(rate.particles_per_time * static_cast<double>(interval()) * dt,
                   rate.total_particles - static_cast<double>(inserted_))};
}

Inserter::Demand Inserter::shortfall(const Scene& scene, const Region& region,
                                     const PackTarget& target) const {
  const Selection inside{.region = region};
  double wanted = target.amount;
  double present = 0;
  double each = 1;
  switch (target.measure) {
    case PackTarget::Measure::added: break;
    case PackTarget::Measure::count:
      present = static_cast<double>(count(scene.particles, inside));
      break;
    case PackTarget::Measure::mass:
      present = total_mass(scene.particles, inside);
      each = settings_.mixture.mean_mass();
      break;
    case PackTarget::Measure::volume_fraction:
      wanted *= region.volume(scene.bounds());
      present = solid_volume(scene.particles, inside);
      each = settings_.mixture.mean_volume();
      break;
  }
  if (present >= wanted) return {0};
  // The last few particles get as many tries as the whole target would.
  return {(wanted - present) / each, wanted / (wanted - present)};
}

void Inserter::stretch_wait(Step now, double factor) {
  if (events_ > 0) next_step_ = now + std::llround(factor * static_cast<double>(next_step_ - now));
}

Vec3 Inserter::launch_velocity(ParticleId id) const {
  Random random(settings_.seed, Random::Use::velocity, 0, id);
  Vec3 velocity = settings_.velocity;
  for (int k = 0; k < 3; ++k) {
    const double deviate = settings_.normal_spread ? random.gaussian() : random.uniform(-1, 1);
    velocity[k] += settings_.velocity_spread[k] * deviate;
  }
  return velocity;
}

void Inserter::launch(const Scene& scene, Index i) {
  scene.particles.motion[i].velocity = launch_velocity(scene.particles.id[i]);
  scene.particles.spin[i].omega = settings_.omega;
}

void Inserter::save(State& state) const {
  state.put_integer("next_step", next_step_);
  state.put_integer("events", events_);
  state.put_integer("inserted", inserted_);
  state.put("inserted_mass", inserted_mass_);
}

void Inserter::load(const State& state) {
  next_step_ = state.integer("next_step");
  events_ = state.integer("events");
  inserted_ = state.integer("inserted");
  inserted_mass_ = state.get("inserted_mass");
}

}  // namespace scree
