#include "population/inserter.hpp"

#include <numeric>

#include "math/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/capacity.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"
#include "population/creation.hpp"
#include "population/fingerprint.hpp"
#include "population/template_bonds.hpp"

namespace scree {
namespace {

void check_meets_box(const Bounds& volume, const Bounds& box) {
  if (volume.clipped(box).empty()) throw Error("the insertion volume lies outside the box");
}

constexpr const char* schedule_table = "stated_start_stated_interval_steps";

double volume_in_box(const Region& region, const ParticleModifier::EditContext& context,
                     int samples) {
  const Bounds bounds = context.bounds();
  if (!context.cell.tilt.any()) return region.volume(bounds, samples);
  const Region box = Region::prism({bounds, context.cell.tilt});
  return Region::intersection_of({region, box}).volume(box.bounds(), samples);
}

void check_properties(const InsertionSettings& settings, const Particles& particles) {
  for (const auto& [name, value] : settings.properties) {
    if (particles.find_extra_field(name) == nullptr) {
      throw Error("the particles have no property '{}'", name);
    }
  }
  for (const std::string& name : settings.random_directions) {
    if (fields_named(particles, name).size() != 3) {
      throw Error("the particles have no property '{}' with three values", name);
    }
  }
}

void turn_at_random(Particles& particles, Index i, const std::string& property, Random& random) {
  const std::vector<std::string> fields = fields_named(particles, property);
  Vec3 vector{};
  for (int k = 0; k < 3; ++k) vector[k] = (*particles.find_extra_field(fields[k]))[i];
  const Vec3 direction = unit_or_zero({random.gaussian(), random.gaussian(), random.gaussian()});
  for (int k = 0; k < 3; ++k) write_field(particles, i, fields[k], norm(vector) * direction[k]);
}

}  // namespace

Edit Inserter::begin_run(const EditContext& context) {
  if (context.cell.dimension == 2)
    throw Error("insertion needs three dimensions; use create_atoms");
  for (const ParticleKind& kind : settings_.mixture.kinds()) allow_for(kind, context.particles);
  check_properties(settings_, context.particles);
  if (const std::optional<double>& start = settings_.first_time;
      start && (events_ == 0 || repeats_)) {
    if (!context.clock.varies) {
      next_step_ = context.clock.step + steps_in(*start - context.clock.time(), context.clock.dt);
    } else {
      wait_until(*start, context.clock);
    }
  }
  if (!context.clock.varies) lateness_ = 0;
  return Edit::none;
}

void Inserter::wait_for(double time, const Clock& clock) {
  const Step steps = std::max<Step>(1, steps_to_cover(time, clock.dt));
  next_step_ = clock.step + steps;
  lateness_ = std::min(static_cast<double>(steps) * clock.dt - time, clock.dt);
}

/// It counts from the clock's epoch, so that it gives the same bits at any step.
void Inserter::wait_until(double time, const Clock& clock) {
  next_step_ = clock.epoch_step + steps_to_cover(time - clock.epoch_time, clock.dt);
  lateness_ = std::min(clock.time_at(next_step_) - time, clock.dt);
}

void Inserter::follow_timestep(const EditContext& context, double earlier_dt) {
  if (events_ == 0 || repeats_) {
    if (settings_.first_time) wait_until(*settings_.first_time, context.clock);
    return;
  }
  if (!has_a_rate() && !settings_.every.goes_by_time()) return;
  wait_for(static_cast<double>(next_step_ - context.clock.step) * earlier_dt - lateness_,
           context.clock);
}

Edit Inserter::edit(const EditContext& context) {
  repeats_ = false;
  if (context.clock.varies && (has_a_rate() || settings_.every.goes_by_time())) {
    wait_for(period(context.clock.dt) - lateness_, context.clock);
  } else {
    next_step_ = context.clock.step + interval();
  }
  ++events_;
  begin_event(context);
  const Demand wanted = demand(context);
  require_room_for(wanted.particles);
  const std::int64_t count =
      Random(settings_.seed, Random::Use::count, events_).round(wanted.particles);
  if (count <= 0) return Edit::none;

  return insert(context, count, wanted.effort) > 0 ? Edit::change : Edit::none;
}

bool Inserter::may_take_long(const EditContext& context) const {
  // About a second's work.
  constexpr double many_tests = 2e6;
  const Demand wanted = demand(context);
  if (settings_.dense) return wanted.particles > 0;
  const double tries = wanted.particles * wanted.effort * static_cast<double>(settings_.tries);
  return tries * settings_.mixture.mean_spheres() > many_tests;
}

void Inserter::write_output(Log& log) {
  if (!unwritten_news_.empty()) log.line(std::exchange(unwritten_news_, {}));
  if (!unwritten_warning_.empty()) log.warn(std::exchange(unwritten_warning_, {}));
}

double Inserter::dry_run(const EditContext& context, Step last_step) {
  if (!is_due(last_step) || !will_add()) return 0;
  const bool may_move = context.cell.can_change() || (region() != nullptr && region()->change());
  if (!may_move) check_meets_box(bounds(), context.cell.hull(context.bounds()));
  const Step first = std::max(next_step_, context.clock.step);
  const Step events = interval() > 0 ? (last_step - first) / interval() + 1 : 1;
  begin_event(context);
  const double each = demand(context).particles;
  const double bodies =
      std::min(each * static_cast<double>(events), most_in_all(each) - dry_run_done_);
  next_step_ = first + events * interval();
  events_ += events;
  repeats_ = false;
  dry_run_done_ += bodies;
  return bodies * settings_.mixture.mean_spheres();
}

std::vector<NewParticle> Inserter::planned() const {
  std::vector<NewParticle> particles;
  for (const ParticleKind& kind : settings_.mixture.kinds()) {
    const double least_density = kind.densities ? kind.densities->least() : 0;
    for (NewParticle particle : kind.smallest_spheres()) {
      if (least_density > 0) particle.density = least_density;
      particle.groups |= settings_.groups | all_particles | (kind.body ? in_a_body : 0);
      const Vec3 spread = (settings_.normal_spread ? 3 : 1) * settings_.velocity_spread;
      particle.velocity = settings_.velocity + spread;
      particles.push_back(particle);
      particle.velocity = settings_.velocity - spread;
      if (spread != Vec3{}) particles.push_back(particle);
    }
  }
  return particles;
}

bool Inserter::adds_clumps() const {
  return std::ranges::any_of(settings_.mixture.kinds(), [](const ParticleKind& kind) {
    return kind.body && !kind.has_shapes();
  });
}

std::vector<std::int64_t> Inserter::bond_types() const {
  std::vector<std::int64_t> types;
  for (const ParticleKind& kind : settings_.mixture.kinds()) {
    if (kind.bonds) types.push_back(kind.bond_type);
  }
  return types;
}

Index Inserter::add_sphere(const EditContext& context, const ParticleKind& kind,
                           const Placement& placement, ParticleId first_id, std::size_t number) {
  NewParticle particle = kind.particle;
  particle.id = first_id;
  particle.groups |= settings_.groups;
  if (kind.densities) {
    Random random(settings_.seed, Random::Use::radius, 0, first_id, events_);
    particle.density =
        kind.densities->draw(random, kind.densities->least(), kind.densities->greatest());
  }
  const Index i = add_sphere_of(kind, placement, particle, number, context.particles);
  for (const auto& [name, value] : settings_.properties) {
    write_field(context.particles, i, name, value);
  }
  // No try at a place has this number.
  Random random(settings_.seed, Random::Use::orientation, events_, first_id, -1);
  for (const std::string& name : settings_.random_directions) {
    turn_at_random(context.particles, i, name, random);
  }
  launch(context, i, kind.bonds ? context.particles.sphere[i].centre - placement.centre : Vec3{});
  if (context.cell.flow == Flow::carried && context.particles.in(i, context.cell.carried)) {
    context.particles.motion[i].velocity += context.cell.velocity_at(placement.centre);
  }
  context.cell.wrap(context.particles.sphere[i].centre, context.particles.image[i]);
  return i;
}

std::int64_t Inserter::add(const EditContext& context, const ParticleKind& kind,
                           const std::vector<Placement>& placements) {
  const std::int64_t each = kind.sphere_count();
  const ranks::Tally added = ranks::tally(std::ssize(placements));
  ParticleId next = context.particles.last_id() + each * added.before + 1;
  const auto bonded = BondedTarget::for_kind(kind, context.particles, context.bonds);
  ExactSum mass;
  for (const Placement& placement : placements) {
    for (std::int64_t number = 0; number < each; ++number) {
      const Index i = add_sphere(context, kind, placement, next, number);
      mass.add(context.particles.mass[i]);
    }
    add_bonds_of(kind, context.particles.size() - static_cast<Index>(each), context.particles,
                 bonded);
    next += each;
  }
  context.particles.use_ids_to(context.particles.last_id() + each * added.total);
  inserted_mass_ += ranks::merged(mass).value();
  return added.total;
}

std::int64_t Inserter::insert(const EditContext& context, std::int64_t count, double effort) {
  const std::vector<std::int64_t> counts = settings_.mixture.split(
      count, settings_.exact_split, Random(settings_.seed, Random::Use::sizes, events_));
  check_meets_box(bounds(), context.cell.hull(context.bounds()));
  const Placements placements = find_placements({settings_, *this, context, events_}, counts,
                                                effort * static_cast<double>(count));
  std::int64_t placed = 0;
  for (std::size_t k = 0; k < placements.size(); ++k) {
    placed += add(context, settings_.mixture.kinds()[k], placements[k]);
  }
  inserted_ += placed;
  unwritten_news_ =
      fmt::format("INFO: fix {} inserted {} particles at step {}; {} (mass {:g}) in total",
                  settings_.id, placed, context.clock.step, inserted_, inserted_mass_);

  const std::int64_t asked = std::reduce(counts.begin(), counts.end());
  if (placed == asked) return placed;
  unwritten_warning_ = fmt::format("fix {} found room for only {} of {} particles at step {}",
                                   settings_.id, placed, asked, context.clock.step);
  if (region() != nullptr) {
    unwritten_warning_ += fmt::format("; the region has reached a volume fraction of {:.3f}",
                                      solid_volume(context.particles, {.region = *region()}) /
                                          volume_in_box(*region(), context, 20'000));
  }
  return placed;
}

double Inserter::left_of(const InsertionRate& rate) const {
  return rate.total_particles - static_cast<double>(inserted_) -
         (rate.total_is_a_mass ? count_correction_ : 0);
}

Inserter::Demand Inserter::demand_at(const InsertionRate& rate, double dt) const {
  const double due = settings_.every.goes_by_time()
                         ? rate.particles_per_time * period(dt)
                         : rate.particles_per_time * static_cast<double>(interval()) * dt;
  return {std::min(due, left_of(rate))};
}

Inserter::Demand Inserter::shortfall(const EditContext& context, const Region& region,
                                     const PackTarget& target) const {
  const Selection inside{.region = region};
  double wanted = target.amount;
  double present = 0;
  double each = 1;
  switch (target.measure) {
    case PackTarget::Measure::added: break;
    case PackTarget::Measure::count: present = count_bodies(context.particles, inside); break;
    case PackTarget::Measure::mass:
      present = total_mass(context.particles, inside);
      each = settings_.mixture.mean_mass();
      break;
    case PackTarget::Measure::volume_fraction:
      wanted *= volume_in_box(region, context, 200'000);
      present = solid_volume(context.particles, inside);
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

Vec3 Inserter::launch_velocity(const Particles& particles, Index i) const {
  // The spheres of a bonded cluster are a molecule, and start together.
  const ParticleId id =
      particles.molecule(i) > 0 ? std::llround(particles.molecule(i)) : particles.body_id(i);
  // An ID alone may come again, once IDs have been compressed.
  Random random(settings_.seed, Random::Use::velocity, events_, id);
  Vec3 velocity = settings_.velocity;
  for (int k = 0; k < 3; ++k) {
    const double deviate = settings_.normal_spread ? random.gaussian() : random.uniform(-1, 1);
    velocity[k] += settings_.velocity_spread[k] * deviate;
  }
  return velocity;
}

void Inserter::launch(const EditContext& context, Index i, const Vec3& arm) {
  context.particles.set_body_motion(i, launch_velocity(context.particles, i), settings_.omega);
  if (arm != Vec3{}) context.particles.motion[i].velocity += cross(settings_.omega, arm);
}

void Inserter::save(State& state) const {
  state.put_integer("next_step", next_step_);
  if (lateness_ != 0) state.put("lateness", lateness_);
  state.put_integer("events", events_);
  if (repeats_) state.put_integer("repeats", 1);
  state.put_integer("inserted", inserted_);
  state.put("inserted_mass", inserted_mass_);
  state.put("count_correction", count_correction_);
  state.put("mean_mass", settings_.mixture.mean_mass());
  state.put_rows(schedule_table, schedule());
}

void Inserter::load(const State& state) {
  next_step_ = state.integer("next_step");
  lateness_ = state.tables.contains("lateness") ? state.get("lateness") : 0;
  events_ = state.integer("events");
  repeats_ = state.tables.contains("repeats");
  inserted_ = state.integer("inserted");
  inserted_mass_ = state.get("inserted_mass");
  count_correction_ = state.get("count_correction");
}

std::string Inserter::inherit(const Restart& restart) {
  const State& state = restart.state;
  Inserter::load(state);
  shift_steps(restart.shift);
  const double mean_mass = settings_.mixture.mean_mass();
  if (differs(state, "mean_mass", {mean_mass})) {
    count_correction_ = std::round(inserted_mass_ / mean_mass) - static_cast<double>(inserted_);
  }
  if (!state.tables.contains(schedule_table)) return {};
  const std::vector<double> saved = state.rows<double>(schedule_table, 3);
  const bool has_new_start =
      saved[0] != settings_.stated_start && (settings_.stated_start >= 0 || events_ == 0);
  if (has_new_start) {
    start_again();
    return "its insertion schedule";
  }
  if (saved[1] != settings_.stated_interval && events_ > 0 && settings_.every.steps() > 0) {
    next_step_ += settings_.every.steps() - steps_in(saved[2], 1);
  }
  return {};
}

}  // namespace scree
