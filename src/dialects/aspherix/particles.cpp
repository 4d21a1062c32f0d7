#include "dialects/aspherix/commands.hpp"
#include "dialects/common/particles/creation.hpp"
#include "dialects/common/particles/edits.hpp"
#include "dialects/common/particles/templates.hpp"
#include "population/creation.hpp"

namespace scree::aspherix {
namespace {

/// What `create_particles` puts at each of its points.
struct Creator {
  Engine& simulation;
  const ParticleKind& kind;
  Vec3 velocity;
  Vec3 omega{};
  Rotation orientation{};

  bool operator()(const Vec3& centre) const {
    return create_particle(kind, {orientation, centre}, velocity, omega, simulation.setup().cell,
                           simulation.edit_particles());
  }
  void put_at(const Vec3& centre, const Place& place) const {
    if ((*this)(centre)) return;
    place.fail(kind.cluster ? "a sphere would lie outside the box"
                            : "this point lies outside the box");
  }
};

Creator creator_from(Session& session, const Arguments& a) {
  return {session.simulation, session.fix<ParticleTemplate>(a["template"], "a template").kinds()[0],
          a.clause("velocity").vector()};
}

void create_particles(Session& session, const Arguments& a) {
  Creator create = creator_from(session, a);
  create.omega = a.clause("omega").vector();
  create.orientation = rotation_from(a.clause("orientation"));
  const Clause& mode = a.clause("mode");
  const std::string& name = mode.words[1].text;
  if (name != "random") refuse(a, "mode", "count seed");
  if (name == "single") {
    refuse(a, "mode", "margin");
    const Vec3 unit = a["units"].text == "box" ? Vec3{1, 1, 1} : session.lattice.spacing;
    create.put_at(scaled(a.clause("position").vector(), unit), a["position"].place);
    return;
  }
  refuse(a, "mode", "position");
  const CreationSite site{&mode["region"], a["margin"].real(),
                          static_cast<double>(create.kind.sphere_count())};
  if (name == "random") {
    create_at_random(session, site, a["count"], a["seed"].integer(), create);
    return;
  }
  const std::int64_t created = create_on_lattice(
      session, site, [&](const Vec3& point, std::size_t /*place*/) { return create(point); });
  session.log.line(fmt::format("Created {} particles", created));
}

void replicate_domain(Session& session, const Arguments& a) {
  std::array<std::int64_t, 3> copies{};
  for (int k = 0; k < 3; ++k) {
    const Value& number = a.clause("copies").values[k];
    copies[k] = number.integer();
    if (copies[k] < 1) number.place.fail("there must be at least one copy");
  }
  replicate_sample(session, a, copies);
}

}  // namespace

void add_particle_commands(Session& session) {
  add(session,
      {"define_lattice",
       "Points for `create_particles`, and a unit of distance.",
       {{"mode <mode:none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom>", "Required."},
        {"scale <scale:positive>",
         "The size of a cell; in `lj` units, the number of points in unit volume.", "1"},
        {"origin <x:vector>", "A shift, in spacings.", "(0,0,0)"},
        {"orient <axis:x|y|z> <x:vector>", "The direction of the lattice that lies along an axis."},
        {"spacing <x:vector>", "The unit of distance, in scales. By default the extent of a cell."},
        {"<edge:a1|a2|a3> <x:vector>", "An edge of a `custom` cell."},
        {"basis <x:vector>", "A point of it, in fractions of its edges."}},
       [&session](const Arguments& a) {
         for (int k = 0; k < 3 && a.has("spacing"); ++k) {
           const Value& spacing = a.clause("spacing").values[k];
           if (spacing.real() <= 0) spacing.place.fail("a spacing must be positive");
         }
         define_lattice(session, a, a["mode"].text);
       }});
  add(session,
      {"create_particles",
       "Adds particles now, whatever they overlap. The centre of mass of a clump comes to lie on "
       "each point.",
       {{"template <template:word>", "Required."},
        {"mode single", "Adds one.", "single"},
        {"mode on_lattice <region:word>",
         "Or one at each point of the lattice in a region, if all its spheres are in the box."},
        {"mode random <region:word>", "Or some at random points in a region."},
        {"position <x:vector>", "Required for a single one."},
        {"units <units:box|lattice>", "That position may be in spacings of the lattice.", "box"},
        {"count <count:count>", "How many random points. Required for those."},
        {"seed <seed:integer>", "For random points.", "1"},
        {"margin <distance:nonnegative>", "Keeps the points this far inside the region.", "0"},
        {"velocity <x:vector>", "Their velocity.", "(0,0,0)"},
        {"omega <x:vector>", "Their spin.", "(0,0,0)"},
        {"orientation <turn:quaternion>",
         "Turns a clump by a quaternion, whose real part comes first.", "(1,0,0,0)"},
        {"orientation axis <axis:vector> angle <degrees>", "Or turns it about an axis."}},
       [&session](const Arguments& a) { create_particles(session, a); }});
  add(session, {"create_particles mode single <keyword:word+>",
                "The same.",
                {},
                [&session](const Arguments& a) {
                  std::vector<Word> words = a.words;
                  words.erase(words.begin() + 1, words.begin() + 3);
                  session.interpreter.commands().execute(words);
                }});
  add(session, {"create_particles <template:word> single <x> <y> <z>",
                "The same, in short.",
                {{"velocity <x> <y> <z>", "Its velocity.", "0 0 0"}},
                [&session](const Arguments& a) {
                  creator_from(session, a).put_at(a.head.vector(), a["x"].place);
                }});
  add(session,
      {"replicate_domain",
       "Makes the box several times as long, and fills it with "
       "[copies](guides/insertion.md#replicating-a-sample) of the particles and the contacts between "
       "them.",
       {{"copies <x:vector>", "How many along each edge. Required."},
        {"offset <x:vector>", "The distances between copies. By default, the lengths of the box."},
        {"shift <x:vector>", "Then moves the box and all particles.", "(0,0,0)"}},
       [&session](const Arguments& a) { replicate_domain(session, a); }});
}

}  // namespace scree::aspherix
