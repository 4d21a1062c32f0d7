#include "insert/inserter.hpp"

#include <numeric>

#include "insert/dense_packing.hpp"
#include "insert/placement.hpp"
#include "measure/totals.hpp"
#include "parallel/capacity.hpp"
#include "parallel/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// The particles, and their periodic images, that reach into `bounds`.
std::vector<Ball> obstacles(const Particles& particles, const Box& box, const Bounds& bounds) {
  std::vector<Ball> balls;
  for (Index i = 0; i < particles.size(); ++i) {
    if (!particles.in(i, all_particles)) continue;
    const Sphere& sphere = particles.sphere[i];
    box.for_each_image(sphere.centre, bounds.grown(sphere.radius),
                       [&](const Vec3& image) { balls.push_back({image, sphere.radius}); });
  }
  return balls;
}

void check_meets_box(const Bounds& volume, const Bounds& box) {
  if (volume.clipped(box).empty()) throw Error("the volume to insert into lies outside the box");
}

Rotation any_rotation(Random random) {
  const double w = random.gaussian();
  const Vec3 v{random.gaussian(), random.gaussian(), random.gaussian()};
  return Rotation{w, v}.after({});
}

}  // namespace

Edit Inserter::begin_run(const Scene& scene) {
  if (scene.box.dimension == 2) throw Error("insertion needs three dimensions; use create_atoms");
  if (adds_clumps()) scene.particles.allow_clumps();
  for (const auto& [name, value] : settings_.properties) {
    if (scene.particles.find_extra_field(name) == nullptr) {
      throw Error("the particles have no property '{}'", name);
    }
  }
  settings_.every.refresh();
  if (const std::optional<double>& start = settings_.first_time; start && events_ == 0) {
    next_step_ = scene.clock.step + steps_in(*start - scene.clock.time(), scene.clock.dt);
  }
  return Edit::none;
}

Edit Inserter::edit(const Scene& scene) {
  repeats_ = false;
  next_step_ = scene.clock.step + interval();
  ++events_;
  const Demand wanted = demand(scene);
  require_room_for(wanted.particles);
  const std::int64_t count =
      Random(settings_.seed, Random::Use::count, events_).round(wanted.particles);
  if (count <= 0) return Edit::none;

  return insert(scene, count, wanted.effort) > 0 ? Edit::change : Edit::none;
}

double Inserter::rehearse(const Scene& scene, Step last_step) {
  double spheres = 0;
  for (const ParticleKind& kind : settings_.mixture.kinds()) {
    spheres += kind.weight * (kind.cluster ? static_cast<double>(kind.cluster->balls.size()) : 1);
  }
  if (!is_due(last_step) || !will_add()) return 0;
  if (!scene.box.can_change()) check_meets_box(bounds(), scene.bounds());
  const Step first = std::max(next_step_, scene.clock.step);
  const Step events = interval() > 0 ? (last_step - first) / interval() + 1 : 1;
  const double each = demand(scene).particles;
  const double bodies =
      std::min(each * static_cast<double>(events), most_in_all(each) - rehearsed_);
  next_step_ = first + events * interval();
  events_ += events;
  repeats_ = false;
  rehearsed_ += bodies;
  return bodies * spheres;
}

std::vector<NewParticle> Inserter::planned() const {
  std::vector<NewParticle> particles;
  for (const ParticleKind& kind : settings_.mixture.kinds()) {
    NewParticle& particle = particles.emplace_back(kind.particle);
    particle.radius = kind.smallest_radius();
    particle.velocity = settings_.velocity;
    particle.groups |= settings_.groups | all_particles | (kind.body ? in_a_clump : 0);
  }
  return particles;
}

bool Inserter::adds_clumps() const {
  return std::ranges::any_of(settings_.mixture.kinds(),
                             [](const ParticleKind& kind) { return kind.body.has_value(); });
}

