#include "dialects/aspherix/regions.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/domain/regions.hpp"

namespace scree::aspherix {
namespace {

using RegionSizes = std::vector<double>;

/// Those of the head, and then those of a keyword's vector, if it is named.
std::vector<Expression> points_from(Session& session, const Arguments& a,
                                    const char* second = nullptr) {
  std::vector<Expression> sizes;
  const auto append = [&](const Clause& clause) {
    const std::array<Expression, 3> point = global_vector(session, clause, "point");
    sizes.insert(sizes.end(), point.begin(), point.end());
  };
  append(a.head);
  if (second != nullptr) append(a.clause(second));
  return sizes;
}

/// `make` gets a cone along an axis of the box, and what turns a direction into that cone's frame.
Region round_between(const Vec3& bottom, const Vec3& top, double bottom_radius, double top_radius,
                     const std::function<Region(const Region::Cone&, const Rotation&)>& make) {
  const Vec3 direction = unit_or_zero(top - bottom);
  if (direction == Vec3{}) throw Error("the centres of the bottom and the top must differ");
  for (int k = 0; k < 3; ++k) {
    if (direction != unit_along(k)) continue;
    return make({k, across(bottom, direction), bottom[k], top[k], bottom_radius, top_radius}, {});
  }
  // The turn is from the nearest axis, which is never opposite to the direction.
  int axis = 0;
  for (int k = 1; k < 3; ++k) axis = direction[k] > direction[axis] ? k : axis;
  const Vec3 from = unit_along(axis);
  const Rotation turn = Rotation{1 + dot(from, direction), cross(from, direction)}.after({});
  return make({axis, {}, 0, norm(top - bottom), bottom_radius, top_radius}, turn.inverse())
      .moved({turn, bottom});
}

RegionForm cone_form(Session& session, const Arguments& a, bool tapers) {
  std::vector<Expression> sizes = points_from(session, a, "center_top");
  sizes.push_back(radius_from(session, a[tapers ? "radius_bottom" : "radius"], 1, tapers));
  if (tapers) sizes.push_back(radius_from(session, a["radius_top"], 1, true));
  return {sizes, [tapers](const RegionSizes& v) {
            return round_between(
                vector_at(v, 0), vector_at(v, 3), v[6], v[tapers ? 7 : 6],
                [](const Region::Cone& cone, const Rotation&) { return Region::cone(cone); });
          }};
}

RegionForm wedge_form(Session& session, const Arguments& a) {
  const auto sector = [start = a.clause("first_side").direction("direction"),
                       angle = radians(a["angle"].real())](const Region::Cone& cylinder,
                                                           const Rotation& to_own) {
    const Vec3 side = to_own(start);
    const double x = side[(cylinder.axis + 1) % 3];
    const double y = side[(cylinder.axis + 2) % 3];
    if (std::hypot(x, y) < 1e-9)
      throw Error("'first_side' must not be parallel to the axis of the wedge");
    return Region::wedge(cylinder, std::atan2(y, x), angle);
  };
  return {cone_form(session, a, false).sizes, [sector](const RegionSizes& v) {
            return round_between(vector_at(v, 0), vector_at(v, 3), v[6], v[6], sector);
          }};
}

std::optional<RegionMotion> motion_of_region(Session& session, const Arguments& a) {
  const bool turns = a.has("rotation_angle") || a.has("rotation_axis") || a.has("rotation_origin");
  if (!turns && !a.has("displacement")) return std::nullopt;
  RegionMotion motion;
  if (a.has("displacement")) motion.shift = global_vector(session, a.clause("displacement"), "by");
  if (turns) {
    motion.radians = session.global_expression(a["rotation_angle"]);
    motion.origin = a.clause("rotation_origin").vector("point");
    motion.axis = a.clause("rotation_axis").direction("direction");
  }
  return motion;
}

/// A plain block is on record as one of the other dialect, as restart files have it.
std::vector<Word> saved_words(const Arguments& a) {
  const auto is_plain = [](const Clause& clause) {
    return (clause.key == "high" || clause.key == "side" || clause.key == "region") &&
           std::ranges::none_of(clause.values,
                                [](const Value& value) { return value.text.starts_with("v_"); });
  };
  if (a.words[2].text != "block" || !is_plain(a.head) || !std::ranges::all_of(a.given, is_plain)) {
    return a.words;
  }
  return saved_block(a["ID"], {a.head.vector("point"), a.clause("high").vector("point")},
                     a["side"].text == "in");
}

void add_region_style(Session& session, const std::string& pattern, const char* help,
                      const std::vector<Keyword>& keywords,
                      std::function<RegionForm(Session&, const Arguments&)> make) {
  const std::vector<Keyword> motion{
      {"displacement <by:values>",
       "Shifts the region from its stated position by this vector. With variables, the region "
       "[moves during a run](reference/scripts.md#regions)."},
      {"rotation_angle <radians:value>",
       "Rotates the region by this angle, in radians, before any `displacement`. With a variable, "
       "the region rotates during a run."},
      {"rotation_axis <direction:vector>",
       "The direction of the axis of rotation. Required with `rotation_angle`."},
      {"rotation_origin <point:vector>", "A point on the axis of rotation.", "(0,0,0)"},
      {"units box",
       "Has no effect. In this form of `region`, distances are always lengths, never lattice "
       "spacings."},
      refused("move", "Use `displacement (v_x, v_y, v_z)`."),
      refused("rotate", "Use `rotation_angle`, `rotation_axis` and `rotation_origin`.")};
  add(session, {"region <ID:word> " + pattern, help, keywords + region_keywords() + motion,
                [&session, form = std::move(make)](const Arguments& a) {
                  const RegionForm shape = form(session, a);
                  define_region(session, a, shape, motion_of_region(session, a), saved_words(a));
                }});
}

/// The first keyword tells the dialects apart, so this brings each style's own to the front.
void add_region_in_any_order(Session& session) {
  const auto reorder = [&session](const Arguments& a) {
    const std::map<std::string, std::string> firsts{
        {"block", "low"},          {"prism", "low"},
        {"sphere", "center"},      {"plane", "point"},
        {"union", "regions"},      {"intersect", "regions"},
        {"mesh/tet", "file"},      {"cylinder", "center_bottom"},
        {"cone", "center_bottom"}, {"wedge", "center_bottom"}};
    const std::string& first = firsts.at(a["style"].text);
    std::vector<Word> words = a.words;
    const auto found = std::ranges::find(words.begin() + 3, words.end(), first, &Word::text);
    if (found == words.end()) throw Error("this region needs the keyword '{}'", first);
    std::rotate(words.begin() + 3, found, words.end());
    session.interpreter.commands().execute(words);
  };
  add(session,
      {"region <ID:word> <style:block|prism|sphere|cylinder|cone|wedge|plane|mesh/tet|union|"
       "intersect> <keyword:high|tilt|radius|center_top|radius_bottom|radius_top|first_side|angle|"
       "normal|scale|translate|angles|side|volume_limit|seed|displacement|rotation_angle|"
       "rotation_axis|rotation_origin> <word:word+>",
       "Defines a region whose keywords are written in another order.\n\n"
       "The keywords of a region may come in any order, so `region ball sphere radius 0.1 center "
       "(0, 0, 0)` means the same as `region ball sphere center (0, 0, 0) radius 0.1`.",
       {},
       reorder});
}

}  // namespace

std::vector<Word> saved_block(const Word& id, const Bounds& bounds, bool is_inside) {
  std::vector<Word> words{{"region", id.place}, id, {"block", id.place}};
  for (int k = 0; k < 3; ++k) {
    for (const double bound : {bounds.low[k], bounds.high[k]}) {
      words.push_back({fmt::format("{}", bound), id.place});
    }
  }
  words.insert(words.end(), {{"side", id.place}, {is_inside ? "in" : "out", id.place}});
  return words;
}

void define_block(Session& session, const Word& id, const Bounds& bounds, bool is_inside) {
  const Region block = at(id.place, [&] { return Region::block(bounds); });
  define_region(session, id, is_inside ? block : block.outside(),
                saved_block(id, bounds, is_inside));
}

void add_keyword_regions(Session& session) {
  const Keyword high{"high <point:values>", "The corner with the highest x, y and z. Required."};
  const Keyword top{
      "center_top <point:values>",
      "The centre of the top face, at the other end of the axis from `center_bottom`. Required."};
  const Keyword radius{"radius <radius:value>", "The radius of the region. Required."};
  add_region_style(
      session, "block low <point:values>",
      "Defines a region in the shape of a rectangular box whose edges lie along x, y and z.\n\n"
      "`ID` is the name by which other commands refer to the region, and `low` is the corner with "
      "the lowest x, y and z. A region only selects a part of space, and is not a wall. The "
      "LIGGGHTS form, with six bounds, may be used in the same script.",
      {high}, [](Session& s, const Arguments& a) {
        return RegionForm{points_from(s, a, "high"), [](const RegionSizes& v) {
                            return Region::block({vector_at(v, 0), vector_at(v, 3)});
                          }};
      });
  add_region_style(
      session, "prism low <point:values>",
      "Defines a region in the shape of a parallelepiped, a box that has been sheared.\n\n"
      "`ID` is the name by which other commands refer to the region. `low` and `high` are the "
      "corners of the box before it is sheared by `tilt`.",
      {high,
       {"tilt <shifts:vector>",
        "The tilt lengths xy, xz and yz. xy shifts the upper y face along x; xz and yz shift the "
        "upper z face along x and y.",
        "(0,0,0)"}},
      [](Session& s, const Arguments& a) {
        const Vec3 tilt = a.clause("tilt").vector("shifts");
        return RegionForm{
            points_from(s, a, "high"), [tilt](const RegionSizes& v) {
              return Region::prism({{vector_at(v, 0), vector_at(v, 3)}, {tilt.x, tilt.y, tilt.z}});
            }};
      });
  add_region_style(session, "sphere center <point:values>",
                   "Defines a spherical region.\n\n"
                   "`ID` is the name by which other commands refer to the region, and `center` is "
                   "the centre of the sphere.",
                   {radius}, [](Session& s, const Arguments& a) {
                     std::vector<Expression> sizes = points_from(s, a);
                     sizes.push_back(radius_from(s, a["radius"]));
                     return sphere_form(std::move(sizes));
                   });
  add_region_style(
      session, "cylinder center_bottom <point:values>",
      "Defines a cylindrical region whose axis may point in any direction.\n\n"
      "`ID` is the name by which other commands refer to the region. The axis runs from "
      "`center_bottom` to `center_top`, which are the centres of the two flat ends.",
      {top, radius}, [](Session& s, const Arguments& a) { return cone_form(s, a, false); });
  add_region_style(session, "cone center_bottom <point:values>",
                   "Defines a region in the shape of a cone or a truncated cone whose axis may "
                   "point in any direction.\n\n"
                   "`ID` is the name by which other commands refer to the region. The axis runs "
                   "from `center_bottom` to `center_top`, which are the centres of the two ends. A "
                   "radius of zero gives a pointed end.",
                   {top,
                    {"radius_bottom <radius:value>", "The radius at `center_bottom`. Required."},
                    {"radius_top <radius:value>", "The radius at `center_top`. Required."}},
                   [](Session& s, const Arguments& a) { return cone_form(s, a, true); });
  add_region_style(
      session, "wedge center_bottom <point:values>",
      "Defines a region in the shape of a sector of a cylinder.\n\n"
      "`ID` is the name by which other commands refer to the region. The axis of the cylinder runs "
      "from `center_bottom` to `center_top`. The sector starts at the direction `first_side`, and "
      "extends through `angle`.",
      {top,
       radius,
       {"first_side <direction:vector>",
        "The direction from the axis along the flat side at which the sector starts. Required."},
       {"angle <degrees:positive>",
        "The opening angle of the sector in degrees, measured from `first_side` by the right-hand "
        "rule about the axis. Required."}},
      wedge_form);
  add_region_style(session, "plane point <point:values>",
                   "Defines a region that is the half-space on one side of a plane.\n\n"
                   "`ID` is the name by which other commands refer to the region. The plane passes "
                   "through `point`, and the region is the side to which `normal` points.",
                   {{"normal <direction:vector>",
                     "The normal of the plane, which points into the region. Required."}},
                   [](Session& s, const Arguments& a) {
                     const Vec3 normal = a.clause("normal").direction("direction");
                     return RegionForm{points_from(s, a), [normal](const RegionSizes& v) {
                                         return Region::half_space(vector_at(v, 0), normal);
                                       }};
                   });
  add_region_style(
      session, "mesh/tet file <file:word>",
      "Defines a region of any shape from a tetrahedral volume mesh.\n\n"
      "`ID` is the name by which other commands refer to the region, and `file` is a legacy VTK "
      "file that holds the tetrahedra. The mesh is first translated, then scaled, and then "
      "rotated, whatever the order of the keywords.",
      {{"translate <by:vector>", "Shifts the mesh by this vector, before it is scaled.", "(0,0,0)"},
       {"scale <factor:positive>",
        "Multiplies all coordinates of the mesh, after it is translated.", "1"},
       {"angles <degrees:vector>",
        "Rotates the mesh about the x, y and z axes, in that order, by these angles in degrees.",
        "(0,0,0)"}},
      [](Session&, const Arguments& a) {
        return solid_form(a["file"], a.clause("translate").vector("by"), a["scale"].real(),
                          a.clause("angles").vector("degrees"));
      });
  add_region_style(
      session, "<style:union|intersect> regions <parts:list>",
      "Defines a region as the union or the intersection of other regions.\n\n"
      "`ID` is the name by which other commands refer to the new region, and `regions` lists the "
      "IDs of existing ones. A `union` holds the points that are in at least one of them, and an "
      "`intersect` holds the points that are in all of them. To subtract a region, define it with "
      "`side out` and intersect with it.",
      {}, [](Session& s, const Arguments& a) {
        const std::vector<Value> parts = a.head.list("parts");
        if (parts.empty()) throw Error("the list of regions is empty");
        return combined_form(s, parts, a["style"].text == "union");
      });
  add_region_in_any_order(session);
}

}  // namespace scree::aspherix
