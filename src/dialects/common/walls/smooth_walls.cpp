#include "dialects/common/walls/smooth_walls.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/domain/regions.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/reflecting_walls.hpp"
#include "dynamics/region_wall.hpp"

namespace scree {
namespace {

constexpr const char* region_wall_help =
    "Turns the surface of a region into a frictionless wall that repels particle centres with a "
    "potential, and so keeps them inside the region.\n\n"
    "`epsilon` is the strength of the [potential](theory/walls.md#smooth-walls), and `sigma` is "
    "its length scale. The wall acts on centres that are closer to it than `cutoff`. The "
    "`harmonic` potential is ε(cutoff − r)² at the distance r, so ε is half the stiffness and "
    "`sigma` is not used. For the other potentials, ε is an energy. A centre that reaches the "
    "surface stops the run with an error.\n\n"
    "Outputs 1 to 3 are the components of the total force on the wall. The output without an index "
    "is the potential energy.";
constexpr const char* reflection_help =
    "Defines planes that reflect the particles of the group elastically.\n\n"
    "When a particle's centre crosses a [reflecting plane](theory/walls.md#smooth-walls), its "
    "position is mirrored in the plane and its normal velocity changes sign. There is no friction. "
    "A clump that reaches a plane stops the run with an error.";

std::unique_ptr<Fix> region_wall(const Session& session, const Arguments& a, Groups group) {
  using enum RegionWallSettings::Potential;
  const std::map<std::string, RegionWallSettings::Potential> potentials{
      {"lj93", lj93}, {"lj126", lj126}, {"colloid", colloid}, {"harmonic", harmonic}};
  const RegionWallSettings::Potential potential = potentials.at(a["potential"].text);
  return make_region_wall({group, session.region(a["region"]), potential, a["epsilon"].real(),
                           potential == harmonic ? 0 : a["sigma"].real(), a["cutoff"].real()},
                          session.simulation.particles());
}

Keyword reflecting_face_keyword() {
  return {"<face:xlo|xhi|ylo|yhi|zlo|zhi> <place:word>",
          "Adds a plane that bounds the particles from below (`lo`) or above (`hi`) along an axis. "
          "`place` is its coordinate: a number, `v_name`, or `EDGE` for the face of the box. At "
          "least one plane is required."};
}

std::unique_ptr<Fix> reflecting_walls(Session& session, const Arguments& a, Groups group,
                                      const Vec3& unit) {
  std::vector<ReflectingWall> walls;
  for (const Clause& clause : a.given) {
    if (clause.key != "face") continue;
    ReflectingWall wall{clause["face"].axis(), clause["face"].text.ends_with("hi")};
    const auto is_same = [&](const ReflectingWall& other) {
      return other.axis == wall.axis && other.is_upper == wall.is_upper;
    };
    if (std::ranges::any_of(walls, is_same)) clause.place.fail("this face has a wall already");
    if (clause["place"].text != "EDGE") {
      wall.place = length_from(session, clause["place"], unit[wall.axis]);
    }
    walls.push_back(std::move(wall));
  }
  if (walls.empty()) throw Error("this needs a face, such as 'zlo EDGE'");
  return make_reflecting_walls(group, std::move(walls));
}

}  // namespace

void add_smooth_wall_fixes(Session& session) {
  add_fix(session, {"wall/region <region:word> <potential:lj93|lj126|colloid|harmonic> <epsilon> "
                    "<sigma> <cutoff:positive>",
                    region_wall_help,
                    {},
                    Forces::depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return region_wall(session, a, group);
                    }});
  add_fix(session, {"wall/reflect",
                    reflection_help,
                    {reflecting_face_keyword(), units_keyword()},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return reflecting_walls(session, a, group, unit_of(session, a));
                    }});
}

void add_smooth_wall_keyword_commands(Session& session) {
  aspherix::add_keyword_fix(
      session, {"region_wall",
                region_wall_help,
                {{"region <region:word>", "The region whose surface is the wall. Required."},
                 {"potential <potential:lj93|lj126|colloid|harmonic>",
                  "The form of the potential: Lennard-Jones 9-3 or 12-6, colloidal, or harmonic.",
                  "harmonic"},
                 {"epsilon <epsilon>",
                  "The strength ε of the potential: an energy, or for `harmonic`, half the "
                  "stiffness. Required."},
                 {"sigma <sigma>",
                  "The length scale σ of the potential. It is required, except for `harmonic`."},
                 {"cutoff <cutoff:positive>",
                  "The distance between a particle's centre and the wall beyond which there is no "
                  "force. Required."},
                 aspherix::group_keyword()},
                Forces::depend_on_it,
                [&session](const Arguments& a, const std::string&, Groups group) {
                  return region_wall(session, a, group);
                }});
  aspherix::add_keyword_fix(session,
                            {"reflecting_wall",
                             reflection_help,
                             {reflecting_face_keyword(), aspherix::group_keyword()},
                             Forces::do_not_depend_on_it,
                             [&session](const Arguments& a, const std::string&, Groups group) {
                               return reflecting_walls(session, a, group, {1, 1, 1});
                             }});
}

}  // namespace scree