double Inserter::radius_of(const ParticleKind& kind, std::int64_t candidate) const {
  if (!kind.radii) return kind.particle.radius;
  Random random(settings_.seed, Random::Use::radius, events_, candidate);
  return kind.radii->draw(random, kind.least_radius, kind.particle.radius);
}

Inserter::Berths Inserter::place_one_by_one(const Scene& scene,
                                            const std::vector<std::int64_t>& counts,
                                            double tries) const {
  const std::vector<ParticleKind>& kinds = settings_.mixture.kinds();
  const Bounds box = scene.bounds();
  const Bounds room = bounds().clipped(box);
  const double largest = kinds.front().particle.radius;
  Placement placement({room, largest, settings_.avoid_overlap, tries},
                      settings_.avoid_overlap
                          ? obstacles(scene.particles, scene.box, room.grown(largest))
                          : std::vector<Ball>());
  Berths berths;
  std::int64_t earlier = 0;
  for (std::size_t k = 0; k < kinds.size(); earlier += counts[k++]) {
    const ParticleKind& kind = kinds[k];
    const auto try_place = [&](std::int64_t candidate, std::int64_t round) -> std::optional<Berth> {
      const double radius = radius_of(kind, earlier + candidate);
      const Bounds allowed =
          room.clipped(box.grown(settings_.avoid_overlap || kind.cluster ? -radius : 0));
      Random random(settings_.seed, Random::Use::position, events_, earlier + candidate, round);
      const std::optional<Vec3> place = propose(random, radius, allowed);
      if (!place || !allowed.contains(*place)) return std::nullopt;
      if (!kind.cluster) return Berth{*place, radius};
      if (settings_.orientation) return Berth{*place, radius, *settings_.orientation};
      return Berth{*place, radius,
                   any_rotation(Random(settings_.seed, Random::Use::orientation, events_,
                                       earlier + candidate, round))};
    };
    berths.push_back(placement.place(counts[k], kind.particle.radius,
                                     kind.cluster ? kind.cluster->balls : std::span<const Ball>(),
                                     try_place));
  }
  return berths;
}

/// Every rank packs the whole event, and keeps an even part.
Inserter::Berths Inserter::pack_densely(const Scene& scene,
                                        const std::vector<std::int64_t>& counts) const {
  const std::vector<ParticleKind>& kinds = settings_.mixture.kinds();
  PackingRoom room{*region(), settings_.all_in, scene.bounds()};
  room.obstacles = ranks::pool(obstacles(
      scene.particles, scene.box, bounds().clipped(room.box).grown(kinds[0].particle.radius)));
  std::ranges::sort(room.obstacles, {}, [](const Ball& b) {
    return std::tie(b.centre.x, b.centre.y, b.centre.z, b.radius);
  });

  std::vector<Ball> balls;
  std::vector<std::size_t> kind_of;
  Random random(settings_.seed, Random::Use::position, events_);
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    for (std::int64_t n = 0; n < counts[k]; ++n) {
      const double radius = radius_of(kinds[k], std::ssize(balls));
      const std::optional<Vec3> place = propose(random, radius, room.box.grown(-radius));
      if (!place) continue;
      balls.push_back({*place, radius});
      kind_of.push_back(k);
    }
  }
  spread_out(balls, room, random);

  Berths berths(kinds.size());
  for (auto n = ranks::start_of_part(std::ssize(balls), ranks::own());
       n < ranks::start_of_part(std::ssize(balls), ranks::own() + 1); ++n) {
    if (balls[n].radius > 0) berths[kind_of[n]].push_back({balls[n].centre, balls[n].radius});
  }
  return berths;
}

