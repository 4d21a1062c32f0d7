#include "commands/liggghts/commands.hpp"

namespace scree {
namespace {

/// A number, `INF` for no bound, or `EDGE` for the face of the box.
double bound(const Session& session, const Value& word, int axis, bool upper) {
  if (word.text == "INF") return upper ? 1e20 : -1e20;
  if (word.text != "EDGE") return word.real();
  if (session.simulation.setup().type_count == 0) word.place.fail("EDGE needs the box");
  const Bounds box = session.simulation.bounds();
  return upper ? box.high[axis] : box.low[axis];
}

Region block(const Session& session, const Arguments& a) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "xyz"[axis]);
    bounds.low[axis] = bound(session, a[letter + "lo"], axis, false);
    bounds.high[axis] = bound(session, a[letter + "hi"], axis, true);
  }
  return Region::block(bounds);
}

Region cone(const Session& session, const Arguments& a, double low_radius, double high_radius) {
  const int axis = a["axis"].axis();
  Vec3 centre{};
  centre[axis == 0 ? 1 : 0] = a["c1"].real();
  centre[axis == 2 ? 1 : 2] = a["c2"].real();
  return Region::cone({axis, centre, bound(session, a["lo"], axis, false),
                       bound(session, a["hi"], axis, true), low_radius, high_radius});
}

std::vector<Region> members(const Session& session, const Arguments& a) {
  std::vector<Region> regions;
  for (const Value& id : a.head.list("region")) regions.push_back(session.region(id));
  return regions;
}

/// The command with numbers for `EDGE`, since the box may have changed when it is given again.
std::vector<Word> with_edges_fixed(const Session& session, const Arguments& a) {
  std::vector<Word> words = a.words;
  // The values are the ID and all after the style.
  for (std::size_t k = 1; k < a.head.values.size(); ++k) {
    const Value& value = a.head.values[k];
    const bool upper = value.name.ends_with("hi");
    if (value.text != "EDGE" || (!upper && !value.name.ends_with("lo"))) continue;
    const int axis = value.name.size() == 2 ? a["axis"].axis() : value.name[0] - 'x';
    words[k + 2].text = fmt::format("{}", bound(session, value, axis, upper));
  }
  return words;
}

void add_region(Session& session, const std::string& pattern, std::string help,
                std::function<Region(const Arguments&)> make) {
  session.add(
      {"region <ID:word> " + pattern,
       std::move(help),
       {{"side <side:in|out>", "Which side of the surface is meant.", "in"}, box_units_keyword()},
       [&session, shape = std::move(make)](const Arguments& a) {
         const Region region = a["side"].text == "in" ? shape(a) : shape(a).outside();
         if (!session.names.regions.emplace(a["ID"].text, region).second) {
           a["ID"].place.fail(
               fmt::format("this region exists; 'region {} delete' removes it", a["ID"].text));
         }
         session.journal.define({"region " + a["ID"].text, with_edges_fixed(session, a)});
       }});
}

}  // namespace

void add_region_commands(Session& session) {
  add_region(session, "block <xlo:word> <xhi:word> <ylo:word> <yhi:word> <zlo:word> <zhi:word>",
             "A box. A bound may be `INF`, or `EDGE` for the face of the simulation box.",
             [&session](const Arguments& a) { return block(session, a); });
  add_region(
      session, "cylinder <axis:x|y|z> <c1> <c2> <radius:positive> <lo:word> <hi:word>",
      "A cylinder. `c1` and `c2` are the other two coordinates of its axis, in alphabetical order.",
      [&session](const Arguments& a) {
        return cone(session, a, a["radius"].real(), a["radius"].real());
      });
  add_region(
      session,
      "cone <axis:x|y|z> <c1> <c2> <radlo:nonnegative> <radhi:nonnegative> <lo:word> <hi:word>",
      "A cut cone, with a radius for each end.", [&session](const Arguments& a) {
        return cone(session, a, a["radlo"].real(), a["radhi"].real());
      });
  add_region(session, "sphere <x> <y> <z> <radius:positive>", "A ball.", [](const Arguments& a) {
    return Region::sphere(a.head.vector(), a["radius"].real());
  });
  add_region(session, "plane <x> <y> <z> <nx> <ny> <nz>",
             "The side of a plane that its normal points to.", [](const Arguments& a) {
               return Region::half_space(a.head.vector(), a.head.direction("nx"));
             });
  add_region(session, "union <count:natural> <region:word*>", "What is in any of the regions.",
             [&session](const Arguments& a) { return Region::union_of(members(session, a)); });
  add_region(
      session, "intersect <count:natural> <region:word*>", "What is in all of the regions.",
      [&session](const Arguments& a) { return Region::intersection_of(members(session, a)); });
  session.add({"region <ID:word> delete",
               "Frees an ID. What was defined with the region keeps it.",
               {},
               [&session](const Arguments& a) {
                 std::ignore = session.region(a["ID"]);
                 session.forget("region " + a["ID"].text);
               }});
}

}  // namespace scree
