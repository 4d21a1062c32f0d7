#include "dialects/common/analysis/energy.hpp"

#include "analysis/energy_budget.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

constexpr const char* budget_help =
    "The [energy budget](theory/energy.md#energy) from the next run on. Results: `kinetic`, `elastic`, "
    "lost to `damping`, lost to `friction`, the work of walls and box (`boundaries`), that of "
    "`other` forces, the `residual`; and the parts `sliding`, `rolling`, `plastic`, `walls` and "
    "`cell`.";
constexpr const char* dissipation_help =
    "The energy that contacts dissipate from the next run on, by damping and friction together.";

/// The budget adds up as the steps go, so it is a fix, which has the compute's label for an ID.
Compute budget(Session& session, const Arguments& a, Groups group) {
  Engine& simulation = session.simulation;
  const std::string id = ObjectId::compute(a["ID"].text).label();
  simulation.add_fix(id, "energy", make_energy_budget(simulation, group));
  Compute compute;
  for (std::size_t k = 0; k < simulation.fixes().find(id).fix->output_names().size(); ++k) {
    compute.components.push_back(Formula::input(
        [&simulation, id, k] { return simulation.fixes().find(id).fix->output(k); }));
  }
  return compute;
}

}  // namespace

void add_energy_computes(Session& session) {
  add_compute(session, "energy", budget_help,
              [&session](const Arguments& a, Groups group) { return budget(session, a, group); });
  add_fix(session, {"calculate/dissipated_energy",
                    dissipation_help,
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments&, Groups group) {
                      return make_dissipation_meter(session.simulation, group);
                    }});
}

void add_energy_calculations(Session& session) {
  const auto add = [&session](const char* name, const char* help, auto make) {
    aspherix::add_keyword_fix(
        session, {std::string("calculate ") + name,
                  help,
                  {aspherix::group_keyword()},
                  Forces::do_not_depend_on_it,
                  [&session, make](const Arguments&, const std::string&, Groups group) {
                    return make(session.simulation, group);
                  }});
  };
  add("energy", budget_help, make_energy_budget);
  add("dissipated_energy", dissipation_help, make_dissipation_meter);
}

}  // namespace scree
