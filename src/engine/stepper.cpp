#include "engine/stepper.hpp"

#include "base/stopwatch.hpp"
#include "dynamics/clump_integrator.hpp"
#include "engine/crushing.hpp"
#include "parallel/ranks.hpp"
#include "particles/soundness.hpp"
#include "particles/totals.hpp"

namespace scree {

namespace {

Groups free_to_leap(const Setup& setup, const StepPlan& plan) {
  Groups groups = setup.pair_model || !plan.walls.empty() ? 0 : all_particles;
  for (const Named<Integrator>& mover : plan.movers) groups |= mover.fix->carried();
  return groups;
}

}  // namespace

bool Stepper::step(bool observed, bool wants_pause, const std::function<void()>& allow_pause) {
  ++world_.clock.step;
  world_.lists_are_valid = false;
  tell_movers(&Integrator::move);
  const News news = move_particles(wants_pause);
  const double slippage = neighbours_.slippage(world_.setup.box);
  const double closing = std::max(2 * std::sqrt(news.furthest_squared) + slippage,
                                  2 * (move_meshes(world_.clock.dt) + slippage));
  const bool lists_have_expired = neighbours_.have_expired(closing);
  // A leap of a radius always ends the lists, so no other step needs the look.
  if (lists_have_expired || news.is_wild) guard_.check_and_follow();
  if (news.centres_have_passed) {
    check_no_centre_has_passed(world_.contacts->passing(), world_.clock.step - 1);
  }
  const bool edited = edit_particles(allow_pause) == Edit::change;
  if (edited) guard_.accept_speeds();
  tell_movers(&Integrator::prepare_contacts);
  if (edited || lists_have_expired) {
    rebuild();
  } else {
    neighbours_.update_ghosts(particles_);
  }
  const Finish finish =
      plan_finish(observed || news.wants_pause || inserts_at(world_.clock.step + 1));
  add_forces_and_kick(finish);
  tell_movers(&Integrator::finish);
  let_meshes_respond(finish.evaluation);
  // Nothing is to be saved of a state that has blown up.
  if (finish.observed) {
    guard_.check();
    check_no_centre_has_passed(world_.contacts->passing(), world_.clock.step);
  }
  return news.wants_pause;
}

bool Stepper::may_take_long() const {
  const Step next = world_.clock.step + 1;
  if (!inserts_at(next)) return false;
  const ParticleModifier::EditContext scene = editors_scene(false);
  return std::ranges::any_of(plan_.modifiers, [&](const Named<ParticleModifier>& modifier) {
    return modifier.fix->is_due(next) && modifier.fix->may_take_long(scene);
  });
}

Step Stepper::step_on_device(const std::function<bool(Step)>& is_observed,
                             const std::function<bool()>& wants_pause) {
  if (!device_) {
    device_.emplace(DeviceStepper::World{particles_, world_.clock, world_.setup, plan_,
                                         *world_.contacts, neighbours_.pairs(), world_.log,
                                         [this] { return smallest_radius(); }});
  }
  const Step before = world_.clock.step;
  if (world_.contacts->passing().value > 0) return 0;
  // An editor may read the outputs of the step before its own.
  const auto needs_host = [&](Step step) {
    return is_observed(step) || any_editor_is_due(step) || any_editor_is_due(step + 1);
  };
  if (const auto lost = device_->take_steps(needs_host, wants_pause)) {
    count_losses(*lost);
    neighbours_.discard_lists();
    guard_.accept_speeds();
  }
  return world_.clock.step - before;
}

Stepper::Stepper(World world)
    : world_(std::move(world)),
      particles_(world_.particles),
      neighbours_(world_.neighbours),
      materials_(world_.fixes.materials(world_.setup.type_count, world_.setup.materials)),
      plan_(world_.fixes, world_.setup, materials_, particles_, world_.clock.dt),
      guard_(particles_, world_.clock, free_to_leap(world_.setup, plan_)),
      drifts_(thread_count()) {
  world_.lists_are_valid = false;
  world_.contacts = std::make_unique<Contacts>(particles_, neighbours_, world_.setup, materials_,
                                               plan_.walls, plan_.mobility());
  neighbours_.pairs().set_history_names(world_.contacts->pair_history_names());
}

void Stepper::begin_run(bool forces_are_current, bool resumed) {
  tell_movers(&Integrator::prepare);
  const bool edited = begin_editing(resumed) != Edit::none;
  particles_.drop_unheld_fields();
  guard_.accept_speeds();
  neighbours_.anchors().assign(particles_.size(), {});
  std::int64_t lost = 0;
  for (Index i = 0; i < particles_.size(); ++i) {
    if (particles_.in(i, all_particles) && wrap_or_remove(i)) ++lost;
  }
  count_losses(ranks::sum(lost));
  particles_.mark_frozen(plan_.frozen);
  const bool evaluates = edited || !forces_are_current;
  if (evaluates) move_meshes(0);
  rebuild();
  // Only a rebuild brings the spheres of a clump from a file onto one rank.
  if (lose_broken_clumps()) neighbours_.update_ghosts(particles_);
  if (!evaluates) {
    world_.contacts->find();
    world_.lists_are_valid = true;
    return;
  }

  const Evaluation evaluation{.dt = world_.clock.dt, .advances = false};
  add_forces_and_kick({evaluation});
  let_meshes_respond(evaluation);
}

void Stepper::prepare_dry_run() {
  tell_movers(&Integrator::prepare);
  begin_editing(false);
  begin_body_forces(true);
}

double Stepper::dry_run(Step last_step) {
  double added = 0;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    added += named([&](ParticleModifier& modifier) {
      return modifier.dry_run(editors_scene(false), last_step);
    });
  }
  return added;
}

