#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

void set_boundary(Session& session, const Arguments& a) {
  Cell cell = session.simulation.setup().cell;
  for (int axis = 0; axis < 3; ++axis) {
    const Value& letters = a.head.values[axis];
    at(letters.place, [&] { cell.set_faces(axis, letters.text); });
  }
  session.simulation.edit_setup().stated.boundary = true;
  if (cell.faces == session.simulation.setup().cell.faces) return;
  session.require_no_box(a);
  session.simulation.edit_setup().cell = cell;
}

void modify_neighbours(Session& session, const Arguments& a) {
  for (const Clause& clause : a.given) {
    if (clause.key == "include") {
      session.simulation.edit_setup().exclusions.included = session.group(clause["group"]);
    }
    if (clause.key != "exclude") continue;
    Exclusions& exclusions = session.simulation.edit_setup().exclusions;
    if (clause.find("group1") != nullptr) {
      exclusions.groups.emplace_back(session.group(clause["group1"]),
                                     session.group(clause["group2"]));
    } else if (clause.find("type1") != nullptr) {
      // The box, and so the number of types, may come later.
      const auto type = [&](const char* name) {
        return static_cast<int>(std::min<std::int64_t>(clause[name].integer(), 1'000'000));
      };
      exclusions.types.emplace_back(type("type1"), type("type2"));
    } else if (clause.find("group") != nullptr) {
      exclusions.groups.emplace_back(session.group(clause["group"]), own_molecule);
    } else {
      exclusions = {.included = exclusions.included};
    }
  }
}

void add_box_commands(Session& session) {
  session.add(
      {"units <system:si|cgs|micro|nano|lj>",
       "Selects the system of units, and resets the time step and the neighbour list skin to that "
       "system's defaults.\n\n"
       "Scree does not convert the numbers in a script, so give them all in one consistent system. "
       "The default time step and skin are 1e-8 and 0.001 for `si`, 1e-8 and 0.1 for `cgs`, 2 and "
       "0.1 for `micro`, 0.00045 and 0.1 for `nano`, and 0.005 and 0.3 for `lj`. Without this "
       "command, the LIGGGHTS dialect uses the dimensionless `lj` units.\n\n"
       "The units cannot change once the simulation box exists.",
       {},
       [&session](const Arguments& a) {
         const bool restated = a["system"].text == session.simulation.setup().units;
         if (restated && session.simulation.setup().type_count > 0) return;
         session.require_no_box(a);
         set_units(session.simulation, a["system"].text);
         StatedSettings& stated = session.simulation.edit_setup().stated;
         stated.skin = stated.timestep = false;
         stated.units = true;
       }});
  session.add(
      {"boundary <x:word> <y:word> <z:word>",
       "Sets the boundary conditions of the simulation box along x, y and z.\n\n"
       "Each value is one letter for both faces of that axis, or two letters for the lower and the "
       "upper face. `p` is periodic, which is the default and must apply to both faces. `f` is "
       "fixed: a particle that crosses the face is lost. `s` is shrink-wrapped: the face follows "
       "the outermost particles, inwards and outwards. `m` also follows the outermost particles, "
       "but never moves inside its initial position.\n\n"
       "A face of the box is not a wall; use [fix wall/gran](commands/liggghts/fix_wall_gran.md) "
       "to confine particles. Once the box exists, only "
       "[change_box](commands/liggghts/change_box.md) can change its boundary conditions.",
       {},
       [&session](const Arguments& a) { set_boundary(session, a); }});
  session.add({"create_box <types:natural> <region:word>",
               "Creates the simulation box from the bounding box of a region, and sets the number "
               "of material types.\n\n"
               "`types` is the number of material types (atom types in LIGGGHTS) that particles "
               "and walls can have; they are numbered from 1. `region` is the ID of a region of "
               "finite size. A `prism` region gives a tilted (triclinic) box. The box must exist "
               "before particles, groups or fixes are defined.",
               {},
               [&session](const Arguments& a) {
                 const Region& region = session.region(a["region"]);
                 const Bounds bounds =
                     region.prism_shape() ? region.prism_shape()->upright : region.bounds();
                 if (norm(bounds.size()) >= 1e20) {
                   a["region"].place.fail(
                       "this region is unbounded; the box needs a region of finite size");
                 }
                 session.simulation.create_box(bounds, a["types"].integer());
                 if (const auto& prism = region.prism_shape())
                   session.simulation.tilt_box(prism->tilt);
               }});
  session.add(
      {"dimension <count:2|3>",
       "Sets the number of spatial dimensions, which is 3 by default.\n\n"
       "In two dimensions, particles are discs of unit thickness in the x-y plane, with the moment "
       "of inertia ½mr². The dimension cannot change once the simulation box exists.",
       {},
       [&session](const Arguments& a) {
         if (a["count"].integer() == session.simulation.setup().cell.dimension) return;
         session.require_no_box(a);
         session.simulation.edit_setup().cell.dimension = static_cast<int>(a["count"].integer());
       }});
  session.add({"clear",
               "Deletes the simulation and restores all settings to their defaults, so that one "
               "script can run several independent simulations.\n\n"
               "Variables, the log file and the working directory are kept.",
               {},
               [&session](const Arguments&) {
                 session.clear();
                 set_units(session.simulation, "lj");
               }});
  session.add(
      {"timestep <dt:positive>",
       "Sets a fixed time step `dt`, in units of time.\n\n"
       "The time step may change between runs. Its default depends on the "
       "[units](commands/liggghts/units.md). See [choosing a time step](guides/time-step.md).",
       {},
       [&session](const Arguments& a) {
         session.simulation.set_timestep(a["dt"].real());
         session.simulation.edit_setup().stated.timestep = true;
       }});
  session.add(auto_timestep_command(session, "timestep"));
}

