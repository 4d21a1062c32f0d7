#include "dialects/common/walls/smooth_walls.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/domain/regions.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/reflecting_walls.hpp"
#include "dynamics/region_wall.hpp"

namespace scree {
namespace {

constexpr const char* region_wall_help =
    "Makes the surface of a region a [wall with a potential](theory/walls.md#smooth-walls), which keeps "
    "the centres inside. Outputs: the force on the wall, and without an index the energy.";
constexpr const char* reflection_help =
    "Planes that mirror the place and the velocity of each centre that crosses them.";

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
          "A number, `v_name`, or `EDGE` for the face of the box. One at least is required."};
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
                {{"region <region:word>", "Required."},
                 {"potential <potential:lj93|lj126|colloid|harmonic>", "Its form.", "harmonic"},
                 {"epsilon <epsilon>", "Its strength. Required."},
                 {"sigma <sigma>", "Its length. Required, except for `harmonic`."},
                 {"cutoff <cutoff:positive>", "The distance at which it ends. Required."},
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