Index Inserter::add_sphere(const Scene& scene, const ParticleKind& kind, const Berth& berth,
                           ParticleId first_id, std::size_t number) {
  const Ball ball = kind.cluster ? kind.cluster->balls[number] : Ball{{}, berth.radius};
  const Vec3 arm = berth.orientation(ball.centre);
  NewParticle particle = kind.particle;
  particle.id = first_id + static_cast<ParticleId>(number);
  particle.groups |= settings_.groups;
  particle.centre = berth.centre + arm;
  particle.radius = ball.radius;
  if (kind.densities) {
    Random random(settings_.seed, Random::Use::radius, 0, first_id);
    particle.density =
        kind.densities->draw(random, kind.densities->least(), kind.densities->greatest());
  }
  const Index i = scene.particles.add(particle);
  if (kind.body) {
    scene.particles.join_clump(i,
                               {static_cast<double>(first_id), ball.centre, arm, berth.centre,
                                berth.orientation, *kind.body},
                               kind.cluster->shares[number]);
  }
  for (const auto& [name, value] : settings_.properties) {
    write_field(scene.particles, i, name, value);
  }
  launch(scene, i);
  return i;
}

std::int64_t Inserter::add(const Scene& scene, const ParticleKind& kind,
                           const std::vector<Berth>& berths) {
  const std::int64_t each = kind.cluster ? std::ssize(kind.cluster->balls) : 1;
  const ranks::Tally added = ranks::tally(std::ssize(berths));
  ParticleId next = scene.particles.last_id() + each * added.before + 1;
  ExactSum mass;
  for (const Berth& berth : berths) {
    for (std::int64_t number = 0; number < each; ++number) {
      const Index i = add_sphere(scene, kind, berth, next, number);
      mass.add(scene.particles.mass[i]);
    }
    next += each;
  }
  scene.particles.use_ids_to(scene.particles.last_id() + each * added.total);
  inserted_mass_ += ranks::merged(mass).value();
  return added.total;
}

std::int64_t Inserter::insert(const Scene& scene, std::int64_t count, double effort) {
  const std::vector<std::int64_t> counts = settings_.mixture.split(
      count, settings_.exact_split, Random(settings_.seed, Random::Use::sizes, events_));
  check_meets_box(bounds(), scene.bounds());
  const Berths berths = settings_.dense
                            ? pack_densely(scene, counts)
                            : place_one_by_one(scene, counts,
                                               effort * static_cast<double>(count) *
                                                   static_cast<double>(settings_.tries));
  std::int64_t placed = 0;
  for (std::size_t k = 0; k < berths.size(); ++k) {
    placed += add(scene, settings_.mixture.kinds()[k], berths[k]);
  }
  inserted_ += placed;
  scene.log.line(fmt::format("INFO: fix {} inserted {} particles at step {}; {} (mass {:g}) so far",
                             settings_.id, placed, scene.clock.step, inserted_, inserted_mass_));

  const std::int64_t asked = std::reduce(counts.begin(), counts.end());
  if (placed == asked) return placed;
  std::string text = fmt::format("fix {} found room for only {} of {} particles at step {}",
                                 settings_.id, placed, asked, scene.clock.step);
  if (region() != nullptr) {
    text += fmt::format("; the region has reached a volume fraction of {:.3f}",
                        solid_volume(scene.particles, {.region = *region()}) /
                            region()->volume(scene.bounds(), 20'000));
  }
  scene.log.warn(text);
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
    case PackTarget::Measure::count: present = count_bodies(scene.particles, inside); break;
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
  scene.particles.set_body_motion(i, launch_velocity(scene.particles.body_id(i)), settings_.omega);
}

void Inserter::save(State& state) const {
  state.put_integer("next_step", next_step_);
  state.put_integer("events", events_);
  if (repeats_) state.put_integer("repeats", 1);
  state.put_integer("inserted", inserted_);
  state.put("inserted_mass", inserted_mass_);
}

void Inserter::load(const State& state) {
  next_step_ = state.integer("next_step");
  events_ = state.integer("events");
  repeats_ = state.tables.contains("repeats");
  inserted_ = state.integer("inserted");
  inserted_mass_ = state.get("inserted_mass");
}

}  // namespace scree
