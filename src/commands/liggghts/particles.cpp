#include "commands/liggghts/commands.hpp"
#include "commands/liggghts/selection.hpp"
#include "core/text.hpp"
#include "measure/totals.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

void create_single(Session& session, const Arguments& a) {
  session.require_box(a);
  if (!session.simulation.add_particle(
          {.type = session.type(a["type"]), .centre = a.head.vector()})) {
    a["x"].place.fail("this point lies outside the box");
  }
}

void create_random(Session& session, const Arguments& a) {
  session.require_box(a);
  const Bounds box = session.simulation.bounds();
  const Region region =
      a["region"].text == "NULL" ? Region::block(box) : session.region(a["region"]);
  const int type = session.type(a["type"]);
  for (std::int64_t k = 0, count = a["count"].integer(); k < count; ++k) {
    Random random(a["seed"].integer(), Random::Use::position, 0, k);
    std::optional<Vec3> centre;
    for (int round = 0; round < 1000 && !centre; ++round) {
      centre = region.sample(random, box, a["all_in"].real());
    }
    if (!centre) a["region"].place.fail("no point of this region inside the box could be found");
    session.simulation.add_particle({.type = type, .centre = *centre});
  }
}

/// The particles whose attribute is `n`, or in a range `n*m`, `*m`, `n*` or `*`.
std::vector<Index> in_range(const Session& session, const Value& range, Attribute attribute) {
  const std::size_t star = range.text.find('*');
  const auto end = [&](const std::string& text, double otherwise) {
    return text.empty() ? otherwise
                        : static_cast<double>(Value{{text, range.place}, range.name}.integer());
  };
  const double first = end(range.text.substr(0, star), 1);
  const double last =
      star == std::string::npos ? first : end(range.text.substr(star + 1), infinity);
  return particles_where(session, [&](Index i) {
    const double value = read(session.simulation.particles(), i, attribute);
    return value >= first && value <= last;
  });
}

std::vector<Index> selected_by(const Session& session, const Arguments& a) {
  const std::string& style = a["style"].text;
  const Value& which = a["which"];
  if (style == "region") return particles_in(session, session.region(which));
  if (style == "group") return members(session.simulation.particles(), session.group(which));
  return in_range(session, which, style == "atom" ? Attribute::id : Attribute::type);
}

void assign(Session& session, const Word& word, Attribute attribute,
            const std::vector<Index>& indices, const std::vector<double>& values) {
  at(word.place, [&] {
    for (std::size_t k = 0; k < indices.size(); ++k) {
      if (attribute == Attribute::type)
        std::ignore = session.simulation.checked_type(std::llround(values[k]));
      write(session.simulation.edit_particles(), indices[k], attribute, values[k]);
    }
  });
}

void set(Session& session, const Arguments& a) {
  session.require_box(a);
  if (a.given.empty()) throw Error("set needs something to set, such as 'diameter 0.01'");
  const std::vector<Index> indices = selected_by(session, a);
  for (const Clause& clause : a.given) {
    const Attribute attribute = find_attribute(clause["attribute"].text).value_or(Attribute::id);
    assign(session, clause["value"], attribute, indices,
           values_for(session, clause["value"], indices));
  }
  session.log.line(fmt::format("  {} particles set", ranks::sum(std::ssize(indices))));
}

void set_velocity(Session& session, const Arguments& a) {
  session.require_box(a);
  const Particles& particles = session.simulation.particles();
  const std::vector<Index> indices = members(particles, session.group(a["group"]));
  // All are worked out first, since one component's formula may read another component.
  std::array<std::vector<double>, 3> values;
  const auto word = [&](int axis) -> const Value& { return a.head.values[axis + 1]; };
  for (int axis = 0; axis < 3; ++axis) {
    if (word(axis).text == "NULL") continue;
    if (!word(axis).text.starts_with("v_")) std::ignore = word(axis).real();
    values[axis] = values_for(session, word(axis), indices);
    for (std::size_t k = 0; k < indices.size() && a["sum"].yes(); ++k) {
      values[axis][k] += read(particles, indices[k], component(Attribute::vx, axis));
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (values[axis].empty()) continue;
    assign(session, word(axis), component(Attribute::vx, axis), indices, values[axis]);
  }
}

void zero_momentum(Session& session, const Arguments& a) {
  session.require_box(a);
  const Groups group = session.group(a["group"]);
  Particles& particles = session.simulation.edit_particles();
  for (const Attribute v : {Attribute::vx, Attribute::vy, Attribute::vz}) {
    const double drift = mass_weighted_mean(particles, {group}, v, session.simulation.setup().box);
    for (const Index i : members(particles, group))
      write(particles, i, v, read(particles, i, v) - drift);
  }
}

}  // namespace

void add_particle_commands(Session& session) {
  session.add({"create_atoms <type:natural> single <x> <y> <z>",
               "Adds one particle, of diameter 1 and density 1 until `set` changes that.",
               {box_units_keyword(),
                {"remap <on:yes|no>", "Has no effect: a periodic box always wraps it."}},
               [&session](const Arguments& a) { create_single(session, a); }});
  session.add(
      {"create_atoms <type:natural> random <count:count> <seed:integer> <region:word>",
       "Adds such particles at random in a region, or with `NULL` in the box. They may overlap.",
       {box_units_keyword(),
        {"all_in <distance:nonnegative>", "Keeps them this far inside the region.", "0"}},
       [&session](const Arguments& a) { create_random(session, a); }});
  session.add(
      {"set <style:atom|type|group|region> <which:word>",
       "Changes particles. IDs and types may be ranges: `2*5`, `*5`, `2*` or `*`.",
       {{"<attribute:type|x|y|z|vx|vy|vz|omegax|omegay|omegaz|diameter|density|mass> <value:value>",
         "A new diameter or density changes the mass too."}},
       [&session](const Arguments& a) { set(session, a); }});
  session.add({"velocity <group:word> set <vx:word> <vy:word> <vz:word>",
               "Sets velocities. Each component is a number, `v_name`, or `NULL` to leave it.",
               {box_units_keyword(), {"sum <on:yes|no>", "Adds to the velocity instead.", "no"}},
               [&session](const Arguments& a) { set_velocity(session, a); }});
  session.add({"velocity <group:word> zero linear",
               "Removes a group's momentum.",
               {box_units_keyword()},
               [&session](const Arguments& a) { zero_momentum(session, a); }});
}

}  // namespace scree