void Stepper::list_contacts() {
  rebuild();
  world_.contacts->find();
  world_.lists_are_valid = true;
}

void Stepper::tell_movers(void (Integrator::*action)(const Integrator::Scene&)) {
  Box& box = world_.setup.box;
  const Bounds before = box.bounds;
  for (const Named<Integrator>& named : plan_.movers) {
    named(
        [&](Integrator& mover) { (mover.*action)({particles_, world_.clock, box, world_.span}); });
  }
  if (box.bounds.low == before.low && box.bounds.high == before.high) return;
  world_.contacts->follow_box(box);
  for (Wall* wall : plan_.walls) wall->follow_box(box);
}

void Stepper::conduct_heat() {
  for (const Named<HeatConduction>& heat : plan_.heat) {
    heat.fix->conduct({neighbours_.pairs(), plan_.walls, neighbours_.halo(),
                       neighbours_.partitions(), world_.setup.box.periods(), world_.clock.dt});
  }
}

Stepper::News Stepper::move_particles(bool wants_pause) {
  if (!last_finish_.runs_ahead) {
    const ThreadPartitions& partitions = neighbours_.partitions();
    for_each_partition("kick and drift", partitions.count(), [&](int partition) {
      for_each_chunk(partitions[partition],
                     [&](Range chunk) { kick_and_drift(partition, chunk, 1); });
    });
  }
  News news{.wants_pause = wants_pause,
            .centres_have_passed = world_.contacts->passing().value > 0};
  for (Drift& drift : drifts_) {
    news.merge({drift.furthest_squared});
    for (const Index i : drift.outside) {
      news.merge(guard_.is_wild(i) ? News{.is_wild = true}
                                   : News{.lost = wrap_or_remove(i) ? 1 : 0});
    }
    drift.furthest_squared = 0;
    drift.outside.clear();
  }
  news = ranks::merged(news);
  count_losses(news.lost);
  if (news.lost > 0) lose_broken_clumps();
  return news;
}

void Stepper::kick_and_drift(int partition, Range chunk, int kicks) {
  for (const Named<VelocityVerlet>& integrator : plan_.integrators) {
    integrator.fix->kick_and_drift(particles_, chunk, world_.clock.dt, kicks);
  }
  drifts_[partition].inspect(particles_, neighbours_.anchors().data(), world_.setup.box.limits(),
                             chunk);
}

bool Stepper::wrap_or_remove(Index i) {
  Vec3& centre = particles_.sphere[i].centre;

  const Vec3 before = centre;
  const bool stays = world_.setup.box.wrap(centre, particles_.image[i]);
  neighbours_.anchors()[i].vector += centre - before;
  if (!stays) particles_.remove(i);
  return !stays;
}

