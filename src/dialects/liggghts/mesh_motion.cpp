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
      session, "file <file:word>",
      "Moves a mesh through a sequence of translations and rotations that are [read from a "
      "file](guides/motions.md#from-a-file).\n\n"
      "Each row of the file has an end time, a displacement (x, y, z), an angle in degrees and an "
      "axis of rotation (x, y, z). The displacement and the rotation take place at constant rates, "
      "from the end time of the previous row to that of this row.",
      std::bind_front(file_motion, std::ref(session)), file_motion_keywords("<x> <y> <z>"));
  add_motion_style(
      session, "excenter axis <x> <y> <z> eccentricity <ex> <ey> <ez> period <period>",
      "Moves a mesh on a circular path without rotating it, as an eccentric drive does.\n\n"
      "`axis` is the normal of the circle, and `period` is the time for one revolution. "
      "`eccentricity` is the vector from the centre of the circle to the starting position of the "
      "mesh, so it sets the radius.",
      [](const Arguments& a, std::vector<std::string> meshes) {
        return eccentric_motion(a.head.direction(), a.head.vector("ex"), angular_rate(a["period"]),
                                std::move(meshes));
      });
  add_motion_style(
      session,
      "coin " + about + "tilting_axis <tx> <ty> <tz> initial_tilt <degrees> period <period>",
      "Makes a tilted mesh [wobble](guides/motions.md#styles) about the point `origin`, like a "
      "spinning coin before it falls flat.\n\n"
      "The mesh must already be tilted by `initial_tilt` degrees about `tilting_axis`. Its normal "
      "then precesses about `axis` once in each `period`, while the mesh does not rotate about "
      "that normal.",
      [](const Arguments& a, std::vector<std::string> meshes) {
        return coin_motion({a.head.vector("ox"), a.head.direction(), a.head.direction("tx"),
                            a["degrees"].real(), angular_rate(a["period"])},
                           std::move(meshes));
      });
  add_motion_style(session, "follow/6dof <leader:word>",
                   "Moves a mesh as if it were rigidly attached to another mesh or primitive wall, "
                   "whose ID is `leader`.\n\n"
                   "The load on the following mesh does not act on the leader. The leader may have "
                   "any motion, but cannot itself follow another wall.",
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
             "Moves a mesh or a primitive wall with a prescribed velocity.\n\n"
             "In all forms of this command, `mesh` is the ID of a `fix mesh/surface`, or of a "
             "primitive `fix wall/gran`. The motion does not depend on the load on the wall, and "
             "several motions of one wall are superposed in the order of the script; see "
             "[prescribed motions](guides/motions.md).\n\n"
             "`x`, `y` and `z` are the components of the velocity. Each may be a variable, with "
             "either spelling of the style.",
             [&session](const Arguments& a) {
               return MotionSettings{.velocity = global_vector(session, a.head)};
             });
  add_motion(session, "wiggle amplitude <x> <y> <z> period <period:positive>",
             "Oscillates a mesh along a line, with the displacement A sin(2πt/T).\n\n"
             "A is the `amplitude` vector (a length), T is the `period`, and t is the time since "
             "the motion began.",
             [](const Arguments& a) {
               return MotionSettings{.direction = a.head.vector(),
                                     .harmonics = {sine(1, a["period"].real())}};
             });
  add_motion(session, "viblin axis <x> <y> <z> " + terms,
             "Vibrates a mesh along `axis`, with a displacement that is a sum of cosines.\n\n"
             "`order` is the number of terms. Give that many amplitudes A (lengths), phases φ "
             "(radians) and periods T. Each term is `A (cos(2πt/T + φ) − cos φ)`, where t is the "
             "time since the motion began.",
             [](const Arguments& a) {
               return MotionSettings{.direction = a.head.direction(), .harmonics = series(a)};
             });
  add_motion(session, "rotate " + about + "period <period>",
             "Rotates a mesh at a constant rate about an axis through the point `origin`.\n\n"
             "`period` is the time for one revolution. The rotation is right-handed about `axis`, "
             "and a negative period reverses it. Motions of the same mesh that were defined "
             "earlier carry the origin along.",
             [](const Arguments& a) { return spinning(a, angular_rate(a["period"])); });
  add_motion(
      session, "<style:rotate|rotate/variable> " + about + "omega <rate:value>",
      "Rotates a mesh with a prescribed angular velocity about an axis through the point "
      "`origin`.\n\n"
      "`rate` is in radians per unit time, right-handed about `axis`, and may be a variable. "
      "Motions of the same mesh that were defined earlier carry the origin along.",
      [&session](const Arguments& a) { return spinning(a, session.global_expression(a["rate"])); });
  add_motion(session, "riggle " + about + "period <period:positive> amplitude <degrees>",
             "Rocks a mesh back and forth about an axis through the point `origin`, with the angle "
             "A sin(2πt/T).\n\n"
             "A is the `amplitude` in degrees, T is the `period`, and t is the time since the "
             "motion began.",
             [](const Arguments& a) {
               MotionSettings motion = turning(a);
               motion.harmonics = {sine(radians(a["degrees"].real()), a["period"].real())};
               return motion;
             });
  add_motion(session, "vibrot " + about + terms,
             "Vibrates a mesh about an axis through the point `origin`, with an angle that is a "
             "sum of cosines.\n\n"
             "`order` is the number of terms. Give that many amplitudes A (radians), phases φ "
             "(radians) and periods T. Each term is `A (cos(2πt/T + φ) − cos φ)`, where t is the "
             "time since the motion began.",
             [](const Arguments& a) {
               MotionSettings motion = turning(a);
               motion.harmonics = series(a);
               return motion;
             });
  add_guided_motions(session, about);
  session.add({"fix <ID:id> <group:word> <alias:move/mesh/gran|move/mesh/file> <word:word+>",
               "Prescribes the motion of a mesh; this style is a synonym of [fix "
               "move/mesh](commands/liggghts/fix_move_mesh.md) and takes the same arguments.",
               {},
               alias_of(session, 3, "move/mesh")});
  add_fix(session, {"drive mesh <mesh:word>", drive_help, drive_keywords(), Forces::depend_on_it,
                    [&session](const Arguments& a, Groups) {
                      std::ignore = session.fix<WallBody>(a["mesh"], movable_wall);
                      return drive_from(session, a, {a["mesh"].text});
                    }});
}

}  // namespace scree
