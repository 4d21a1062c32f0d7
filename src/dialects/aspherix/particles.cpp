#include "dialects/aspherix/commands.hpp"
#include "dialects/common/particles/creation.hpp"
#include "dialects/common/particles/edits.hpp"
#include "dialects/common/particles/templates.hpp"
#include "population/creation.hpp"
#include "population/template_bonds.hpp"

namespace scree::aspherix {
namespace {

/// What `create_particles` puts at each of its points.
struct Creator {
  Engine& simulation;
  const ParticleKind& kind;
  Vec3 velocity;
  Vec3 omega{};
  Rotation orientation{};
  BondedTarget bonded =
      BondedTarget::for_kind(kind, simulation.particles(), simulation.edit_bonds());

  bool operator()(const Vec3& centre) const {
    return create_particle(kind, {orientation, centre}, velocity, omega, simulation.setup().cell,
                           simulation.edit_particles(), bonded);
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
       "Defines a lattice of points on which "
       "[create_particles](commands/keyword/create_particles.md) can place particles.\n\n"
       "The lattice's spacing is also the unit of length for commands that are given `units "
       "lattice`. A new lattice replaces the earlier one.",
       {{"mode <mode:none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom>",
         "The type of lattice: simple cubic, body-centred cubic, face-centred cubic, hexagonal "
         "close-packed or diamond; in two dimensions square, centred square or hexagonal; `custom` "
         "for a cell of your own; or `none` for no points. Required."},
        {"scale <scale:positive>",
         "The edge length of the unit cell. In `lj` units, it is the number of points per unit "
         "volume instead.",
         "1"},
        {"origin <x:vector>",
         "Shifts the lattice by these fractions of its spacing along x, y and z.", "(0,0,0)"},
        {"orient <axis:x|y|z> <x:vector>",
         "Rotates the lattice so that the given lattice direction lies along this axis of the "
         "box."},
        {"spacing <x:vector>",
         "The lattice spacings along x, y and z, in multiples of `scale`. By default they are the "
         "extent of the unit cell."},
        {"<edge:a1|a2|a3> <x:vector>", "One of the three edge vectors of a `custom` unit cell."},
        {"basis <x:vector>",
         "A point of a `custom` unit cell, in fractions of its edges. Repeat the keyword for each "
         "point."}},
       [&session](const Arguments& a) {
         for (int k = 0; k < 3 && a.has("spacing"); ++k) {
           const Value& spacing = a.clause("spacing").values[k];
           if (spacing.real() <= 0) spacing.place.fail("a spacing must be positive");
         }
         define_lattice(session, a, a["mode"].text);
       }});
  add(session,
      {"create_particles",
       "Creates particles at once: at one position, on a lattice, or at random points in a "
       "region.\n\n"
       "The command does not check for overlaps. To fill a region with particles that do not "
       "overlap, use [insertion](commands/keyword/insertion.md). A clump is placed with its centre "
       "of mass on the point.",
       {{"template <template:word>",
         "The ID of the [particle_template](commands/keyword/particle_template.md) that describes "
         "the new particles. Required."},
        {"mode single", "Creates one particle at `position`.", "single"},
        {"mode on_lattice <region:word>",
         "Creates a particle at each point of the lattice of "
         "[define_lattice](commands/keyword/define_lattice.md) that lies in the region. A clump is "
         "left out unless all its spheres are in the box."},
        {"mode random <region:word>", "Creates `count` particles at random points in the region."},
        {"position <x:vector>", "The position of the particle. Required by `mode single`."},
        {"units <units:box|lattice>",
         "Whether `position` is a length (`box`) or a multiple of the lattice spacing (`lattice`).",
         "box"},
        {"count <count:count>", "The number of particles. Required by `mode random`."},
        {"seed <seed:integer>", "The seed of the random positions of `mode random`.", "1"},
        {"margin <distance:nonnegative>",
         "Uses only points that lie at least this far inside the region.", "0"},
        {"velocity <x:vector>", "The initial velocity of the new particles.", "(0,0,0)"},
        {"omega <x:vector>", "The initial angular velocity of the new particles.", "(0,0,0)"},
        {"orientation <turn:quaternion>",
         "Rotates each clump or shape from its template's orientation by this quaternion, whose "
         "real part comes first.",
         "(1,0,0,0)"},
        {"orientation axis <axis:vector> angle <degrees>",
         "Rotates each clump or shape from its template's orientation about an axis, by an angle "
         "in degrees."}},
       [&session](const Arguments& a) { create_particles(session, a); }});
  add(session, {"create_particles mode single <keyword:word+>",
                "Creates one particle. This is the general form of `create_particles` with `mode "
                "single` written first, and it takes the same keywords.",
                {},
                [&session](const Arguments& a) {
                  std::vector<Word> words = a.words;
                  words.erase(words.begin() + 1, words.begin() + 3);
                  session.interpreter.commands().execute(words);
                }});
  add(session, {"create_particles <template:word> single <x> <y> <z>",
                "Creates one particle from the given "
                "[particle_template](commands/keyword/particle_template.md) at the position `x`, "
                "`y`, `z`, without checking for overlaps.",
                {{"velocity <x> <y> <z>", "The initial velocity of the particle.", "0 0 0"}},
                [&session](const Arguments& a) {
                  creator_from(session, a).put_at(a.head.vector(), a["x"].place);
                }});
  add(session,
      {"replicate_domain",
       "Enlarges the box by a whole factor along each edge, and fills it with copies of the "
       "particles.\n\n"
       "The copies keep the groups, properties, velocities and contact history of the originals, "
       "so a small periodic sample can be prepared quickly and then [made "
       "large](guides/insertion.md#replicating-a-sample). Walls and regions are not copied.",
       {{"copies <x:vector>",
         "The number of copies along each of the three edges, including the original. Required."},
        {"offset <x:vector>",
         "The distances between neighbouring copies along the three edges. By default they are the "
         "lengths of the box."},
        {"shift <x:vector>",
         "Moves the box and all particles by this vector after the copies have been made.",
         "(0,0,0)"}},
       [&session](const Arguments& a) { replicate_domain(session, a); }});
}

}  // namespace scree::aspherix
