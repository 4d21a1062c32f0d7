#include "dialects/common/particles/creation.hpp"

#include <algorithm>

#include "dialects/common/particles/edits.hpp"
#include "dialects/liggghts/commands.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"
#include "population/remover.hpp"

namespace scree {
namespace {

void create_single(Session& session, const Arguments& a) {
  session.require_box(a);
  const Vec3 centre = distances(session, a);
  const Cell& cell = session.simulation.setup().cell;
  bool is_refused = false;
  for (int k = 0; k < 3 && !a["remap"].yes(); ++k) {
    const bool is_beyond = cell.fractions_of(centre)[k] < 0 || cell.fractions_of(centre)[k] > 1;
    is_refused = is_refused || (cell.periodic(k) && is_beyond);
  }
  if (is_refused ||
      !session.simulation.add_particle({.type = session.type(a["type"]), .centre = centre})) {
    a["x"].place.fail("this point lies outside the box");
  }
}

void create_random(Session& session, const Arguments& a) {
  session.require_box(a);
  create_at_random(session,
                   {a["region"].text == "NULL" ? nullptr : &a["region"], a["all_in"].real()},
                   a["count"], a["seed"].integer(),
                   [&session, type = session.type(a["type"])](const Vec3& centre) {
                     return session.simulation.add_particle({.type = type, .centre = centre});
                   });
}

void fill_lattice(Session& session, const Arguments& a) {
  session.require_box(a);
  std::vector<int> types(session.lattice.basis.size(), session.type(a["type"]));
  for (const Clause& clause : a.given) {
    if (clause.key != "basis") continue;
    if (clause["point"].integer() > std::ssize(types)) {
      clause["point"].place.fail("the lattice has no such point");
    }
    types[clause["point"].integer() - 1] = session.type(clause["type"]);
  }
  const std::int64_t created = create_on_lattice(
      session, {a.head.find("region"), a["all_in"].real()}, [&](const Vec3& p, std::size_t k) {
        return session.simulation.add_particle({.type = types[k], .centre = p});
      });
  session.log.line(fmt::format("Created {} atoms", created));
}

ParticleTest with_whole_molecules(const Particles& particles, ParticleTest test) {
  std::vector<double> molecules;
  for (const Index i : members(particles, all_particles)) {
    if (particles.molecule(i) != 0 && test(particles, i))
      molecules.push_back(particles.molecule(i));
  }
  molecules = ranks::pool(molecules);
  std::ranges::sort(molecules);
  return [molecules, own = std::move(test)](const Particles& p, Index i) {
    return own(p, i) || std::ranges::binary_search(molecules, p.molecule(i));
  };
}

void add_deletion(Session& session, const std::string& pattern, const char* help,
                  std::function<ParticleTest(const Arguments&)> test_from) {
  session.add(
      {"delete_atoms " + pattern,
       help,
       {{"compress <on:yes|no>", "Then gives the others the IDs from 1 on, in their order.", "yes"},
        {"mol <on:yes|no>",
         "Also removes the rest of their molecules. A clump always goes as a whole.", "no"}},
       [&session, make = std::move(test_from)](const Arguments& a) {
         session.require_box(a);
         ParticleTest test = make(a);
         if (a["mol"].yes())
           test = with_whole_molecules(session.simulation.particles(), std::move(test));
         const std::int64_t deleted =
             remove_particles(session.simulation.edit_particles(), {.tests = {test}});
         if (a["compress"].yes()) session.simulation.compress_ids();
         session.log.line(fmt::format("Deleted {} atoms, new total = {}", deleted,
                                      count(session.simulation.particles())));
       }});
}

void add_deletions(Session& session) {
  add_deletion(session, "group <group:word>", "Removes a group's particles.",
               [&session](const Arguments& a) {
                 return std::bind_front(&Selection::holds, Selection{session.group(a["group"])});
               });
  add_deletion(session, "region <region:word>", "Removes those in a region.",
               [&session](const Arguments& a) {
                 return std::bind_front(&Selection::holds,
                                        Selection{.region = session.region(a["region"])});
               });
  add_deletion(session, "porosity <region:word> <share:nonnegative> <seed:integer>",
               "Removes a random share of them.", [&session](const Arguments& a) {
                 return [region = session.region(a["region"]),
                         is_drawn = random_share(a["share"].real(), a["seed"].integer())](
                            const Particles& p, Index i) {
                   return region.contains(centre_of(p, i)) && is_drawn(p, i);
                 };
               });
  add_deletion(session, "overlap <distance:positive> <group:word> <others:word>",
               "Removes particles of a group until none has its centre within a distance of one of "
               "the others.",
               [&session](const Arguments& a) {
                 return crowding(session.simulation, a["distance"].real(),
                                 session.group(a["group"]), session.group(a["others"]));
               });
}

std::unique_ptr<Fix> removal_from(const Session& session, const Arguments& a, Groups group) {
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  RemovalSettings settings{.criterion = {{std::bind_front(&Selection::holds, selection)}},
                           .every = a["nevery"].integer(),
                           .mass_rate = a["massrate"].real(),
                           .total_mass = a.optional_real("target_mass").value_or(infinity),
                           .seed = a["seed"].integer()};
  if (a.has("atomtype"))
    settings.criterion.tests.push_back(being_of_type(session.type(a["atomtype"])));
  if (const Value* radius = a.clause("style").find("radius"))
    settings.least_radius = radius->real();
  return make_remover(std::move(settings));
}

}  // namespace

void add_creation_commands(Session& session) {
  session.add(
      {"replicate <x:natural> <y:natural> <z:natural>",
       "Makes the box so many times as long along each edge, and fills it with "
       "[copies](guides/insertion.md#replicating-a-sample) of the "
       "particles and the contacts between them.",
       {{"offset <x> <y> <z>", "The distances between copies. By default, the lengths of the box."},
        {"shift <x> <y> <z>", "Then moves the box and all particles.", "0 0 0"}},
       [&session](const Arguments& a) {
         replicate_sample(session, a, {a["x"].integer(), a["y"].integer(), a["z"].integer()});
       }});
  session.add({"lattice <style:none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom> <scale:positive>",
               "Points for `create_atoms`, and a unit of distance. The scale is the size of a "
               "cell; in `lj` units, the number of points in unit volume.",
               {{"origin <x> <y> <z>", "A shift, in spacings.", "0 0 0"},
                {"orient <axis:x|y|z> <x> <y> <z>",
                 "The direction of the lattice that lies along an axis."},
                {"spacing <x:positive> <y:positive> <z:positive>",
                 "The unit of distance, in scales. By default the extent of a cell."},
                {"<edge:a1|a2|a3> <x> <y> <z>", "An edge of a `custom` cell."},
                {"basis <x> <y> <z>", "A point of it."}},
               [&session](const Arguments& a) { define_lattice(session, a, a["style"].text); }});
  session.add(
      {"create_atoms <type:natural> single <x> <y> <z>",
       "Adds one particle, of diameter 1 and density 1 until `set` changes that.",
       {units_keyword(),
        {"remap <on:yes|no>",
         "Wraps a point beyond a periodic face into the box. With `no`, it is an error.", "yes"}},
       [&session](const Arguments& a) { create_single(session, a); }});
  session.add(
      {"create_atoms <type:natural> random <count:count> <seed:integer> <region:word>",
       "Adds such particles at random in a region, or with `NULL` in the box. They may overlap.",
       {units_keyword(),
        {"all_in <distance:nonnegative>", "Keeps them this far inside the region.", "0"}},
       [&session](const Arguments& a) { create_random(session, a); }});
  const std::vector<Keyword> on_lattice{
      units_keyword(),
      {"basis <point:natural> <type:natural>", "Another type for one point of the cell."},
      {"all_in <distance:nonnegative>", "Keeps them this far inside the region.", "0"}};
  const auto fill = [&session](const Arguments& a) { fill_lattice(session, a); };
  session.add({"create_atoms <type:natural> box",
               "Adds one at each point of the lattice in the box.", on_lattice, fill});
  session.add({"create_atoms <type:natural> region <region:word>", "The same in a region.",
               on_lattice, fill});
  add_deletions(session);
  add_fix(session, {"remove",
                    "Takes mass out of a group at a rate; see [removal](guides/insertion.md#removal). "
                    "Outputs: the number and the mass removed.",
                    {{"nevery <steps:natural>", "The steps between removals. Required."},
                     {"massrate <rate:positive>", "The mass in unit time. Required."},
                     {"style delete", "Deletes particles at random.", "delete"},
                     {"style shrink delete_below <radius:positive>",
                      "Or shrinks them all, and deletes those that fall below this radius."},
                     {"seed <seed:integer>", "For the random choice.", "1"},
                     {"region <region:word>", "Only in this region."},
                     {"atomtype <type:natural>", "Only of this type."},
                     {"target_mass <mass:nonnegative>", "The total at which it stops."}},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return removal_from(session, a, group);
                    }});
}

}  // namespace scree
