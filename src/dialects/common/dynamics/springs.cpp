#include "dialects/common/dynamics/springs.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/dynamics/forces.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/guides.hpp"
#include "dynamics/springs.hpp"

namespace scree {
namespace {

std::string with_spring_outputs(const char* help) {
  return fmt::format(
      "{}\n\n"
      "Outputs 1 to 3 are the components of the spring's force on the group, and output 4 is its "
      "tension. The output without an index is the spring's potential energy.",
      help);
}

constexpr const char* self_spring_help =
    "Ties each particle of the group to its present position with a linear spring.\n\n"
    "The force is −Ks, where K is the `stiffness`, in force per length, and s is the particle's "
    "displacement from its anchor. A particle that joins the group later is anchored where it "
    "joins. The single output is the total potential energy of the [springs](theory/springs.md).";
constexpr const char* gyration_spring_help =
    "Applies a spring that pulls the radius of gyration R of the group towards a target R₀.\n\n"
    "The potential energy of the [spring](theory/springs.md) is K(R − R₀)², where K is the "
    "`stiffness`, in force per length, and R₀ is the `radius`. That energy is the single output.";
constexpr const char* pull_help =
    "Pulls each particle of the group towards a point with a force of constant magnitude.\n\n"
    "`force` is the magnitude for each particle. No force acts on a particle that is within "
    "`distance` of the point. In a periodic box, the nearest image of the point is used. Outputs 1 "
    "to 3 are the components of the total force.";
constexpr const char* plane_force_help =
    "Removes the component of each particle's force along a normal vector, so that the particles "
    "of the group accelerate only within a plane.\n\n"
    "It acts on the forces from contacts between particles, and from the walls and body forces "
    "that are defined before it. Velocities are not changed.";
constexpr const char* line_force_help =
    "Keeps only the component of each particle's force along a direction, so that the particles of "
    "the group accelerate only along a line.\n\n"
    "It acts on the forces from contacts between particles, and from the walls and body forces "
    "that are defined before it. Velocities are not changed.";

/// A point whose components may be `NULL`, and the axes that have none.
std::pair<Vec3, Vec3> point_and_axes(const Arguments& a) {
  Vec3 point{};
  Vec3 axes{};
  for (int k = 0; k < 3; ++k) {
    const Value& word = (&a["x"])[k];
    if (word.text == "NULL") continue;
    point[k] = word.real();
    axes[k] = 1;
  }
  return {point, axes};
}

std::unique_ptr<Fix> group_spring(const Session& session, SpringSettings settings,
                                  const Value* partner) {
  if (partner != nullptr) {
    settings.partner = session.group(*partner);
    if (settings.partner == settings.group)
      partner->place.fail("a spring needs two different groups");
  }
  return make_spring(settings, session.simulation.particles(), session.simulation.setup().cell);
}

std::unique_ptr<Fix> self_springs(Session& session, const Arguments& a, const std::string& id,
                                  Groups group, const Vec3& axes) {
  Engine& simulation = session.simulation;
  return make_self_springs({id, group, a["stiffness"].real(), axes, simulation.fixes().has(id)},
                           simulation.edit_labels(), simulation.setup().cell);
}

std::unique_ptr<Fix> gyration_spring(const Session& session, const Arguments& a, Groups group,
                                     const Value* word) {
  std::optional<double> radius;
  if (word != nullptr && word->text != "NULL") {
    radius = word->real();
    if (*radius < 0) word->place.fail("a radius cannot be negative");
  }
  return make_gyration_spring(group, a["stiffness"].real(), radius, session.simulation.particles(),
                              session.simulation.setup().cell);
}

std::unique_ptr<Fix> pull_to_point(const Session& session, const Arguments& a, Groups group,
                                   const std::pair<Vec3, Vec3>& target) {
  return make_pull_to_point(
      {group, target.first, target.second, a["force"].real(), a["distance"].real()},
      session.simulation.particles(), session.simulation.setup().cell);
}

}  // namespace

void add_spring_fixes(Session& session) {
  const auto add = [&session](const std::string& pattern, const std::string& help, auto make,
                              std::vector<Keyword> keywords = {}) {
    add_fix(session, {pattern, help, std::move(keywords), Forces::depend_on_it, make});
  };
  const auto spring = [&session](const Arguments& a, Groups group) {
    const auto [point, axes] = point_and_axes(a);
    return group_spring(session,
                        {group, {}, a["stiffness"].real(), point, axes, a["length"].real()},
                        a.head.find("partner"));
  };
  const std::string numbers = " <stiffness> <x:word> <y:word> <z:word> <length:nonnegative>";
  add("spring tether" + numbers,
      with_spring_outputs(
          "Ties the centre of mass of the group to a fixed point with a linear spring.\n\n"
          "`stiffness` is in force per length, (`x`, `y`, `z`) is the point, and `length` is the "
          "rest length of the [spring](theory/springs.md). Give `NULL` for a coordinate to ignore "
          "that axis. The force is distributed over the particles in proportion to their masses."),
      spring);
  add("spring couple <partner:word>" + numbers,
      with_spring_outputs(
          "Joins the centres of mass of the group and of the group `partner` with a linear "
          "spring.\n\n"
          "`stiffness` is in force per length, and `length` is the rest length. The length of the "
          "[spring](theory/springs.md) counts as zero when the partner's centre of mass is at the "
          "offset (`x`, `y`, `z`) from that of the group. Give `NULL` for a coordinate to ignore "
          "that axis. The two groups get opposite forces."),
      spring);
  add("spring/self <stiffness>", self_spring_help,
      [&session](const Arguments& a, Groups group) {
        return self_springs(session, a, a["ID"].text, group,
                            a.has("axes") ? axes_named(a["axes"]) : Vec3{1, 1, 1});
      },
      {{"<axes:xyz|xy|xz|yz|x|y|z>",
        "The axes along which displacements are resisted. By default all three are."}});
  add("spring/rg <stiffness> <radius:word>",
      gyration_spring_help +
          std::string(
              " If `radius` is `NULL`, R₀ is the radius of gyration at the start of the next run."),
      [&session](const Arguments& a, Groups group) {
        return gyration_spring(session, a, group, &a["radius"]);
      });
  add("drag <x:word> <y:word> <z:word> <force> <distance:nonnegative>",
      pull_help +
          std::string(
              "\n\n"
              "(`x`, `y`, `z`) is the point. Give `NULL` for a coordinate to ignore that axis."),
      [&session](const Arguments& a, Groups group) {
        return pull_to_point(session, a, group, point_and_axes(a));
      });
  add("planeforce <x> <y> <z>",
      plane_force_help + std::string(" (`x`, `y`, `z`) is the normal of the plane."),
      [](const Arguments& a, Groups group) { return make_plane_force(group, a.head.direction()); });
  add("lineforce <x> <y> <z>",
      line_force_help + std::string(" (`x`, `y`, `z`) is the direction of the line."),
      [](const Arguments& a, Groups group) { return make_line_force(group, a.head.direction()); });
}

void add_spring_keyword_commands(Session& session) {
  const auto add = [&session](const char* name, const std::string& help,
                              const std::vector<Keyword>& keywords, auto make) {
    aspherix::add_keyword_fix(session,
                              {name, help, keywords + std::vector{aspherix::group_keyword()},
                               Forces::depend_on_it, make});
  };
  const Keyword stiffness{"stiffness <stiffness>",
                          "The spring constant, in force per length. Required."};
  const Keyword axes{"axes <axes:xyz|xy|xz|yz|x|y|z>",
                     "The axes along which the distance is measured and the force acts.", "xyz"};
  add("spring",
      with_spring_outputs(
          "Ties the centre of mass of a group to a fixed point, or to the centre of mass of "
          "another group, with a linear spring.\n\n"
          "Give either `point` or `partner_group`. The force of the [spring](theory/springs.md) is "
          "distributed over the particles in proportion to their masses."),
      {stiffness,
       {"point <point:vector>", "The fixed point to which the group is tied."},
       {"partner_group <group:word>",
        "The group to whose centre of mass the spring is attached. It gets the opposite force."},
       {"offset <point:vector>",
        "With `partner_group`, the position of the partner's centre of mass relative to that of "
        "the group at which the spring's length counts as zero.",
        "(0,0,0)"},
       {"length <length:nonnegative>", "The rest length of the spring.", "0"},
       axes},
      [&session](const Arguments& a, const std::string&, Groups group) {
        const bool couples = a.one_of({"point", "partner_group"}).key != "point";
        if (!couples) aspherix::refuse(a, "point", "offset");
        return group_spring(session,
                            {group,
                             {},
                             a["stiffness"].real(),
                             a.clause(couples ? "offset" : "point").vector("point"),
                             axes_named(a["axes"]),
                             a["length"].real()},
                            couples ? &a["partner_group"] : nullptr);
      });
  add("spring self", self_spring_help, {stiffness, axes},
      [&session](const Arguments& a, const std::string& id, Groups group) {
        return self_springs(session, a, id, group, axes_named(a["axes"]));
      });
  add("spring gyration", gyration_spring_help,
      {stiffness,
       {"radius <radius>",
        "The target radius of gyration. By default it is the radius of gyration at the start of "
        "the next run."}},
      [&session](const Arguments& a, const std::string&, Groups group) {
        return gyration_spring(session, a, group, a.has("radius") ? &a["radius"] : nullptr);
      });
  add("pull_to_point", pull_help,
      {{"point <point:vector>", "The point towards which the particles are pulled. Required."},
       {"force <force>", "The magnitude of the force on each particle. Required."},
       {"distance <distance:nonnegative>",
        "The distance from the point within which no force acts.", "0"},
       axes},
      [&session](const Arguments& a, const std::string&, Groups group) {
        return pull_to_point(session, a, group,
                             {a.clause("point").vector("point"), axes_named(a["axes"])});
      });
  add("planeforce", plane_force_help,
      {{"normal <direction:vector>", "The normal of the plane. Required."}},
      [](const Arguments& a, const std::string&, Groups group) {
        return make_plane_force(group, a.clause("normal").direction("direction"));
      });
  add("lineforce", line_force_help,
      {{"direction <direction:vector>", "The direction of the line. Required."}},
      [](const Arguments& a, const std::string&, Groups group) {
        return make_line_force(group, a.clause("direction").direction("direction"));
      });
}

}  // namespace scree