void Stepper::count_losses(std::int64_t lost) {
  world_.lost += lost;
  if (lost > 0) smallest_radius_.reset();
}

bool Stepper::lose_broken_clumps() {
  if (!particles_.has_clumps()) return false;
  const std::int64_t lost = ranks::sum(remove_broken_clumps(particles_));
  count_losses(lost);
  return lost > 0;
}

double Stepper::move_meshes(double dt) {
  for (const Named<Mesh>& named : plan_.meshes) named([&](Mesh& mesh) { mesh.advance(dt); });
  double furthest = 0;
  for (Wall* wall : plan_.walls) furthest = std::max(furthest, wall->follow_surface());
  return furthest;
}

bool Stepper::any_editor_is_due(Step step) const {
  return std::ranges::any_of(plan_.modifiers, [&](const Named<ParticleModifier>& modifier) {
    return modifier.fix->is_due(step);
  });
}

bool Stepper::inserts_at(Step step) const {
  return std::ranges::any_of(plan_.modifiers, [&](const Named<ParticleModifier>& modifier) {
    return modifier.fix->will_add() && modifier.fix->is_due(step);
  });
}

ParticleModifier::EditContext Stepper::editors_scene(bool resumed) const {
  return {particles_, world_.clock, world_.setup.box,     world_.bounds, world_.log,
          resumed,    plan_.walls,  particles_.last_id(), [] {}};
}

Edit Stepper::begin_editing(bool resumed) {
  const Stopwatch stopwatch(world_.time_spent.editing);
  const ParticleModifier::EditContext scene = editors_scene(resumed);
  Edit most = Edit::none;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    most = std::max(most,
                    named([&](ParticleModifier& modifier) { return modifier.begin_run(scene); }));
  }
  follow_up(most);
  return most;
}

Edit Stepper::edit_particles(const std::function<void()>& allow_pause) {
  if (!any_editor_is_due(world_.clock.step)) return Edit::none;
  const Stopwatch stopwatch(world_.time_spent.editing);
  ParticleModifier::EditContext scene = editors_scene(false);
  if (allow_pause) scene.allow_pause = allow_pause;
  Edit most = Edit::none;
  bool compresses = false;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    if (!named.fix->is_due(scene.clock.step)) continue;
    const Edit edit = named([&](ParticleModifier& modifier) { return modifier.edit(scene); });
    most = std::max(most, edit);
    compresses = compresses || (edit == Edit::change && named.fix->compresses_ids());
  }
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    named([&](ParticleModifier& modifier) { modifier.write_output(world_.log); });
  }
  if (compresses && count(particles_) < particles_.last_id()) world_.compress_ids();
  follow_up(most);
  return most;
}

void Stepper::follow_up(Edit edit) {
  if (edit == Edit::change) {
    check_soundness(particles_, world_.setup.type_count);
    particles_.mark_frozen(plan_.frozen);
  }
  if (edit != Edit::none) smallest_radius_.reset();
}

void Stepper::rebuild() {
  const Stopwatch stopwatch(world_.time_spent.lists);
  neighbours_.rebuild(particles_, world_.setup, world_.clock.dt, world_.contacts->pair_range(),
                      plan_.walls);
}

Stepper::Finish Stepper::plan_finish(bool observed) const {
  const bool runs_ahead = !observed && plan_.is_local && !plan_.has_automatic_servo &&
                          !(device_ && device_->is_usable());
  return {.evaluation = {.dt = world_.clock.dt},
          .observed = observed,
          .runs_ahead = runs_ahead,
          .clears_loads = runs_ahead && !any_editor_is_due(world_.clock.step + 1)};
}

