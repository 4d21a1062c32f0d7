#include <algorithm>

#include "base/stopwatch.hpp"
#include "domain/changing_region.hpp"
#include "dynamics/cell_motion.hpp"
#include "engine/contacts_unknown.hpp"
#include "engine/motion_check.hpp"
#include "engine/stepper.hpp"
#include "parallel/ranks.hpp"

// What a stepper does before a run's first step.

namespace scree {
namespace {

Groups free_to_leap(const Setup& setup, const StepPlan& plan) {
  Groups groups = setup.pair_model || !plan.walls.walls().empty() ? 0 : all_particles;
  for (const Named<Integrator>& integrator : plan.integrators) groups |= integrator.fix->carried();
  return groups;
}

}  // namespace

Stepper::Stepper(State state)
    : state_(std::move(state)),
      particles_(state_.particles),
      neighbours_(state_.neighbours),
      exec_(particles_.executor()),
      control_(exec_.host_unless(ranks::count() == 1)),
      materials_(materials_of(state_.fixes, state_.setup.type_count, state_.setup.materials)),
      plan_(state_.fixes, state_.setup, materials_, particles_,
            state_.setup.auto_timestep ? 0 : state_.clock.dt),
      guard_(particles_, state_.clock, free_to_leap(state_.setup, plan_)) {
  state_.lists_are_valid = false;
  state_.contacts = std::make_unique<Contacts>(particles_, neighbours_, state_.setup, materials_,
                                               plan_.walls.walls(), plan_.mobility());
  neighbours_.history().set_names(state_.contacts->pair_history_names(), particles_);
  follow_friction();
  prepare_bonds();
}

void Stepper::follow_friction() {
  double factor = 1;
  for (const Named<ContactReader>& named : plan_.readers) factor *= named.fix->friction_factor();
  if (std::exchange(friction_factor_, factor) == factor) return;
  exec_.wait();
  state_.contacts->follow(materials_.with_friction_times(factor));
}

bool Stepper::settle_cell_motion() {
  Cell& cell = state_.setup.cell;
  const Integrator::CellChange& wanted = plan_.cell_change;
  const bool stops =
      cell.flow != Flow::none && (cell.flow != wanted.flow || cell.carried != wanted.carried);
  if (stops || wanted.flow == Flow::none) stop_cell(exec_, particles_, cell);
  // An earlier fix may have driven other components. One that drives a tilt has all three.
  for (int k = 0; k < Edges::components; ++k) {
    if ((k < 3 ? wanted.components >> k & 1U : wanted.components >> 3U) != 0) continue;
    cell.rate.edges[k] = 0;
    if (k < 3) cell.rate.corner[k] = 0;
  }
  cell.flow = wanted.flow;
  cell.carried = wanted.carried;
  return stops;
}

bool Stepper::begin_run(bool forces_are_current, bool resumed) {
  Mirrored<StepReduction>& reductions = neighbours_.reductions();
  const auto count_losses = [&] {
    const std::int64_t lost = merged_findings().lost;
    reductions.assign(reductions.size(), {});
    state_.lost += lost;
    return lost;
  };
  // A run that has failed may have left some.
  count_losses();
  const bool flow_has_stopped = settle_cell_motion();
  tell_integrators(&Integrator::prepare);
  const bool edited = begin_editing(resumed) != Edit::none || flow_has_stopped;
  particles_.drop_unheld_fields();
  guard_.accept_speeds();
  wrap_all(particles_, state_.setup.cell, reductions);
  particles_.mark_frozen(plan_.frozen);

  bool evaluates = edited || !forces_are_current;
  if (evaluates) plan_.walls.move(wall_pass(), 0);
  count_losses();
  rebuild(state_.setup.cell, 0);
  // Only a rebuild brings the spheres of a clump from a file onto one rank.
  if (particles_.has_bodies()) {
    lose_broken_bodies();
    if (count_losses() > 0) neighbours_.update_ghosts(particles_);
  }
  if (!resumed) warn_of_missed_bonds();
  if (!resumed && create_bonds(true) && !std::exchange(evaluates, true))
    plan_.walls.move(wall_pass(), 0);
  if (state_.progress.last_step > state_.clock.step) warn_of_bond_timestep();
  if (!evaluates) {
    state_.contacts->find(state_.setup.cell);
    state_.lists_are_valid = true;
    return false;
  }
  const Finish finish{
      {.dt = state_.clock.dt, .advances = false, .keeps_forces = !plan_.readers.empty()}};
  add_forces_and_kick(finish);
  let_readers_read(finish);
  let_walls_respond(finish);
  exec_.wait();
  return true;
}

void Stepper::prepare_dry_run() {
  tell_integrators(&Integrator::prepare);
  begin_editing(false);
  check_use_of_contacts([&] { update_regions(state_.setup.changing_regions); });
  check_use_of_contacts([&] { plan_.walls.move(wall_pass(), 0); });
  state_.lists_are_valid = true;
  add_finishing_operations({}, operations_);
}

double Stepper::dry_run(Step last_step) {
  double added = 0;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    added += named([&](ParticleModifier& modifier) {
      return modifier.dry_run(edit_context(false), last_step);
    });
  }
  return added;
}

void Stepper::list_contacts() {
  rebuild(state_.setup.cell, 0);
  state_.contacts->find(state_.setup.cell);
  state_.lists_are_valid = true;
}

}  // namespace scree