void add_neighbour_commands(Session& session) {
  const auto set_skin = [&session](const Arguments& a) {
    session.simulation.edit_setup().skin = a["skin"].real();
    session.simulation.edit_setup().stated.skin = true;
  };
  session.add(
      {"neighbor <skin:nonnegative> <style:bin|nsq|multi>",
       "Sets the initial skin distance of the neighbour list.\n\n"
       "`skin` is a length: pairs of particles whose surfaces are closer than this are listed as "
       "possible contacts. Scree tunes the skin of its list during a run, which affects the speed "
       "but not the results. The styles `bin`, `nsq` and `multi` are equivalent.\n\n"
       "The value given here affects the motion in one case: a [servo "
       "wall](guides/servos.md#servos) in `mode auto` slows down within this distance of the "
       "particles.",
       {},
       set_skin});
  session.add({"neighbor_skin <skin:nonnegative>",
               "Sets the initial skin distance of the neighbour list, as "
               "[neighbor](commands/liggghts/neighbor.md) does with the style `bin`.\n\n"
               "`skin` is a length. Scree tunes the skin of its list during a run, which affects "
               "the speed but not the results.",
               {},
               set_skin});
  add_accepted(session, "neigh_settings <binsize:positive...>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree chooses the bin "
               "size of the neighbour search itself.");
  session.add(
      {"neigh_modify",
       "Excludes chosen pairs of particles from contact, so that they pass through each other.\n\n"
       "Exclusions accumulate until `exclude none`. The keywords with which LIGGGHTS schedules "
       "neighbour list builds have no effect, because Scree always rebuilds the list before a "
       "contact could be missed.",
       {{"exclude group <group1:word> <group2:word>",
         "Excludes contacts between a particle of `group1` and a particle of `group2`."},
        {"exclude type <type1:natural> <type2:natural>",
         "Excludes contacts between particles of the material types `type1` and `type2`."},
        {"exclude molecule <group:word>",
         "Excludes contacts between spheres of this group that have the same molecule ID. The "
         "spheres of one clump never interact, even without this keyword."},
        {"exclude none", "Removes all exclusions that earlier `exclude` keywords have set."},
        {"include <group:word>",
         "Restricts contacts between particles to the members of this group. Walls still act on "
         "all particles."},
        {"<tuning:delay|every|page|one|binsize|contact_distance_factor> <value>",
         "Has no effect: accepted for compatibility with LIGGGHTS. Scree sizes the neighbour list "
         "and decides when to rebuild it."},
        {"<policy:check|once> <on:yes|no>",
         "Has no effect: accepted for compatibility with LIGGGHTS. Scree always checks whether the "
         "neighbour list needs rebuilding."}},
       [&session](const Arguments& a) { modify_neighbours(session, a); }});
}

void set_hybrid_style(Session& session, const Arguments& a) {
  const std::vector<Value> styles = a.head.list("style");
  for (std::size_t k = 0; k < styles.size(); ++k) {
    const Value& style = styles[k];
    if (style.text == "bond/gran")
      k += take_bond_atom_style(session, std::span(styles).subspan(k + 1));
    if (style.text == "atomic" || style.text == "molecular" || style.text == "bond/gran") continue;
    // By itself, a style is accepted or refused with its own advice.
    std::ignore = session.interpreter.commands().parse({a.words[0], style});
  }
  if (std::ranges::none_of(styles, [](const Value& style) {
        return style.text == "granular" || style.text == "sphere" || style.text == "superquadric";
      })) {
    throw Error("particles are spheres, so one of the styles must be 'granular' or 'sphere'");
  }
  session.note_definition(ObjectId::setting("atom style"), a);
}

