#include "engine/contacts.hpp"
#include "engine/engine.hpp"
#include "parallel/ranks.hpp"
#include "walls/wall_body.hpp"
#include "walls/wall_set.hpp"

// What an engine tells of its bonds, and lets a script do to them.

namespace scree {

const Bonds& Engine::bonds() const {
  particles_->executor().wait();
  return neighbours_->bonds();
}

Bonds& Engine::edit_bonds() {
  edit_particles_in_flow();
  return neighbours_->bonds();
}

void Engine::turn_bonds(std::span<const Index> indices, const Rotation& turn) {
  if (!bonds().are_used()) return;
  std::vector<bool> turns(particles_->size());
  for (const Index i : indices) turns[i] = true;
  edit_bonds().edit_within(
      *particles_, [&](Index i) { return turns[i]; },
      [&](Bond& bond) {
        bond.state.axis1 = turn(bond.state.axis1);
        bond.state.axis2 = turn(bond.state.axis2);
        return true;
      });
}

void Engine::set_bond_types(BondTypes types) {
  const bool changes_laws = types.laws != setup_.bond_types.laws ||
                            types.replace_contacts != setup_.bond_types.replace_contacts;
  setup_.bond_types = std::move(types);
  if (changes_laws) invalidate_forces();
}

std::vector<BondReport> Engine::bond_reports(bool pairs, bool walls) const {
  require_contacts();
  std::vector<BondReport> reports;
  if (dry_run_done_) return reports;
  if (pairs) reports = contacts_->report_bonds(setup_.cell, clock_.dt);
  std::erase_if(reports, [&](const BondReport& report) {
    return report.type == separator_bond || report.index[0] >= particles_->size();
  });
  for (const Wall* wall : this->walls()) {
    if (walls && wall->acts()) wall->bonds().report(*particles_, wall->number, clock_.dt, reports);
  }
  std::ranges::sort(reports, {}, &BondReport::ids);
  return reports;
}

std::int64_t Engine::bond_count(bool at_walls) const {
  if (!at_walls) return bonds().count(*particles_);
  std::int64_t own = 0;
  for (const Wall* wall : walls()) own += wall->bonds().count(*particles_);
  return ranks::sum(own);
}

BondTotals Engine::bond_totals(bool at_walls) const {
  if (!at_walls) return ranks::merged(bonds().record(false).totals());
  BondTotals own = bonds().former_walls.totals();
  for (const Wall* wall : walls()) own.merge(wall->bonds().record(false).totals());
  return ranks::merged(own);
}

std::vector<BondBreak> Engine::bond_breaks() const {
  BondRecord all = bonds().former_walls;
  for (const Wall* wall : walls()) all.add_those_of_wall(wall->bonds().record(true), wall->number);
  std::vector<BondBreak> breaks = bonds().record(true).breaks();
  breaks.insert(breaks.end(), all.breaks().begin(), all.breaks().end());
  return breaks;
}

void Engine::retire_bonds_of(const std::string& id) {
  auto* body = dynamic_cast<WallBody*>(fixes_.find(id).fix.get());
  if (body == nullptr || !bonds().are_used()) return;
  WallBonds& own = body->wall().bonds();
  own.drop_all();
  own.warn_of_dropped(log_);
  neighbours_->bonds().former_walls.add_those_of_wall(own.record(true), body->wall().number);
}

void Engine::shift_steps_of_breaks(Step change) {
  if (!bonds().are_used()) return;
  neighbours_->bonds().shift_steps(change);
  for (Wall* wall : all_walls(fixes_)) wall->bonds().shift_steps(change);
}

void Engine::keep_breaks_for(const std::vector<Named<Observer>>& observers) {
  Step horizon = BondRecord::keeps_none;
  for (const Named<Observer>& named : observers)
    horizon = std::min(horizon, named.fix->needs_breaks_after().value_or(horizon));
  neighbours_->bonds().keep_breaks_after(horizon);
  for (Wall* wall : all_walls(fixes_)) wall->bonds().keep_breaks_after(horizon);
}

}  // namespace scree
