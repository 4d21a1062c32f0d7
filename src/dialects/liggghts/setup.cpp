#include <algorithm>
#include <array>

#include "base/text.hpp"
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
  session.add({"units <system:si|cgs|micro|nano|lj>",
               "Sets the default time step and skin. Without it, they are those of `lj`.",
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
  session.add({"boundary <x:word> <y:word> <z:word>",
               "One letter for each axis, or for each face: `p` periodic (the default), `f` fixed "
               "(particles that cross it are lost), `s` shrink-wrapped, `m` growing.",
               {},
               [&session](const Arguments& a) { set_boundary(session, a); }});
  session.add({"create_box <types:natural> <region:word>",
               "Defines the box around a region, and the number of material types. A `prism` gives "
               "a tilted box.",
               {},
               [&session](const Arguments& a) {
                 const Region& region = session.region(a["region"]);
                 const Bounds bounds =
                     region.prism_shape() ? region.prism_shape()->upright : region.bounds();
                 if (norm(bounds.size()) >= 1e20) a["region"].place.fail("this region has no end");
                 session.simulation.create_box(bounds, a["types"].integer());
                 if (const auto& prism = region.prism_shape())
                   session.simulation.tilt_box(prism->tilt);
               }});
  session.add({"dimension <count:2|3>",
               "With 2, particles are discs of unit thickness in the plane of x and y.",
               {},
               [&session](const Arguments& a) {
                 if (a["count"].integer() == session.simulation.setup().cell.dimension) return;
                 session.require_no_box(a);
                 session.simulation.edit_setup().cell.dimension =
                     static_cast<int>(a["count"].integer());
               }});
  session.add({"clear",
               "Undoes everything but the variables, the log and the working folder.",
               {},
               [&session](const Arguments&) {
                 session.clear();
                 set_units(session.simulation, "lj");
               }});
  session.add({"timestep <dt:positive>", "Sets the time step.", {}, [&session](const Arguments& a) {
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
  session.add({"neighbor <skin:nonnegative> <style:bin|nsq|multi>",
               "Suggests a first skin for the pair list. Scree tunes it, which changes no result. "
               "A servo in `mode auto` slows down within this distance of particles.",
               {},
               set_skin});
  session.add(
      {"neighbor_skin <skin:nonnegative>", "Short for `neighbor <skin> bin`.", {}, set_skin});
  add_accepted(session, "neigh_settings <binsize:positive...>", "Scree sizes the bins itself.");
  session.add(
      {"neigh_modify",
       "Excludes pairs from contact. Lists are always rebuilt in time, whatever else is set.",
       {{"exclude group <group1:word> <group2:word>", "No contacts between these groups."},
        {"exclude type <type1:natural> <type2:natural>", "No contacts between these types."},
        {"exclude molecule <group:word>",
         "No contacts within a molecule, between spheres of this group. Those of a clump never "
         "meet."},
        {"exclude none", "Ends all exclusions."},
        {"include <group:word>", "Only particles of this group meet each other. Walls act on all."},
        {"<tuning:delay|every|page|one|binsize|contact_distance_factor> <value>",
         "Has no effect: the lists miss no contact, and Scree sizes them itself."},
        {"<policy:check|once> <on:yes|no>", "The same."}},
       [&session](const Arguments& a) { modify_neighbours(session, a); }});
}

void set_hybrid_style(Session& session, const Arguments& a) {
  const std::vector<Value> styles = a.head.list("style");
  for (const Value& style : styles) {
    if (style.text == "atomic" || style.text == "molecular") continue;
    // By itself, a style is accepted or refused with its own advice.
    std::ignore = session.interpreter.commands().parse({a.words[0], style});
  }
  if (std::ranges::none_of(styles, [](const Value& style) {
        return style.text == "granular" || style.text == "sphere";
      })) {
    throw Error("particles are spheres, so one of the styles must be 'granular' or 'sphere'");
  }
  session.note_definition(ObjectId::setting("atom style"), a);
}

void add_accepted_commands(Session& session) {
  add_accepted(session, "atom_style <style:granular|sphere>", "particles are spheres.");
  session.add({"atom_style hybrid <style:word+>",
               "`granular` or `sphere`, perhaps with `atomic` or `molecular`, which add nothing.",
               {},
               [&session](const Arguments& a) { set_hybrid_style(session, a); }});
  session.add(
      {"mass <type:word> <mass:positive>",
       "Only with `atom_style hybrid`, where LIGGGHTS asks for it and does not use it: each "
       "particle has its own mass.",
       {},
       [&session](const Arguments&) {
         if (session.definitions.words_of(ObjectId::setting("atom style")) != nullptr) return;
         throw Error("each particle has its own mass; use 'set type N mass M', or a density");
       }});
  add_accepted(session, "modify_timing <setting:word+>", "it only times fixes.");
  add_accepted(session, "package <accelerator:cuda|gpu|omp> <setting:word...>",
               "Scree chooses its own threads and device.");
  const char* storage = "Has no effect: it is about how particles are stored.";
  add_accepted(session, "atom_modify", "particles are sorted and found as needed.",
               {{"map <style:array|hash>", storage},
                {"sort <every:count> <size>", storage},
                {"first <group:word>", storage}});
  add_accepted(session, "suffix <accelerator:word>", "Scree chooses its own threads and device.");
  add_accepted(session, "box tilt <limit:small|large>", "any tilt is allowed.");
  add_accepted(session, "run_style verlet", "there is no other.");
  add_accepted(session, "newton <setting:word+>", "a pair is computed wherever it is needed.");
  add_accepted(session, "communicate <setting:word+>", "velocities are always known.");
  session.add(
      {"processors <setting:word+>",
       "Has no effect: Scree divides space among the ranks itself, and follows the particles.",
       {},
       [&session](const Arguments& a) {
         if (std::ranges::count(a.words, "file", &Word::text) == 0) return;
         session.log.warn("'processors ... file' writes nothing: the ranks form no fixed grid");
       }});
  add_accepted(session, "force_dt_reset <on:yes|no>",
               "the time step may change between any two runs.");
  add_accepted(session, "write_restart_on_signal <on:yes|no>",
               "a [signal](guides/clusters.md) that ends a job always leaves a checkpoint.");
  add_accepted(session, "soft_particles <on:yes|no>", "any positive modulus is allowed.");
  add_accepted(session, "hard_particles <on:yes|no>", "any positive modulus is allowed.");
}

}  // namespace

void add_setup_commands(Session& session) {
  set_units(session.simulation, "lj");
  add_box_commands(session);
  add_neighbour_commands(session);
  add_accepted_commands(session);
}

}  // namespace scree
