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
  for (auto& [id, fix] : state.children["parts"].children) {
    if (!fix.children.contains("contacts")) continue;
    State& contacts = fix.children.at("contacts");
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

/// Format 1 has a flow meter's sums since its rates were last read. They count as one long step.
void convert_rate_window(State& meter) {
  const auto [time, mass, count] = meter.get<std::array<double, 3>>("window_time_mass_count");
  std::vector<std::array<double, 4>> stretches;
  if (time > 0) stretches.push_back({1, time, mass, count});
  meter.put_rows("window_steps_dt_mass_count", stretches);
  meter.tables.erase("window_time_mass_count");
}

/// Several styles save the same tables, so a kind of fix is known by a table that only it has.
void convert_fix(State& fix) {
  if (fix.tables.contains("window_time_mass_count")) convert_rate_window(fix);
  if (fix.tables.contains("inserted_mass")) fix.put("count_correction", 0.0);
  if (fix.tables.contains("first_box")) fix.put("earlier_changes", std::array<double, 3>{});
  // The mesh's reference point is the servo's centre.
  if (fix.children.contains("servo")) fix.children["servo"].tables.erase("centre");
  // The earlier frames of `output_settings` are read from its index on the disk.
  if (fix.texts.erase("frames") > 0) fix.tables.erase("times");
}

void convert_checkpoint(State& checkpoint) {
  // It does not say how long its job has run, so that must not pass for a short trial.
  constexpr double a_day = 86'400;
  checkpoint.put("seconds", a_day);
  checkpoint.put_integer("after_ctrl_c", 0);
  checkpoint.children["log"].texts["usual_path_number"] = "";
  checkpoint.children["simulation"].put_integer("ids_freed", 0);
}

void convert_format_1(State& state) {
  add_radii_to_wall_contacts(state);
  for (auto& [id, fix] : state.children["parts"].children) convert_fix(fix);
  if (state.children.contains("checkpoint")) convert_checkpoint(state.children["checkpoint"]);
}

}  // namespace

void migrate(State& state, int format) {
  if (format < 2) convert_format_1(state);
}

}  // namespace scree
