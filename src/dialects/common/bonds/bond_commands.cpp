#include "dialects/common/bonds/bond_commands.hpp"

#include "base/limits.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/liggghts/commands.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "population/template_bonds.hpp"
#include "walls/wall.hpp"

// How scripts make bonds, and remove them.

namespace scree {
namespace {

constexpr const char* maker_outputs =
    "The search uses the neighbour list, so it needs a contact model between particles, and pairs "
    "that are excluded from contact get no bond. Its two results are the number of bonds that it "
    "has made at its last turn (`latest`) and in all (`count`).";

/// For one pair of materials only.
std::vector<double> distances_for(const Session& session, int one, int other, double distance) {
  const int count = session.simulation.setup().type_count;
  std::vector<double> distances(static_cast<std::size_t>(count) * count, -infinity);
  distances[material_row(one, other, count)] = distances[material_row(other, one, count)] =
      distance;
  return distances;
}

double probability_from(const Value& share) {
  if (share.real() > 1) share.place.fail("a probability cannot be above 1");
  return share.real();
}

std::unique_ptr<Fix> make_bond_maker(const Session& session, const Arguments& a, Groups group) {
  const std::array types{session.type(a["itype"]), session.type(a["jtype"])};
  BondRule rule{.type = bond_type_from(a["bondtype"]),
                .group = group,
                .distances = distances_for(session, types[0], types[1], a["cutoff"].real()),
                .every = a["every"].integer(),
                .most_new = a["most"].integer()};
  for (const Clause& clause : a.given) {
    if (clause.key == "prob") {
      rule.probability = probability_from(clause["fraction"]);
      rule.seed = clause["seed"].integer();
    } else if (clause.key == "end") {
      const int type = types[clause["end"].text == "iparam" ? 0 : 1];
      if (clause["newtype"].integer() != type) {
        clause["newtype"].place.fail(fmt::format(
            "changing the type of a particle that has all its bonds is not supported; give {}",
            type));
      }
      if (clause["maxbond"].integer() > 0)
        rule.most_in_all.emplace_back(type, clause["maxbond"].integer());
    }
  }
  return std::make_unique<BondMaker>(std::move(rule));
}

std::unique_ptr<Fix> make_keyword_bond_maker(const Session& session, const Arguments& a,
                                             Groups group) {
  session.require_box(a);
  const Clause& reach = a.one_of({"gap", "distance"});
  BondRule rule{.type = a.has("bond_type") ? bond_type_from(a["bond_type"]) : unstated_bond,
                .group = group,
                .distances = {reach.values[0].real()},
                .spans_surfaces = reach.key == "gap",
                .every = a.has("every") ? a["every"].integer() : 0,
                .probability = probability_from(a["probability"]),
                .seed = a["seed"].integer()};
  if (const Clause* pair = a.find("materials")) {
    if (pair->values.size() != 2) pair->place.fail("this takes the names of two materials");
    rule.distances = distances_for(session, aspherix::material(session, pair->values[0]),
                                   aspherix::material(session, pair->values[1]), rule.distances[0]);
  }
  for (int type = 1; a.has("max_bonds") && type <= session.simulation.setup().type_count; ++type)
    rule.most_in_all.emplace_back(type, a["max_bonds"].integer());
  return std::make_unique<BondMaker>(std::move(rule));
}

bool replaces_contact(const Setup& setup, std::int64_t type) {
  if (setup.bond_types.replace_contacts) return true;
  if (type == bond_of_contact_model)
    return setup.pair_model && bonds_replace_contacts(*setup.pair_model);
  const auto law = setup.bond_types.laws.find(static_cast<int>(type));
  return law != setup.bond_types.laws.end() && law->second.replaces_contact;
}

/// Without a range of types, also those of the contact models and at walls.
void remove_bonds(Session& session, const Arguments& a, Groups group,
                  std::optional<std::pair<std::int64_t, std::int64_t>> types) {
  session.require_box(a);
  make_waiting_bonds(session);
  Engine& simulation = session.simulation;
  const Setup& setup = simulation.setup();
  const std::int64_t before = simulation.bond_count(false) + simulation.bond_count(true);
  const Particles& particles = simulation.particles();
  Bonds& bonds = simulation.edit_bonds();
  bonds.model_turn.is_spent = true;
  bool leaves_separators = false;
  bonds.edit_within(
      particles, [&](Index i) { return particles.in(i, group); },
      [&](Bond& bond) {
        const std::int64_t type =
            stated_type(bond.type, setup.pair_model && has_bonds(*setup.pair_model));
        if (type == separator_bond || (types && (type < types->first || type > types->second)))
          return true;
        if (!replaces_contact(setup, type)) return false;
        bond = {bond.ids, separator_bond};
        return leaves_separators = true;
      });
  if (ranks::any(leaves_separators)) bonds.allow_separators();
  for (Wall* wall : simulation.walls()) {
    if (!types) wall->bonds().remove_within(particles, group);
  }
  session.log.line(fmt::format(
      "Deleted {} bonds", before - simulation.bond_count(false) - simulation.bond_count(true)));
}

void add_bond_removal(Session& session) {
  const std::vector<Keyword> keywords{
      {"<option:remove|special>",
       "Has no effect: accepted for compatibility with LIGGGHTS. The bonds are always removed for "
       "good."},
      refused("undo", "Removed bonds are not kept; make new ones with `fix bond/create/gran`."),
      refused("any", "Only bonds with both particles in the group are removed; widen the group.")};
  session.add(
      {"delete_bonds <group:word> multi",
       "Removes the [bonds](guides/bonds.md) whose two particles are both in the group, and "
       "the bonds of its particles with walls.\n\n"
       "They do not count as broken.",
       keywords, [&session](const Arguments& a) {
         remove_bonds(session, a, session.group(a["group"]), std::nullopt);
       }});
  session.add({"delete_bonds <group:word> bond <type:word>",
               "Removes the bonds of a type, or of a range of types such as `1*2`, whose two "
               "particles are both in the group.",
               keywords, [&session](const Arguments& a) {
                 remove_bonds(session, a, session.group(a["group"]), range_in(a["type"]));
               }});
}

}  // namespace

void make_waiting_bonds(Session& session) {
  if (session.simulation.moment()) return;
  const auto is_waiting = [](const Named<BondMaker>& named) { return named.fix->is_waiting; };
  if (std::ranges::any_of(session.simulation.fixes().all<BondMaker>(), is_waiting)) session.run(0);
}

void warn_of_unwritten_separators(Session& session) {
  const std::int64_t count =
      session.simulation.bonds().separator_count(session.simulation.particles());
  if (count == 0) return;
  session.log.warn(
      fmt::format("{} pairs of fragments overlap without a force. A data file cannot hold that, so "
                  "a run from it would throw them apart; use 'write_restart' to go on",
                  count));
}

std::vector<Keyword> bonded_template_keywords() {
  return {
      {"bond_type <type:natural>",
       "The type of the template's [bonds](guides/bonds.md#templates-and-fibres). By default they "
       "are those of `cohesion bond` if the contact model has that, and otherwise of type 1."},
      {"bond_gap <length:nonnegative>",
       "Spheres of the template are bonded if their surfaces are nearer than this, after any "
       "scaling. By default it is 2% of the smallest radius."}};
}

std::int64_t template_bond_type(const Arguments& a) {
  return a.has("bond_type") ? bond_type_from(a["bond_type"]) : unstated_bond;
}

void bond_template(const Arguments& a, const Clause* pairs, ParticleKind& kind, Log& log) {
  if (pairs == nullptr) {
    bond_neighbours(kind, a.optional_real("bond_gap").value_or(0.02 * kind.smallest_radius()),
                    template_bond_type(a));
    if (const std::optional<Index> loose = first_loose_sphere(kind)) {
      log.warn(
          fmt::format("no chain of bonds leads from sphere 1 of this template to sphere {}, so it "
                      "falls apart; a wider 'bond_gap' would join them",
                      *loose + 1));
    }
    return;
  }
  if (a.has("bond_gap"))
    a.clause("bond_gap").place.fail("the bonds are listed, so they need no gap");
  const std::vector<Value> numbers = pairs->list("sphere");
  if (numbers.size() % 2 != 0) pairs->place.fail("each bond needs the numbers of two spheres");
  std::vector<std::array<Index, 2>> listed(numbers.size() / 2);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (numbers[k].integer() < 1 || numbers[k].integer() > kind.sphere_count()) {
      numbers[k].place.fail(
          fmt::format("the spheres are numbered from 1 to {}", kind.sphere_count()));
    }
    listed[k / 2][k % 2] = static_cast<Index>(numbers[k].integer() - 1);
  }
  at(pairs->place, [&] { bond_listed(kind, std::move(listed), template_bond_type(a)); });
}

