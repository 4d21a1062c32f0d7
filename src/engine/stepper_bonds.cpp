#include "engine/bond_stability.hpp"
#include "engine/stepper.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "parallel/ranks.hpp"
#include "walls/wall_set.hpp"

// What a stepper does about bonds, apart from their loads.

namespace scree {
namespace {

void check_maker(const BondMaker& maker, const BondLaws& laws, const ModelSettings* model) {
  std::ignore = laws.settled_type(maker.rule.type);
  const bool acts = maker.is_waiting || maker.rule.every > 0;
  if (acts && (model == nullptr || model->is_switched_off)) {
    throw Error(
        "bonds are made between neighbours, so this needs a contact model between particles that "
        "is switched on");
  }
}

}  // namespace

void Stepper::prepare_bonds() {
  const Setup& setup = state_.setup;
  Bonds& bonds = neighbours_.bonds();
  const ModelSettings* model = setup.pair_model ? &*setup.pair_model : nullptr;
  std::optional<BondRule> rule = on_behalf_of("pair style", [&] {
    return model != nullptr ? bond_rule_of(*model, materials_) : std::nullopt;
  });
  const std::vector<Named<BondMaker>> makers = state_.fixes.all<BondMaker>();
  const auto has_rule = [](const Wall* wall) { return wall->bonds().rule().has_value(); };
  if (rule || !makers.empty() || std::ranges::any_of(plan_.walls.walls(), has_rule)) bonds.allow();
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    for (const std::int64_t type : named.fix->bond_types())
      type == separator_bond ? bonds.allow_separators() : bonds.allow();
  }
  bond_creation_ = std::make_unique<BondCreation>(std::move(rule), makers, plan_.walls.walls());
  if (!bonds.are_used()) return;
  for (Wall* wall : all_walls(state_.fixes)) {
    wall->bonds().drop_those_off_surface();
    wall->bonds().warn_of_dropped(state_.log);
  }

  BondLaws laws =
      on_behalf_of("pair style", [&] { return BondLaws(setup.bond_types, model, materials_); });
  if (laws.any_replaces_contact()) bonds.allow_separators();
  if (bonds.has_separators() && model != nullptr)
    laws.add_separators(*state_.contacts->pair_model(), materials_);
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    for (const std::int64_t type : named.fix->bond_types())
      named([&](const ParticleModifier& /*own*/) { std::ignore = laws.settled_type(type); });
  }
  for (const Named<BondMaker>& named : makers)
    named([&](const BondMaker& maker) { check_maker(maker, laws, model); });
  if (laws.needs_temperature() && particles_.find_extra_field(temperature_field_name) == nullptr) {
    throw Error(
        "a bond type breaks at a temperature, so the script needs 'fix heat/gran' or "
        "'enable_heat_conduction'");
  }
  check_bonds_have_laws(laws);
  bonds.set_laws(std::move(laws));
}

void Stepper::check_bonds_have_laws(const BondLaws& laws) const {
  std::set<std::int64_t> own;
  neighbours_.bonds().for_each(particles_,
                               [&](const Bond& bond, const Pair&) { own.insert(bond.type); });
  const std::vector<std::int64_t> all = ranks::pool(std::vector(own.begin(), own.end()));
  for (const std::int64_t type : std::set(all.begin(), all.end())) {
    std::ignore = laws.settled_type(type);
    if (type != bond_of_contact_model || laws.has_those_of_model()) continue;
    state_.log.warn(
        "the contact model between particles no longer has 'cohesion bond', so its bonds are "
        "removed");
  }
}

bool Stepper::create_bonds(bool starts_run) {
  const Step step = state_.clock.step;
  if (!bond_creation_->choose_due(step, starts_run, neighbours_.bonds())) return false;
  const double elapsed = starts_run ? 0 : state_.clock.dt;
  const auto rebuild_now = [&] { rebuild(state_.setup.cell, elapsed); };
  // A device may still have a rebuild to come, and the ghosts may be under way.
  neighbours_.halo().receive(particles_);
  exec_.wait();
  if (bond_creation_->needs_wider_lists()) rebuild_now();
  return bond_creation_->create({particles_, neighbours_, state_.setup.cell,
                                 state_.setup.type_count, step, elapsed, state_.log, rebuild_now});
}

void Stepper::warn_of_missed_bonds() const {
  const std::optional<Step> missed = bond_creation_->missed_step(state_.clock.step);
  if (!missed) return;
  std::int64_t made = neighbours_.bonds().record(false).totals().created;
  for (const Wall* wall : plan_.walls.walls()) made += wall->bonds().record(false).totals().created;
  if (ranks::any(made > 0)) return;
  state_.log.warn_once(
      "tsCreateBond",
      fmt::format("tsCreateBond is {}, but this run starts at step {}, so it makes no bonds",
                  *missed, state_.clock.step));
}

void Stepper::warn_of_bond_timestep() {
  if (!neighbours_.bonds().are_used() || state_.setup.auto_timestep) return;
  std::int64_t own = neighbours_.bonds().listed_count();
  for (const Wall* wall : plan_.walls.walls()) own += std::ssize(wall->bonds().all());
  // A look costs as much as a few steps.
  const std::int64_t count = ranks::sum(own);
  if (count <= 2 * bonds_at_last_look_) return;
  bonds_at_last_look_ = count;
  exec_.wait();
  const std::string fault =
      fault_of_bond_timestep({particles_, neighbours_.bonds(), plan_.walls.walls(),
                              plan_.mobility(), state_.setup.cell.periods()},
                             state_.clock.dt);
  if (!fault.empty()) state_.log.warn_once("time step and bonds", fault);
}

}  // namespace scree
