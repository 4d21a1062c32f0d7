#include <set>

#include "dialects/aspherix/commands.hpp"
#include "particles/attributes.hpp"
#include "particles/totals.hpp"
#include "population/dynamic_group.hpp"

namespace scree::aspherix {
namespace {

Groups groups_in(const Session& session, const std::vector<Value>& names) {
  Groups groups = 0;
  for (const Value& name : names) groups |= session.group(name);
  return groups;
}

ParticleTest has_one_of(Attribute attribute, std::set<double> wanted) {
  return [attribute, values = std::move(wanted)](const Particles& particles, Index i) {
    return values.contains(read(particles, i, attribute));
  };
}

ParticleTest test_from(const Session& session, const Arguments& a, const Clause& selector) {
  if (selector.key == "region") {
    return [region = session.region(selector["region"]), all_in = a["all_in"].yes()](
               const Particles& particles, Index i) {
      return region.contains(centre_of(particles, i),
                             all_in ? read(particles, i, Attribute::radius) : 0);
    };
  }
  const std::vector<Value> items =
      selector.key == "subtract" ? a.clause("operand_groups").values : selector.values;
  if (selector.key == "materials" || selector.key == "particle_ids") {
    std::set<double> wanted;
    for (const Value& item : items) {
      wanted.insert(static_cast<double>(selector.key == "materials" ? material(session, item)
                                                                    : item.integer()));
    }
    return has_one_of(selector.key == "materials" ? Attribute::type : Attribute::id, wanted);
  }
  const Groups base = selector.key == "subtract" ? session.group(a["base_group"]) : all_particles;
  return [base, others = groups_in(session, items), key = selector.key](const Particles& particles,
                                                                        Index i) {
    const Groups own = groups_of(particles, i);
    if (key == "subtract") return (own & base) != 0 && (own & others) == 0;
    return key == "union" ? (own & others) != 0 : (own & others) == others;
  };
}

void remove_group(Session& session, const Word& name) {
  if (session.simulation.fixes().has("group:" + name.text)) session.forget("group:" + name.text);
  delete_group(session, name);
}

void define_group(Session& session, const Arguments& a) {
  session.require_box(a);
  if (a.has("delete")) {
    remove_group(session, a["id"]);
    return;
  }
  const std::string& name = a["id"].text;
  if (name == "all") a["id"].place.fail("the group 'all' cannot be redefined");
  const std::vector<std::string> selectors{"region", "materials", "particle_ids", "condition",
                                           "union",  "intersect", "subtract"};
  const bool selects =
      std::ranges::any_of(selectors, [&](const std::string& key) { return a.has(key); });
  DynamicGroup::Settings settings{.accumulates = a["accumulative"].yes()};
  if (selects) {
    const Clause& selector = a.one_of(selectors);
    if (selector.key == "condition") {
      settings.criterion.formulas.push_back(session.expression(selector["formula"]));
    } else {
      settings.criterion.tests.push_back(test_from(session, a, selector));
    }
    if (!a["static"].yes()) settings.every = output_cadence(session, a, "update_every_time");
  }
  const Groups group = settings.group = session.simulation.edit_setup().groups.find_or_add(name);
  if (!selects) return;
  auto owned = std::make_unique<DynamicGroup>(std::move(settings));
  DynamicGroup& keeper = *owned;
  session.define_fix("group:" + name, a.words, a.name, std::move(owned), group,
                     Forces::do_not_depend_on_it);
  if (session.replaying || keeper.is_restored()) return;
  if (keeper.update(session.simulation.edit_labels()) && (group & groups_in_use(session)) != 0) {
    session.simulation.invalidate_forces();
  }
  if (a["verbose"].yes()) {
    session.log.line(
        fmt::format("{} atoms in group {}", count(session.simulation.particles(), {group}), name));
  }
}

}  // namespace

void add_group_commands(Session& session) {
  add(session,
      {"define_group",
       "Defines a named group of particles, and keeps its members up to date during runs.\n\n"
       "Other commands act on the group through their keyword `particle_group`. Choose the members "
       "with at most one of `region`, `materials`, `particle_ids`, `condition`, `union`, "
       "`intersect` and `subtract`. They are chosen at once, and again at the interval "
       "`update_every_time` unless `static yes` is given. Without any of these keywords the group "
       "starts empty, and a [particle_template](commands/keyword/particle_template.md) or an "
       "[insertion](commands/keyword/insertion.md) can add its particles to it.\n\n"
       "The group `all` always exists, and cannot be redefined.",
       {{"id <name:id>", "The name of the group. Required."},
        {"region <region:word>", "Selects the particles whose centres are in this region."},
        {"all_in <on:switch>",
         "With `yes`, `region` selects only the spheres that lie wholly inside it.", "no"},
        {"materials <names:list>", "Selects the particles of these materials."},
        {"particle_ids <IDs:list>", "Selects the particles with these IDs."},
        {"condition <formula:word>",
         "Selects the particles for which this formula is true (not zero)."},
        {"union <groups:list>", "Selects the particles that are in at least one of these groups."},
        {"intersect <groups:list>", "Selects the particles that are in all of these groups."},
        {"subtract",
         "Selects the particles that are in `base_group` and in none of the `operand_groups`."},
        {"base_group <group:word>", "The group from which `subtract` starts."},
        {"operand_groups <groups:list>", "The groups whose particles `subtract` leaves out."},
        {"initialize", "Creates the group without selecting any particles."},
        {"delete",
         "Removes the group, as `delete_group` does. Its particles stay in the simulation."},
        {"update_every_time <time:positive>",
         "The time between two updates of the members. By default it is the interval of "
         "[write_output_timestep](commands/keyword/write_output_timestep.md)."},
        {"accumulative <on:switch>",
         "With `yes`, a particle that has joined the group stays in it, even if it no longer meets "
         "the criterion.",
         "no"},
        {"static <on:switch>",
         "With `yes`, the members are chosen once, when the command is given, and are not updated.",
         "no"},
        {"verbose <on:switch>", "Prints the number of members when the group is defined.", "yes"}},
       [&session](const Arguments& a) { define_group(session, a); }});
  add(session, {"delete_group id <name:word>",
                "Removes the group with the given `name`.\n\n"
                "The particles of the group stay in the simulation; "
                "[delete_particles](commands/keyword/delete_particles.md) removes particles. It is "
                "an error if another command still uses the group.",
                {},
                [&session](const Arguments& a) { remove_group(session, a["name"]); }});
}

}  // namespace scree::aspherix
