#include "io/restart/restart_migration.hpp"

#include <algorithm>
#include <array>

#include "base/state.hpp"

namespace scree {
namespace {

/// From format 2 on, a wall's contacts keep their spheres' radii, for the torque on the wall. A
/// rank holds the rows of a contact and of its particle alike.
void add_radii_to_wall_contacts(State& state) {
  const State& fields = state.child("particles").child("fields");
  const auto ids = fields.rows<std::int64_t, std::int64_t>("id");
  const auto spheres = fields.rows<std::array<double, 4>>("position_radius", ids.size());
  for (auto& [id, part] : state.children["parts"].children) {
    if (!part.children.contains("contacts")) continue;
    State& contacts = part.children.at("contacts");
    if (!contacts.tables.contains("particle_triangle")) continue;
    std::vector<double> radii;
    for (const auto& [particle, triangle] :
         contacts.rows<std::array<std::int64_t, 2>, std::int64_t>("particle_triangle")) {
      const auto found = std::ranges::lower_bound(ids, particle);
      const bool is_present = found != ids.end() && *found == particle;
      radii.push_back(is_present ? spheres[found - ids.begin()][3] : 0);
    }
    contacts.put_rows("radius", radii);
  }
}

void complete_checkpoint(State& checkpoint) {
  // It does not say how long its job has run, so that must not pass for a short trial.
  constexpr double a_day = 86'400;
  checkpoint.put("seconds", a_day);
  checkpoint.put_integer("after_ctrl_c", 0);
  checkpoint.children["log"].texts["usual_path_number"] = "";
}

}  // namespace

void migrate(State& state, int format) {
  if (format < 2) {
    add_radii_to_wall_contacts(state);
    if (state.children.contains("checkpoint")) complete_checkpoint(state.children["checkpoint"]);
  }
}

}  // namespace scree
