#include "dialects/common/dynamics/forces.hpp"

#include "population/particle_modifier.hpp"

namespace scree {

Vec3 axes_named(const Word& word) {
  Vec3 axes{};
  for (int k = 0; k < 3; ++k) axes[k] = word.text.find("xyz"[k]) == std::string::npos ? 0 : 1;
  return axes;
}

Keyword force_region_keyword() {
  return {"region <region:word>", "Acts only on the particles whose centres are in this region."};
}

Keyword force_energy_keyword() {
  return {"energy <energy:value>",
          "The potential energy of each particle, as a per-particle variable `v_name`. It is used "
          "to report the energy of a force that is given by variables."};
}

std::unique_ptr<Fix> force_edit_from(Session& session, const Arguments& a, Groups group,
                                     const ComponentWords& components,
                                     ForceEditSettings::Base base) {
  ForceEditSettings settings{.group = group, .base = base};
  for (int axis = 0; axis < 3; ++axis) {
    const Value* word = components[axis];
    if (word == nullptr || word->text == "NULL") continue;
    if (!word->text.starts_with("v_")) std::ignore = word->real();
    settings.components[axis] = session.expression(*word);
  }
  if (a.has("region")) settings.region = session.region(a["region"]);
  if (a.has("energy")) settings.energy = reported(session, a["energy"]);
  return make_force_edit(std::move(settings));
}

std::vector<Keyword> buoyancy_keywords() {
  return {{"dim <axis:x|y|z>", "The vertical axis, along which gravity must act. Required."},
          {"level <level>", "The coordinate of the liquid's surface along the vertical axis.", "0"},
          {"density <density:nonnegative>", "The density of the liquid.", "0"},
          force_region_keyword()};
}

std::unique_ptr<Fix> buoyancy_from(Session& session, const Arguments& a, Groups group) {
  BuoyancySettings settings{group, a["density"].real(), a["dim"].axis(), a["level"].real()};
  if (a.has("region")) settings.region = session.region(a["region"]);
  return make_buoyancy(std::move(settings));
}

std::vector<Keyword> adapt_keywords() {
  return {{"scale <on:switch>",
           "Treats the value as a factor on the diameter that each particle had before it was "
           "first resized, instead of as the diameter itself.",
           "no"},
          {"reset <on:switch>", "Restores the original diameters at the end of each run.", "no"}};
}

std::unique_ptr<Fix> adapt_from(Session& session, const Arguments& a, const std::string& id,
                                Groups group, Step every) {
  return make_adapt_diameter(
      {id, group, every, session.expression(a["diameter"]), a["scale"].yes(), a["reset"].yes()},
      session.simulation.edit_labels());
}

void count_energy_of(Session& session, const Word& id, bool counts) {
  auto* force = dynamic_cast<BodyForce*>(&session.fix<Fix>(id, "a fix"));
  if (force == nullptr) return;
  force->counts_energy = counts;
  session.definitions.note_change(
      id.text, "energy",
      {{"fix_modify", id.place}, id, {"energy", id.place}, {counts ? "yes" : "no", id.place}});
}

Formula potential_energy(const Engine& simulation) {
  return Formula::input([&simulation] {
    double sum = 0;
    for (const Named<BodyForce>& force : simulation.fixes().all<BodyForce>()) {
      if (!force.fix->counts_energy || !force.fix->has_energy()) continue;
      sum += force.fix->energy(simulation.particles(), simulation.setup().cell);
    }
    return sum;
  });
}

}  // namespace scree