void add_bond_commands(Session& session) {
  add_bond_style_commands(session);
  add_fix(
      session,
      {"bond/create/gran <every:natural> <itype:natural> <jtype:natural> <cutoff:positive> "
       "<bondtype:natural> <most:natural>",
       std::string(
           "Makes [bonds](guides/bonds.md) between the group's particles at every multiple of "
           "`every` steps.\n\n"
           "A particle of the material type `itype` and one of `jtype` get a bond of the type "
           "`bondtype` if their centres are nearer than `cutoff` and they have no bond yet. A "
           "particle gets at most `most` bonds at once, to its nearest partners. A pair whose "
           "bond has broken gets a new one too, so stop the fix with `fix_modify ID every 0`, or "
           "with `unfix`, once the bonds are made. The bonds stay.\n\n") +
           maker_outputs,
       {{"<end:iparam|jparam> <maxbond:count> <newtype:natural>",
         "The most bonds of this type that a particle of `itype`, or of `jtype`, may have. With "
         "0 there is no limit. `newtype` must be that same material type."},
        {"prob <fraction:nonnegative> <seed:integer>",
         "The probability that an eligible pair gets its bond at one turn."},
        {"doNorm <off:no|0>", "States that `cutoff` is a length, which is the default."},
        refused("doNorm <on:yes|1>",
                "To bond particles of different sizes by the gap between their surfaces, use "
                "`create_bonds gap`.")},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups group) {
         return make_bond_maker(session, a, group);
       }});
  session.add({"fix_modify <ID:word> every <steps:count>",
               "Changes the interval of a [fix "
               "bond/create/gran](commands/liggghts/fix_bond_create_gran.md). With 0, it makes no "
               "more bonds.",
               {},
               [&session](const Arguments& a) {
                 session.fix<BondMaker>(a["ID"], "a bond/create/gran").rule.every =
                     a["steps"].integer();
                 session.definitions.note_change(a["ID"].text, "every", a.words);
               }});
  add_bond_removal(session);
  add_accepted(
      session, "special_bonds <setting:word+>",
      "the command is accepted for compatibility with LIGGGHTS, whose granular pair styles "
      "do not read its weights. Bonded particles keep their contact, unless `atom_style` has "
      "`disableNormalContact 1`.");
  add_breakage_fix(session);
  add_bond_computes(session);
}

