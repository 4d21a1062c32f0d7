#include <algorithm>

#include "dialects/common/walls/drives.hpp"
#include "dialects/common/walls/motions.hpp"
#include "dialects/liggghts/alias.hpp"
#include "dialects/liggghts/commands.hpp"
#include "walls/modules/motion.hpp"
#include "walls/wall_body.hpp"

namespace scree {
namespace {

std::vector<MotionSettings::Harmonic> series(const Arguments& a) {
  const std::vector<Value> amplitudes = a.head.list("amplitude");
  const std::vector<Value> phases = a.head.list("phase");
  const std::vector<Value> periods = a.head.list("period");
  std::vector<MotionSettings::Harmonic> harmonics(amplitudes.size());
  for (std::size_t k = 0; k < harmonics.size(); ++k) {
    harmonics[k] = {amplitudes[k].real(), periods[k].real(), phases[k].real()};
  }
  return harmonics;
}

MotionSettings turning(const Arguments& a) {
  return {.direction = a.head.direction(), .origin = a.head.vector("ox")};
}

MotionSettings spinning(const Arguments& a, Expression rate) {
  MotionSettings motion = turning(a);
  motion.rate = std::move(rate);
  motion.origin_is_carried = true;
  return motion;
}

using MakeMotion =
    std::function<std::unique_ptr<Fix>(const Arguments&, std::vector<std::string> meshes)>;

void add_motion_style(Session& session, const std::string& pattern, std::string help,
                      MakeMotion make, std::vector<Keyword> keywords = {}) {
  add_fix(session,
          {"move/mesh mesh <mesh:word> " + pattern, std::move(help), std::move(keywords),
           Forces::depend_on_it, [&session, own = std::move(make)](const Arguments& a, Groups) {
             std::ignore = session.fix<WallBody>(a["mesh"], movable_wall);
             return own(a, {a["mesh"].text});
           }});
}

void add_motion(Session& session, const std::string& pattern, std::string help,
                std::function<MotionSettings(const Arguments&)> settings_from) {
  add_motion_style(
      session, pattern, std::move(help),
      [from = std::move(settings_from)](const Arguments& a, std::vector<std::string> meshes) {
        return make_mesh_motion(from(a), std::move(meshes));
      });
}

void add_guided_motions(Session& session, const std::string& about) {
  add_motion_style(
      session, "file <file:word>", "Moves a mesh by the [rows of a file](guides/motions.md#from-a-file).",
      std::bind_front(file_motion, std::ref(session)), file_motion_keywords("<x> <y> <z>"));
  add_motion_style(
      session, "excenter axis <x> <y> <z> eccentricity <ex> <ey> <ez> period <period>",
      "Moves a mesh round a circle without turning it. The eccentricity is its offset from the "
      "circle's centre at the start.",
      [](const Arguments& a, std::vector<std::string> meshes) {
        return eccentric_motion(a.head.direction(), a.head.vector("ex"), angular_rate(a["period"]),
                                std::move(meshes));
      });
  add_motion_style(
      session,
      "coin " + about + "tilting_axis <tx> <ty> <tz> initial_tilt <degrees> period <period>",
      "Makes a tilted mesh [wobble like a coin](guides/motions.md).",
      [](const Arguments& a, std::vector<std::string> meshes) {
        return coin_motion({a.head.vector("ox"), a.head.direction(), a.head.direction("tx"),
                            a["degrees"].real(), angular_rate(a["period"])},
                           std::move(meshes));
      });
  add_motion_style(session, "follow/6dof <leader:word>",
                   "Moves a mesh as if it were fixed to another mesh or primitive wall.",
                   [&session](const Arguments& a, std::vector<std::string> meshes) {
                     return following_motion(session, a["leader"], std::move(meshes));
                   });
}

}  // namespace

void add_mesh_motion_commands(Session& session) {
  const std::string about = "origin <ox> <oy> <oz> axis <x> <y> <z> ";
  const std::string terms =
      "order <order:natural> amplitude <amplitude:real*> phase <phase:real*> period "
      "<period:positive*>";

  add_motion(session, "<style:linear|linear/variable> <x:value> <y:value> <z:value>",
             "Moves a mesh, or a primitive wall, with a velocity. Several motions of one add up.",
             [&session](const Arguments& a) {
               return MotionSettings{.velocity = global_vector(session, a.head)};
             });
  add_motion(session, "wiggle amplitude <x> <y> <z> period <period:positive>",
             "Shakes it along a line.", [](const Arguments& a) {
               return MotionSettings{.direction = a.head.vector(),
                                     .harmonics = {sine(1, a["period"].real())}};
             });
  add_motion(session, "viblin axis <x> <y> <z> " + terms, "Shakes it by a sum of cosines.",
             [](const Arguments& a) {
               return MotionSettings{.direction = a.head.direction(), .harmonics = series(a)};
             });
  add_motion(session, "rotate " + about + "period <period>",
             "Turns it, right-handed about the axis. Earlier motions carry the origin along.",
             [](const Arguments& a) { return spinning(a, angular_rate(a["period"])); });
  add_motion(session, "<style:rotate|rotate/variable> " + about + "omega <rate:value>",
             "Turns it with an angular velocity.", [&session](const Arguments& a) {
               return spinning(a, session.global_expression(a["rate"]));
             });
  add_motion(session, "riggle " + about + "period <period:positive> amplitude <degrees>",
             "Rocks it about an axis.", [](const Arguments& a) {
               MotionSettings motion = turning(a);
               motion.harmonics = {sine(radians(a["degrees"].real()), a["period"].real())};
               return motion;
             });
  add_motion(session, "vibrot " + about + terms, "Rocks it by a sum of cosines, in radians.",
             [](const Arguments& a) {
               MotionSettings motion = turning(a);
               motion.harmonics = series(a);
               return motion;
             });
  add_guided_motions(session, about);
  session.add({"fix <ID:id> <group:word> <alias:move/mesh/gran|move/mesh/file> <word:word+>",
               "The same as `fix move/mesh`.",
               {},
               alias_of(session, 3, "move/mesh")});
  add_fix(session, {"drive mesh <mesh:word>", drive_help, drive_keywords(), Forces::depend_on_it,
                    [&session](const Arguments& a, Groups) {
                      std::ignore = session.fix<WallBody>(a["mesh"], movable_wall);
                      return drive_from(session, a, {a["mesh"].text});
                    }});
}

}  // namespace scree