void Stepper::add_forces_and_kick(const Finish& finish) {
  const Evaluation& evaluation = finish.evaluation;
  Contacts::Riders riders{.loads_are_clear = std::exchange(last_finish_, finish).clears_loads};
  if (evaluation.advances) {
    riders.after_walls = [&](int partition) {
      for (const Named<Mesh>& mesh : plan_.meshes) {
        mesh.fix->add_wear(particles_, partition, evaluation.dt);
      }
    };
  }
  if (plan_.is_local) {
    begin_body_forces(finish.observed);
    riders.finish = [&](int partition, Range chunk) { finish_chunk(finish, partition, chunk); };
  }
  world_.contacts->evaluate(plan_.walls, evaluation, riders);
  world_.lists_are_valid = true;
  if (evaluation.advances) {
    conduct_heat();
    for (const Named<Mesh>& mesh : plan_.meshes) mesh.fix->end_step();
  }
  if (!plan_.is_local) {
    begin_body_forces(finish.observed);
    const ThreadPartitions& partitions = neighbours_.partitions();
    for_each_partition("loads and kick", partitions.count(), [&](int partition) {
      for_each_chunk(partitions[partition],
                     [&](Range chunk) { finish_chunk(finish, partition, chunk); });
    });
  }
  for (const Named<BodyForce>& force : plan_.body_forces) force.fix->end_step();
}

void Stepper::begin_body_forces(bool observed) {
  const ThreadPartitions& partitions = neighbours_.partitions();
  Vec3 gravity{};
  for (const Named<BodyForce>& named : plan_.body_forces) {
    named([&](BodyForce& force) { force.begin_step({partitions.count(), observed}); });
    gravity += named.fix->acceleration();
  }
  for (const Named<BodyForce>& named : plan_.body_forces) {
    named([&](BodyForce& force) { force.feel_gravity(gravity); });
  }
}

void Stepper::finish_chunk(const Finish& finish, int partition, Range chunk) {
  for (const auto& load : plan_.loads) {
    if (Wall* const* wall = std::get_if<Wall*>(&load)) {
      (*wall)->add_loads(particles_, partition, chunk);
    } else {
      std::get<1>(load)([&](BodyForce& force) { force.apply(particles_, partition, chunk); });
    }
  }
  const bool is_free = std::ranges::none_of(
      plan_.constraints,
      [&](const Named<Constraint>& constraint) { return constraint.fix->acts_on(chunk); });
  const bool joins_kicks = finish.runs_ahead && is_free && plan_.integrators.size() == 1;
  for (const Named<VelocityVerlet>& integrator : plan_.integrators) {
    if (finish.evaluation.advances && !joins_kicks) {
      integrator.fix->kick(particles_, chunk, finish.evaluation.dt);
    }
  }
  for (const Named<Constraint>& constraint : plan_.constraints) {
    if (!is_free) constraint.fix->constrain(particles_, chunk, finish.evaluation.advances);
  }
  if (finish.runs_ahead) kick_and_drift(partition, chunk, joins_kicks ? 2 : 1);
  if (finish.clears_loads)
    std::fill_n(particles_.load.data() + chunk.begin, chunk.size(), ForceTorque{});
}

void Stepper::let_meshes_respond(const Evaluation& evaluation) {
  std::vector<WallLoadSum> loads;
  loads.reserve(plan_.driven_meshes.size());
  for (const Named<Mesh>& mesh : plan_.driven_meshes) loads.push_back(mesh.fix->own_load());
  ranks::merge_each(std::span(loads));
  Vec3 gravity{};
  for (const Named<BodyForce>& force : plan_.body_forces) {
    if (force.fix->acts_on_walls()) gravity += force.fix->acceleration();
  }
  for (std::size_t k = 0; k < loads.size(); ++k) {
    plan_.driven_meshes[k]([&](Mesh& mesh) {
      if (FreeBody* body = mesh.free_body()) {
        body->respond(mesh.surface().pose(), loads[k].value(), gravity,
                      evaluation.advances ? evaluation.dt : 0);
      }
      if (mesh.servo() == nullptr || !evaluation.advances) return;
      const auto near = [&] {
        return loads[k].contacts > 0 ||
               mesh.wall().any_particle_within(particles_, world_.setup.skin);
      };
      mesh.servo()->respond(loads[k], evaluation.dt, {near, [&] { return smallest_radius(); }});
    });
  }
}

double Stepper::smallest_radius() {
  if (!smallest_radius_) {
    double least = range_of_radii(particles_).least;
    for (const Named<ParticleModifier>& modifier : plan_.modifiers) {
      least = std::min(least, modifier.fix->smallest_radius());
    }
    smallest_radius_ = least;
  }
  return *smallest_radius_;
}

}  // namespace scree