void add_bond_keyword_commands(Session& session) {
  add_bond_type_command(session);
  aspherix::add_keyword_fix(
      session,
      {"create_bonds",
       std::string(
           "Makes [bonds](guides/bonds.md) between particles that are near each other and have "
           "no bond yet, at the start of the next run.\n\n"
           "If `write_restart`, `write_data` or `remove_bonds` comes first, that command starts a "
           "run of no steps. A script that has read a restart file does not make the same bonds "
           "again, unless this command has a new `id`.\n\n"
           "Give either `gap` or `distance`. A new bond carries no load, and the contacts keep "
           "their friction history. ") +
           maker_outputs,
       {{"gap <length:nonnegative>", "Bonds the pairs whose surfaces are nearer than this."},
        {"distance <length:positive>", "Bonds the pairs whose centres are nearer than this."},
        {"bond_type <type:natural>",
         "The [bond_type](commands/keyword/bond_type.md) of the new bonds. By default they are "
         "those of `cohesion bond` if the contact model has that, and otherwise of type 1."},
        {"materials <names:list>",
         "Bonds only a particle of the first of two materials to one of the second."},
        {"max_bonds <count:natural>",
         "The most bonds of this type that a particle may have. It takes its nearest partners."},
        {"probability <share:nonnegative>", "The probability that an eligible pair gets its bond.",
         "1"},
        {"seed <seed:integer>", "The seed of the random numbers of `probability`.", "0"},
        {"every <steps:natural>",
         "Makes bonds at every multiple of so many steps instead. A pair whose bond has broken "
         "then gets a new one too."},
        aspherix::group_keyword()},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups group) {
         return make_keyword_bond_maker(session, a, group);
       }});
  aspherix::add(session,
                {"remove_bonds",
                 "Removes the [bonds](guides/bonds.md) whose two particles are both in a group, "
                 "and the bonds of its particles with walls.\n\n"
                 "They do not count as broken.",
                 {{"bond_type <type:natural>", "Removes only the bonds of this type."},
                  aspherix::group_keyword()},
                 [&session](const Arguments& a) {
                   std::optional<std::pair<std::int64_t, std::int64_t>> types;
                   if (a.has("bond_type"))
                     types.emplace(a["bond_type"].integer(), a["bond_type"].integer());
                   remove_bonds(session, a, aspherix::group_of(session, a), types);
                 }});
  add_breakage_keyword_command(session);
  add_bond_calculations(session);
}

}  // namespace scree