void add_accepted_commands(Session& session) {
  add_accepted(session, "atom_style <style:granular|sphere>",
               "the command is accepted for compatibility with LIGGGHTS, as any particle in Scree "
               "may be a sphere.");
  session.add(
      {"atom_style superquadric",
       "Declares that the particles are [superquadrics](guides/shapes.md#superquadrics).\n\n"
       "Scree needs this only to read the columns of a [data "
       "file](reference/scripts.md#input-files): ID, type, density, the three semi-axes, the two "
       "blockiness exponents, x, y and z. With any atom style, particles of all shapes can be "
       "mixed.",
       {},
       [&session](const Arguments& a) {
         session.note_definition(ObjectId::setting("atom style"), a);
       }});
  session.add({"atom_style hybrid <style:word+>",
               "Declares a combination of atom styles, as LIGGGHTS scripts do when their spheres "
               "need molecule IDs or bonds.\n\n"
               "One of the styles must be `granular` or `sphere`. `atomic` and `molecular` may be "
               "listed too, but add nothing, because every particle in Scree can have a molecule "
               "ID. The order of the styles gives the columns of a hybrid [data "
               "file](reference/scripts.md#input-files) whose heading does not name them.\n\n"
               "`bond/gran` may be listed for [bonds](guides/bonds.md), followed by `n_bondtypes "
               "N` and `bonds_per_atom N`, which set no limit here, and by `disableNormalContact "
               "1`, with which bonded particles have no contact force until their bond breaks.",
               {},
               [&session](const Arguments& a) { set_hybrid_style(session, a); }});
  session.add({"mass <type:word> <mass:positive>",
               "Accepts the mass per type that LIGGGHTS requires with `atom_style hybrid`, and "
               "ignores it as LIGGGHTS does.\n\n"
               "Each particle has its own mass, which follows from its diameter and density; "
               "[set](commands/liggghts/set.md) changes it. Without `atom_style hybrid`, this "
               "command is an error.",
               {},
               [&session](const Arguments&) {
                 const auto* style = session.definitions.words_of(ObjectId::setting("atom style"));
                 if (style != nullptr && style->at(1).text == "hybrid") return;
                 throw Error(
                     "each particle has its own mass; use 'set type N mass M', or a density");
               }});
  add_accepted(session, "modify_timing <setting:word+>",
               "the command is accepted for compatibility with LIGGGHTS, where it measures the "
               "time spent in fixes. Scree prints its own timings at the end of a script.");
  add_accepted(session, "package <accelerator:cuda|gpu|omp> <setting:word...>",
               "the command is accepted for compatibility with LIGGGHTS, where it configures an "
               "accelerator package. Scree selects its [threads](guides/clusters.md#threads) and "
               "its [GPU](guides/gpu.md) outside the script.");
  const char* storage =
      "Has no effect: accepted for compatibility with LIGGGHTS, where it controls how particles "
      "are stored in memory.";
  add_accepted(session, "atom_modify",
               "the command is accepted for compatibility with LIGGGHTS, but Scree sorts particles "
               "and looks them up by ID as needed.",
               {{"map <style:array|hash>", storage},
                {"sort <every:count> <size>", storage},
                {"first <group:word>", storage}});
  add_accepted(
      session, "suffix <accelerator:word>",
      "the command is accepted for compatibility with LIGGGHTS, where it selects accelerated "
      "variants of styles. Scree selects its [threads](guides/clusters.md#threads) and its "
      "[GPU](guides/gpu.md) outside the script.");
  add_accepted(session, "box tilt <limit:small|large>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree allows any tilt "
               "of the box.");
  add_accepted(session, "run_style verlet",
               "the command is accepted for compatibility with LIGGGHTS, as Scree always "
               "integrates by the velocity Verlet method.");
  add_accepted(session, "newton <setting:word+>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree computes a "
               "contact on each MPI rank that needs it.");
  add_accepted(session, "communicate <setting:word+>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree always "
               "exchanges the velocities of ghost particles between MPI ranks.");
  session.add(
      {"processors <setting:word+>",
       "Has no effect: the command is accepted for compatibility with LIGGGHTS, but Scree chooses "
       "the domain decomposition itself and balances the load as the particles move.\n\n"
       "The option `file` writes no file and gives a warning, because the MPI ranks form no fixed "
       "grid.",
       {},
       [&session](const Arguments& a) {
         if (std::ranges::count(a.words, "file", &Word::text) == 0) return;
         session.log.warn("'processors ... file' writes nothing: the ranks form no fixed grid");
       }});
  add_accepted(session, "force_dt_reset <on:yes|no>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree always allows "
               "the time step to change between runs.");
  add_accepted(session, "write_restart_on_signal <on:yes|no>",
               "the command is accepted for compatibility with LIGGGHTS, but Scree always writes a "
               "checkpoint when a [signal](guides/clusters.md#stopping-and-resuming) ends a job.");
  add_accepted(session, "soft_particles <on:yes|no>",
               "the command is accepted for compatibility with LIGGGHTS, where it permits a very "
               "low Young's modulus. Scree allows any positive modulus.");
  add_accepted(session, "hard_particles <on:yes|no>",
               "the command is accepted for compatibility with LIGGGHTS, where it permits a very "
               "high Young's modulus. Scree allows any positive modulus.");
}

}  // namespace

void add_setup_commands(Session& session) {
  set_units(session.simulation, "lj");
  add_box_commands(session);
  add_neighbour_commands(session);
  add_accepted_commands(session);
}

}  // namespace scree
