#include "engine/stepper.hpp"

#include <algorithm>

#include "base/finally.hpp"
#include "base/stopwatch.hpp"
#include "domain/changing_region.hpp"
#include "engine/crushing.hpp"
#include "engine/motion_check.hpp"
#include "parallel/ranks.hpp"
#include "particles/broken_bodies.hpp"

namespace scree {
namespace {

/// The `operations` begin with one for each of the plan's loads. A new pass starts at each force
/// that needs the sum of those before it.
void apply_loads_in_passes(const StepPlan& plan, std::span<const ParticleOperation> operations,
                           Particles& particles) {
  std::size_t first = 0;
  for (std::size_t k = 0; k < plan.loads.size(); ++k) {
    const auto* force = std::get_if<Named<BodyForce>>(&plan.loads[k]);
    if (force == nullptr || !force->fix->sums_loads()) continue;
    apply_to_all(operations.subspan(first, k - first), particles);
    force->fix->sum_loads();
    first = k;
  }
  apply_to_all(operations.subspan(first), particles);
}

}  // namespace

bool Stepper::step(bool observed, bool wants_pause, const std::function<void()>& allow_pause) {
  const Step step = ++state_.clock.step;
  now_ = {.wants_pause = wants_pause};
  state_.lists_are_valid = false;

  move_particles();
  update_regions(state_.setup.changing_regions);
  if (!walls_move_late(step)) move_walls();
  modify_particles(allow_pause);
  if (!last_finish_.clears_loads) tell_integrators(&Integrator::prepare_contacts);
  rebuild_or_update_halo();
  now_.has_made_bonds = create_bonds(false);
  const Finish finish = plan_finish(observed || now_.wants_pause || inserts_at(step + 1) ||
                                    (now_.has_made_bonds && state_.clock.varies));
  add_forces_and_kick(finish);
  finish_bodies(finish);
  let_readers_read(finish);
  let_walls_respond(finish);

  if (now_.has_made_bonds || now_.has_new_particles) warn_of_bond_timestep();
  if (finish.observed) {
    settle();
  } else {
    pace_device();
  }
  return now_.wants_pause;
}

void Stepper::move_particles() {
  if (!last_finish_.runs_ahead) {
    tell_integrators(&Integrator::move);
    const bool reflects = std::ranges::any_of(
        plan_.integrators, [](const auto& named) { return named.fix->reflects(); });
    if (reflects) {
      const auto drift = [this](const Chunk& chunk) { kick_and_drift(chunk, 1); };
      apply_to_all(std::array{ParticleOperation{drift}}, particles_);
      tell_integrators(&Integrator::turn_back);
    }
    const auto drift_and_check = [this, reflects, cell = state_.setup.cell](const Chunk& chunk) {
      if (!reflects) kick_and_drift(chunk, 1);
      check_motion_of(chunk, cell);
    };
    apply_to_all(std::array{ParticleOperation{drift_and_check}}, particles_);
  }
  // A device would have to be asked whether any sphere is lost.
  const auto any_is_lost = [&] {
    return std::ranges::any_of(neighbours_.reductions().span(),
                               [](const auto& found) { return found.lost > 0; });
  };
  if (particles_.has_bodies() && (exec_.is_device() || any_is_lost())) lose_broken_bodies();
}

void Stepper::kick_and_drift(const Chunk& chunk, int kicks) {
  for (const Named<ChunkIntegrator>& integrator : plan_.chunk_integrators) {
    integrator.fix->kick_and_drift(chunk, state_.clock.dt, kicks);
  }
}

void Stepper::check_motion_of(const Chunk& chunk, const Cell& cell) {
  check_motion(chunk, cell, neighbours_.shrinkage(cell), guard_.limit(),
               neighbours_.built_positions(), neighbours_.reductions());
}

void Stepper::lose_broken_bodies() { remove_broken_bodies(particles_, neighbours_.reductions()); }

void Stepper::tell_integrators(void (Integrator::*action)(const Integrator::MoveContext&)) {
  if (plan_.integrators.empty()) return;
  const Cell& cell = state_.setup.cell;
  const Bounds before = cell.bounds;
  const Tilt tilt_before = cell.tilt;
  for (const Named<Integrator>& named : plan_.integrators) {
    named([&](Integrator& integrator) { (integrator.*action)(move_context(named.id)); });
  }
  if (cell.bounds.low != before.low || cell.bounds.high != before.high ||
      cell.tilt != tilt_before) {
    plan_.walls.follow_cell(cell);
  }
}

bool Stepper::walls_move_late(Step step) const {
  return exec_.is_device() && !control_.is_device() && !plan_.walls.moves_by_state() &&
         !any_due(step, [](const ParticleModifier& modifier) { return modifier.needs_walls(); });
}

void Stepper::move_walls() {
  if (!std::exchange(now_.walls_have_moved, true)) plan_.walls.move(wall_pass(), state_.clock.dt);
}

StepReduction Stepper::merged_findings() {
  StepReduction found;
  for (const StepReduction& own : neighbours_.reductions().span()) found.merge(own);
  return ranks::merged(found);
}

void Stepper::review(OnExpiry on_expiry) {
  now_.is_reviewed = true;
  Mirrored<StepReduction>& reductions = neighbours_.reductions();
  // The threads of a bed at rest would otherwise keep their first partitions.
  if (++steps_since_rebuild_ == steps_before_balancing &&
      neighbours_.is_unbalanced(particles_, plan_.walls.walls())) {
    reductions[0].wants_rebuild = true;
  }
  if (ranks::count() > 1) {
    reductions[0].wants_pause = now_.wants_pause;
    StepReduction found = merged_findings();
    now_.wants_pause = found.wants_pause;
    state_.lost += std::exchange(found.lost, 0);
    reductions.assign(reductions.size(), {});
    reductions[0] = found;
    move_walls();
  }
  control_.submit(
      [this, cell = state_.setup.cell](const Executor& task) {
        review_step(task, neighbours_.reductions(), neighbours_.skin(), neighbours_.slippage(cell));
      },
      [this, on_expiry, cell = state_.setup.cell] {
        // A leap of a radius always ends the lists, so no other step needs the look.
        guard_.check_and_follow();
        check_no_centre_has_passed(neighbours_.reductions().value().passing, state_.clock.step - 1);
        needs_rebuild_ = true;
        if (on_expiry == OnExpiry::rebuild) rebuild(cell, state_.clock.dt);
        return Resume::with_next_task;
      });
}

void Stepper::rebuild_or_update_halo() {
  const Cell& cell = state_.setup.cell;
  if (needs_rebuild_) {
    rebuild(cell, state_.clock.dt);
  } else if (ranks::count() > 1) {
    neighbours_.halo().pack(particles_);
    if (!now_.is_reviewed) review(OnExpiry::note);
    if (needs_rebuild_) {
      rebuild(cell, state_.clock.dt);
    } else {
      neighbours_.halo().send(particles_);
    }
  } else if (!now_.is_reviewed) {
    review(OnExpiry::rebuild);
  } else {
    // If the earlier review turns out to have halted, this task is launched again.
    exec_.submit(
        [this](const Executor& task) {
          if (needs_rebuild_) halt_task(task);
        },
        [this, cell] {
          rebuild(cell, state_.clock.dt);
          return Resume::with_next_task;
        });
  }
}

void Stepper::rebuild(const Cell& cell, double elapsed) {
  needs_rebuild_ = false;
  steps_since_rebuild_ = 0;
  exec_.wait();
  const Stopwatch stopwatch(state_.time_spent.lists);
  const auto waits = [&] { return exec_.is_device() ? exec_.device()->traffic().waits : 0; };
  const std::int64_t before = waits();
  const auto bond_gap = [this](double radius) { return bond_creation_->widest_gap(radius); };
  neighbours_.rebuild(particles_, state_.setup, cell,
                      {state_.contacts->pair_range(), bond_gap, state_.clock.dt, elapsed},
                      plan_.walls.walls());
  state_.progress.waits_in_rebuilds += waits() - before;
}

Stepper::Finish Stepper::plan_finish(bool observed) const {
  const bool is_read = std::ranges::any_of(
      plan_.readers, [&](const auto& named) { return named.fix->reads_at(state_.clock.step); });
  const bool runs_ahead = !observed && !is_read && plan_.may_run_ahead;
  const auto any = [](const ParticleModifier& /*modifier*/) { return true; };
  return {.evaluation = {.dt = state_.clock.dt, .keeps_forces = is_read},
          .observed = observed,
          .runs_ahead = runs_ahead,
          .clears_loads = runs_ahead && !any_due(state_.clock.step + 1, any)};
}

void Stepper::add_forces_and_kick(const Finish& finish) {
  const Evaluation& evaluation = finish.evaluation;
  Contacts::Callbacks callbacks{.loads_are_clear =
                                    std::exchange(last_finish_, finish).clears_loads};
  const ContactProcess::Pass pass{neighbours_.history(), plan_.walls.walls(),
                                  state_.setup.cell.periods()};
  const std::span processes =
      evaluation.advances ? plan_.processes : std::span<Named<ContactProcess>>();
  if (evaluation.advances) {
    callbacks.after_walls = [this, &pass](const Executor& exec, int partition) {
      plan_.walls.feel_contacts(exec, particles_, partition, state_.clock.dt);
      for (const auto& process : plan_.processes) process.fix->act_at_walls(exec, pass, partition);
    };
  }
  if (!processes.empty()) {
    callbacks.for_pairs = [this, &pass](Range own, const TouchingPairs& pairs) {
      for (const auto& process : plan_.processes) process.fix->act_in_pairs(pass, own, pairs);
    };
    callbacks.after_pairs = [this, &pass](const Executor& exec) {
      for (const auto& process : plan_.processes) process.fix->act_in_pairs(exec, pass);
    };
  }
  std::vector<ParticleOperation>& operations = operations_;
  operations.clear();
  if (neighbours_.bonds().are_used()) operations.push_back(neighbours_.bonds().operation());
  for (const auto& process : processes) {
    process.fix->begin_step();
    operations.push_back(process.fix->operation(evaluation.dt));
  }
  if (plan_.is_local) add_finishing_operations(finish, operations);
  callbacks.finish = operations;
  state_.contacts->evaluate_bonds(plan_.walls.walls(), state_.setup.cell, evaluation, state_.clock);
  if (neighbours_.bonds().has_separators()) {
    for (const auto& process : processes)
      process.fix->act_in_bonded_pairs(pass, neighbours_.bonds());
  }
  state_.contacts->evaluate(plan_.walls.walls(), state_.setup.cell, evaluation, callbacks);
  state_.lists_are_valid = true;
  for (const auto& process : processes) process.fix->act_on_bodies();
  if (evaluation.advances) plan_.walls.end_step();
  if (!plan_.is_local) {
    operations.clear();
    add_finishing_operations(finish, operations);
    apply_loads_in_passes(plan_, operations, particles_);
  }
  for (const Named<BodyForce>& force : plan_.body_forces) force.fix->end_step();
}

void Stepper::add_finishing_operations(const Finish& finish,
                                       std::vector<ParticleOperation>& operations) {
  BodyForce::Pass pass{particles_, finish.observed, {}};
  for (const Named<BodyForce>& named : plan_.body_forces) {
    named([](BodyForce& force) { force.begin_step(); });
    pass.gravity += named.fix->acceleration();
  }
  for (const auto& load : plan_.loads) {
    if (const auto* named = std::get_if<Named<BodyForce>>(&load)) {
      operations.push_back((*named)([&](BodyForce& force) { return force.operation(pass); }));
      operations.back().culprit = &named->id;
    } else {
      operations.push_back(
          {[wall = std::get<Wall*>(load)](const Chunk& chunk) { wall->add_loads(chunk); }});
    }
  }
  constraints_.clear();
  for (const Named<Constraint>& named : plan_.constraints) {
    constraints_.push_back(named.fix->constraint(particles_, finish.evaluation.advances));
  }
  if (exec_.is_device()) {
    operations.push_back({[this, finish, cell = state_.setup.cell, own = constraints_](
                              const Chunk& chunk) { kick(chunk, finish, cell, own); }});
  } else {
    // The host is done within the step, and this needs no allocation.
    operations.push_back({[this](const Chunk& chunk) {
      kick(chunk, last_finish_, state_.setup.cell, constraints_);
    }});
  }
}

void Stepper::kick(const Chunk& chunk, const Finish& finish, const Cell& cell,
                   std::span<const ParticleOperation> constraints) {
  const bool is_free = std::ranges::none_of(plan_.constraints, [&](const Named<Constraint>& named) {
    return chunk.exec.is_device() || named.fix->acts_on(chunk.range);
  });
  const bool joins_kicks = finish.runs_ahead && is_free && plan_.chunk_integrators.size() == 1;
  for (const Named<ChunkIntegrator>& integrator : plan_.chunk_integrators) {
    if (finish.evaluation.advances && !joins_kicks)
      integrator.fix->kick(chunk, finish.evaluation.dt);
  }
  if (!is_free) apply_to_chunk(constraints, chunk);
  if (!finish.runs_ahead) return;
  kick_and_drift(chunk, joins_kicks ? 2 : 1);
  if (plan_.integrators.empty()) end_run_ahead(chunk, cell, finish);
}

void Stepper::end_run_ahead(const Chunk& chunk, const Cell& cell, const Finish& finish) {
  check_motion_of(chunk, cell);
  if (finish.clears_loads) clear_loads(chunk);
}

void Stepper::finish_bodies(const Finish& finish) {
  if (plan_.integrators.empty()) return;
  if (!finish.runs_ahead) {
    tell_integrators(&Integrator::finish);
    return;
  }
  for (const Named<Integrator>& named : plan_.integrators) {
    named([&](Integrator& integrator) {
      integrator.run_ahead(move_context(named.id), finish.clears_loads);
    });
  }
  const auto end = [this, finish, cell = state_.setup.cell](const Chunk& chunk) {
    end_run_ahead(chunk, cell, finish);
  };
  apply_to_all(std::array{ParticleOperation{end}}, particles_);
}

void Stepper::let_readers_read(const Finish& finish) {
  if (!finish.evaluation.keeps_forces) return;
  exec_.wait();
  const ContactReader::Pass pass{particles_,
                                 state_.clock,
                                 state_.setup.cell,
                                 neighbours_.history(),
                                 neighbours_.bonds(),
                                 state_.contacts->pair_model(),
                                 plan_.walls.walls(),
                                 plan_.mobility(),
                                 finish.evaluation.advances};
  for (const Named<ContactReader>& named : plan_.readers) {
    if (pass.advances && !named.fix->reads_at(state_.clock.step)) continue;
    named([&](ContactReader& reader) { reader.read(pass); });
  }
  follow_friction();
}

void Stepper::let_walls_respond(const Finish& finish) {
  if (plan_.walls.bodies().empty()) return;
  Vec3 gravity{};
  for (const Named<BodyForce>& force : plan_.body_forces) {
    if (force.fix->acts_on_walls()) gravity += force.fix->acceleration();
  }
  // The modules read their formulas before any of them answers.
  ++state_.responses.count;
  state_.responses.is_under_way = true;
  const Finally done([&] { state_.responses.is_under_way = false; });
  plan_.walls.respond(wall_pass(), finish.evaluation, gravity, edits_,
                      !finish.observed && walls_move_late(state_.clock.step + 1));
}

void Stepper::settle() {
  exec_.wait();
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    named([&](ParticleModifier& modifier) {
      modifier.catch_up();
      modifier.write_output(state_.log);
    });
  }
  const StepReduction found = merged_findings();
  state_.lost += found.lost;
  neighbours_.reductions().assign(neighbours_.reductions().size(), {});
  // Nothing is to be saved of a state that has blown up.
  guard_.check();
  check_no_centre_has_passed(found.passing, state_.clock.step);
}

/// The kernels after a halt are launched in vain, so the host runs only about as far ahead as the
/// lists will last, and never far: a wait costs less than the launches of one step. A request to
/// stop waits for those steps, so they take a second at most.
void Stepper::pace_device() {
  if (!control_.is_device() || --steps_until_wait_ > 0) return;
  exec_.wait();
  constexpr double fewest = 4;
  const double most = std::clamp(2e8 / (particles_.size() + 1), fewest, 32.0);
  steps_until_wait_ =
      std::llround(std::clamp(neighbours_.skin().value().steps_left() + 2, fewest, most));
}

}  // namespace scree
