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
  session.add({"delete_atoms " + pattern,
               help,
               {{"compress <on:yes|no>",
                 "With `yes`, the remaining particles are renumbered consecutively from 1, in the "
                 "order of their IDs.",
                 "yes"},
                {"mol <on:yes|no>",
                 "With `yes`, all particles that share a molecule ID with a deleted particle are "
                 "deleted too. A clump is always deleted as a whole.",
                 "no"}},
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
  add_deletion(session, "group <group:word>", "Deletes all particles of a group.",
               [&session](const Arguments& a) {
                 return std::bind_front(&Selection::holds, Selection{session.group(a["group"])});
               });
  add_deletion(
      session, "region <region:word>", "Deletes all particles whose centres are in a region.",
      [&session](const Arguments& a) {
        return std::bind_front(&Selection::holds, Selection{.region = session.region(a["region"])});
      });
  add_deletion(session, "porosity <region:word> <share:nonnegative> <seed:integer>",
               "Deletes a random fraction of the particles whose centres are in a region.\n\n"
               "`share` is the probability, from 0 to 1, with which each particle is deleted, and "
               "`seed` is the seed of the random numbers.",
               [&session](const Arguments& a) {
                 return [region = session.region(a["region"]),
                         is_drawn = random_share(a["share"].real(), a["seed"].integer())](
                            const Particles& p, Index i) {
                   return region.contains(centre_of(p, i)) && is_drawn(p, i);
                 };
               });
  add_deletion(session, "overlap <distance:positive> <group:word> <others:word>",
               "Deletes particles that are too close to other particles.\n\n"
               "Particles of `group` are deleted until none of them has its centre within "
               "`distance` of the centre of a particle of the group `others`. The two groups may "
               "be the same. The test does not use the radii.",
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
  const std::string of_new_particles =
      "\n\nNew particles have a diameter of 1 and a density of 1 until "
      "[set](commands/liggghts/set.md) changes them, and overlaps are not checked. To generate a "
      "packing without overlaps, use [fix insert/pack](commands/liggghts/fix_insert_pack.md).";
  session.add({"replicate <x:natural> <y:natural> <z:natural>",
               "Enlarges the simulation box, and fills it with "
               "[copies](guides/insertion.md#replicating-a-sample) of the existing particles.\n\n"
               "`x`, `y` and `z` are the numbers of copies along the three edges of the box, "
               "including the original. The copies keep the groups, properties, velocities and "
               "contact history of the original particles. Walls and regions are not copied.",
               {{"offset <x> <y> <z>",
                 "The distances between neighbouring copies along x, y and z. The default is the "
                 "edge lengths of the original box."},
                {"shift <x> <y> <z>",
                 "Translates the box and all particles by this vector after copying.", "0 0 0"}},
               [&session](const Arguments& a) {
                 replicate_sample(session, a,
                                  {a["x"].integer(), a["y"].integer(), a["z"].integer()});
               }});
  session.add(
      {"lattice <style:none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom> <scale:positive>",
       "Defines a lattice, whose points [create_atoms](commands/liggghts/create_atoms_region.md) "
       "fills with particles.\n\n"
       "The styles are simple cubic (`sc`), body-centred cubic (`bcc`), face-centred cubic "
       "(`fcc`), hexagonal close-packed (`hcp`) and `diamond`; and in two dimensions square "
       "(`sq`), centred square (`sq2`) and hexagonal (`hex`). `custom` builds a unit cell from "
       "`a1`, `a2`, `a3` and `basis`, and `none` has no points.\n\n"
       "`scale` is the lattice constant, which is the edge length of the unit cell. In `lj` units "
       "it is instead the number of lattice points per unit volume. The lattice spacings are also "
       "the unit of distance for commands that are given `units lattice`.",
       {{"origin <x> <y> <z>",
         "Shifts the lattice by these fractions of the lattice spacings along x, y and z.",
         "0 0 0"},
        {"orient <axis:x|y|z> <x> <y> <z>",
         "Rotates the lattice so that the given lattice direction lies along the x, y or z axis of "
         "the box. The three directions must be orthogonal and right-handed."},
        {"spacing <x:positive> <y:positive> <z:positive>",
         "Sets the lattice spacings along x, y and z, as multiples of the lattice constant. The "
         "default is the extent of the unit cell along each axis."},
        {"<edge:a1|a2|a3> <x> <y> <z>",
         "An edge vector of a `custom` unit cell, in units of the lattice constant."},
        {"basis <x> <y> <z>",
         "Adds a point to a `custom` unit cell, as fractions of its three edge vectors. Repeat the "
         "keyword for each point."}},
       [&session](const Arguments& a) { define_lattice(session, a, a["style"].text); }});
  session.add(
      {"create_atoms <type:natural> single <x> <y> <z>",
       "Creates one particle of a material type at the position (`x`, `y`, `z`), which must be "
       "inside the simulation box." +
           of_new_particles,
       {units_keyword(),
        {"remap <on:yes|no>",
         "With `yes`, a position beyond a periodic face is wrapped into the box. With `no`, such a "
         "position is an error.",
         "yes"}},
       [&session](const Arguments& a) { create_single(session, a); }});
  session.add(
      {"create_atoms <type:natural> random <count:count> <seed:integer> <region:word>",
       "Creates `count` particles of a material type at random positions, where they may "
       "overlap.\n\n"
       "`seed` is the seed of the random numbers. `region` is the ID of the region to fill, or "
       "`NULL` for the whole box." +
           of_new_particles,
       {units_keyword(),
        {"all_in <distance:nonnegative>",
         "The minimum distance between the centre of a new particle and the surface of the region.",
         "0"}},
       [&session](const Arguments& a) { create_random(session, a); }});
  const std::vector<Keyword> on_lattice{
      units_keyword(),
      {"basis <point:natural> <type:natural>",
       "Gives another material type to the particles at one basis point of the unit cell. The "
       "points are numbered from 1."},
      {"all_in <distance:nonnegative>",
       "The minimum distance between the centre of a new particle and the surface of the region.",
       "0"}};
  const auto fill = [&session](const Arguments& a) { fill_lattice(session, a); };
  session.add({"create_atoms <type:natural> box",
               "Creates a particle of a material type at each point of the current "
               "[lattice](commands/liggghts/lattice.md) that is inside the simulation box." +
                   of_new_particles,
               on_lattice, fill});
  session.add({"create_atoms <type:natural> region <region:word>",
               "Creates a particle of a material type at each point of the current "
               "[lattice](commands/liggghts/lattice.md) that is inside both a region and the "
               "simulation box." +
                   of_new_particles,
               on_lattice, fill});
  add_deletions(session);
  add_fix(
      session,
      {"remove",
       "[Removes particles](guides/insertion.md#removal) of a group at a given mass flow rate, by "
       "deleting or shrinking them.\n\n"
       "If one removal event takes too much or too little mass, the next one compensates. A clump "
       "is deleted as a whole, and cannot shrink.\n\n"
       "Outputs: the total number of particles (`f_ID[1]`) and the total mass (`f_ID[2]`) that the "
       "fix has removed.",
       {{"nevery <steps:natural>", "The number of time steps between removal events. Required."},
        {"massrate <rate:positive>", "The mass to remove per unit time. Required."},
        {"style delete", "Removes mass by deleting randomly chosen particles.", "delete"},
        {"style shrink delete_below <radius:positive>",
         "Removes mass by shrinking all eligible particles at constant density. A particle is "
         "deleted when its radius would fall below this value."},
        {"seed <seed:integer>",
         "The seed of the random numbers that choose the particles to delete.", "1"},
        {"region <region:word>", "Removes only particles whose centres are in this region."},
        {"atomtype <type:natural>", "Removes only particles of this material type."},
        {"target_mass <mass:nonnegative>",
         "Stops the removal once this total mass has been removed. By default there is no limit."}},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups group) { return removal_from(session, a, group); }});
}

}  // namespace scree
