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
      "{} Outputs: the force on the group (1-3), the tension (4), and without an index the energy.",
      help);
}

constexpr const char* self_spring_help =
    "A [spring](theory/springs.md#springs) that ties each particle to where it is now, or to where it "
    "joins the group. Output: their energy.";
constexpr const char* gyration_spring_help =
    "A [spring](theory/springs.md#springs) on the radius of gyration of a group. Output: its energy.";
constexpr const char* pull_help =
    "Pulls each particle towards a point with a force of one size, unless it is within a distance. "
    "Outputs: the total force.";
constexpr const char* plane_force_help = "Removes the part of the force so far along a normal.";
constexpr const char* line_force_help =
    "Keeps only the part of the force so far along a direction.";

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
          "A [spring](theory/springs.md#springs) from a point to the group's centre of mass. An "
          "axis with `NULL` does not count."),
      spring);
  add("spring couple <partner:word>" + numbers,
      with_spring_outputs(
          "A spring between the centres of mass of two groups. Its length is zero when the "
          "partner is at (x, y, z) from the group."),
      spring);
  add("spring/self <stiffness>", self_spring_help,
      [&session](const Arguments& a, Groups group) {
        return self_springs(session, a, a["ID"].text, group,
                            a.has("axes") ? axes_named(a["axes"]) : Vec3{1, 1, 1});
      },
      {{"<axes:xyz|xy|xz|yz|x|y|z>", "The axes that count. By default all."}});
  add("spring/rg <stiffness> <radius:word>",
      gyration_spring_help + std::string(" With `NULL`, it keeps the radius of its first run."),
      [&session](const Arguments& a, Groups group) {
        return gyration_spring(session, a, group, &a["radius"]);
      });
  add("drag <x:word> <y:word> <z:word> <force> <distance:nonnegative>",
      pull_help + std::string(" An axis with `NULL` does not count."),
      [&session](const Arguments& a, Groups group) {
        return pull_to_point(session, a, group, point_and_axes(a));
      });
  add("planeforce <x> <y> <z>", plane_force_help,
      [](const Arguments& a, Groups group) { return make_plane_force(group, a.head.direction()); });
  add("lineforce <x> <y> <z>", line_force_help,
      [](const Arguments& a, Groups group) { return make_line_force(group, a.head.direction()); });
}

void add_spring_keyword_commands(Session& session) {
  const auto add = [&session](const char* name, const std::string& help,
                              const std::vector<Keyword>& keywords, auto make) {
    aspherix::add_keyword_fix(session,
                              {name, help, keywords + std::vector{aspherix::group_keyword()},
                               Forces::depend_on_it, make});
  };
  const Keyword stiffness{"stiffness <stiffness>", "Required."};
  const Keyword axes{"axes <axes:xyz|xy|xz|yz|x|y|z>", "The axes that count.", "xyz"};
  add("spring",
      with_spring_outputs("A [spring](theory/springs.md#springs) on the centre of mass of a group."),
      {stiffness,
       {"point <point:vector>", "Where its other end is."},
       {"partner_group <group:word>", "Or the group at whose centre of mass that is."},
       {"offset <point:vector>", "The partner's place against the group at a length of zero.",
        "(0,0,0)"},
       {"length <length:nonnegative>", "At which it is slack.", "0"},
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
      {stiffness, {"radius <radius>", "At which it is slack. By default that of its first run."}},
      [&session](const Arguments& a, const std::string&, Groups group) {
        return gyration_spring(session, a, group, a.has("radius") ? &a["radius"] : nullptr);
      });
  add("pull_to_point", pull_help,
      {{"point <point:vector>", "Required."},
       {"force <force>", "Required."},
       {"distance <distance:nonnegative>", "Within it there is no force.", "0"},
       axes},
      [&session](const Arguments& a, const std::string&, Groups group) {
        return pull_to_point(session, a, group,
                             {a.clause("point").vector("point"), axes_named(a["axes"])});
      });
  add("planeforce", plane_force_help, {{"normal <direction:vector>", "Required."}},
      [](const Arguments& a, const std::string&, Groups group) {
        return make_plane_force(group, a.clause("normal").direction("direction"));
      });
  add("lineforce", line_force_help, {{"direction <direction:vector>", "Required."}},
      [](const Arguments& a, const std::string&, Groups group) {
        return make_line_force(group, a.clause("direction").direction("direction"));
      });
}

}  // namespace scree
