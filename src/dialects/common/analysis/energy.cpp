#include "dialects/common/analysis/energy.hpp"

#include "analysis/energy_budget.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

constexpr const char* budget_help =
    "Computes the energy budget of the group: its kinetic and elastic energy, the energy that "
    "contacts have dissipated, and the work that has been done on it.\n\n"
    "The sums start with the next run, and a restart file keeps them. `damping` and `friction` are "
    "the energies dissipated in contacts. `boundaries` is the work of the walls and of a deforming "
    "box, and `other` is the work of gravity and all other forces. `residual` is the imbalance of "
    "the budget, which shows the error of the time integration. `friction` is the sum of `sliding` "
    "and `rolling`, `damping` includes `plastic`, and `boundaries` is the sum of `walls` and "
    "`cell`. `bonds` is the part of `elastic` that bonds hold, and what they lose or release by "
    "breaking is part of `damping`. So is `breakage`, which replacing particles by fragments has "
    "taken; see [the energy budget](theory/energy.md).\n\n"
    "The budget is updated at every step, which slows a simulation down considerably.";
constexpr std::string_view budget_results =
    "kinetic elastic damping friction boundaries other residual sliding rolling plastic walls cell "
    "bonds breakage";
constexpr const char* dissipation_help =
    "Computes the total energy that the contacts of the group have dissipated by damping and "
    "friction.\n\n"
    "The sum starts with the next run. The single output is the sum of the terms `damping` and "
    "`friction` of [the energy budget](theory/energy.md).";

}  // namespace

void add_energy_computes(Session& session) {
  add_compute(session, "energy", budget_help + help_on_outputs(budget_results),
              [&session](const Arguments& a, Groups group) {
                return compute_of_fix(session, a, "energy",
                                      make_energy_budget(session.simulation, group));
              });
  add_fix(session, {"calculate/dissipated_energy",
                    dissipation_help,
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments&, Groups group) {
                      return make_dissipation_meter(session.simulation, group);
                    }});
}

void add_energy_calculations(Session& session) {
  const auto add = [&session](const char* name, const std::string& help, auto make) {
    aspherix::add_keyword_fix(
        session, {std::string("calculate ") + name,
                  help,
                  {aspherix::group_keyword()},
                  Forces::do_not_depend_on_it,
                  [&session, make](const Arguments&, const std::string&, Groups group) {
                    return make(session.simulation, group);
                  }});
  };
  add("energy", budget_help + help_on_results(budget_results), make_energy_budget);
  add("dissipated_energy", dissipation_help, make_dissipation_meter);
}

}  // namespace scree
