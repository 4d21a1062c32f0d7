#include "dialects/common/domain/regions.hpp"

#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

using Sizes = std::vector<double>;

double face_of_box(const Session& session, const Value& word, int axis, bool upper) {
  if (session.simulation.setup().type_count == 0) {
    word.place.fail("EDGE needs the box", Missing::box());
  }
  const Bounds box = session.simulation.bounds();
  return upper ? box.high[axis] : box.low[axis];
}

/// A number, `v_name`, `INF` for no bound, or `EDGE` for the face of the box.
Expression bound(Session& session, const Arguments& a, const Value& word, int axis, bool upper) {
  if (word.text == "INF") return upper ? 1e20 : -1e20;
  if (word.text == "EDGE") return face_of_box(session, word, axis, upper);
  return length_from(session, word, unit_of(session, a)[axis]);
}

/// The low one, and then the high one.
std::vector<Expression> corners_from(Session& session, const Arguments& a) {
  std::vector<Expression> corners(6);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "xyz"[axis]);
    corners[axis] = bound(session, a, a[letter + "lo"], axis, false);
    corners[3 + axis] = bound(session, a, a[letter + "hi"], axis, true);
  }
  return corners;
}

std::vector<Expression> point_from(Session& session, const Arguments& a) {
  const Vec3 unit = unit_of(session, a);
  return {length_from(session, a["x"], unit.x), length_from(session, a["y"], unit.y),
          length_from(session, a["z"], unit.z)};
}

RegionForm prism(Session& session, const Arguments& a) {
  const Vec3 unit = unit_of(session, a);
  const Vec3 tilt = scaled(a.head.vector("xy"), {unit.x, unit.x, unit.y});
  return {corners_from(session, a), [tilt](const Sizes& v) {
            return Region::prism({{vector_at(v, 0), vector_at(v, 3)}, {tilt.x, tilt.y, tilt.z}});
          }};
}

/// `c1` and `c2` are along the axes `first` and `second`.
RegionForm round_form(Session& session, const Arguments& a, int first, int second,
                      std::function<Region(const Region::Cone&)> make) {
  const int axis = a["axis"].axis();
  const Vec3 unit = unit_of(session, a);
  const bool tapers = a.head.find("radlo") != nullptr;
  std::vector<Expression> sizes{
      0.0,
      0.0,
      0.0,
      bound(session, a, a["lo"], axis, false),
      bound(session, a, a["hi"], axis, true),
      radius_from(session, a[tapers ? "radlo" : "radius"], unit[first], tapers)};
  if (tapers) sizes.push_back(radius_from(session, a["radhi"], unit[first], true));
  sizes[first] = length_from(session, a["c1"], unit[first]);
  sizes[second] = length_from(session, a["c2"], unit[second]);
  return {sizes, [axis, tapers, finish = std::move(make)](const Sizes& v) {
            return finish({axis, vector_at(v, 0), v[3], v[4], v[5], v[tapers ? 6 : 5]});
          }};
}

RegionForm cone(Session& session, const Arguments& a) {
  const int axis = a["axis"].axis();
  return round_form(session, a, axis == 0 ? 1 : 0, axis == 2 ? 1 : 2, Region::cone);
}

RegionForm wedge(Session& session, const Arguments& a) {
  const int axis = a["axis"].axis();
  return round_form(
      session, a, (axis + 1) % 3, (axis + 2) % 3,
      [first = radians(a["first"].real()), angle = radians(a["degrees"].real())](
          const Region::Cone& cylinder) { return Region::wedge(cylinder, first, angle); });
}

std::optional<RegionMotion> region_motion(Session& session, const Arguments& a) {
  if (!a.has("move") && !a.has("rotate")) return std::nullopt;
  RegionMotion motion;
  if (a.has("move")) {
    for (int k = 0; k < 3; ++k) {
      const Value& word = (&a.clause("move")["dx"])[k];
      if (word.text != "NULL") motion.shift[k] = length_from(session, word);
    }
  }
  if (a.has("rotate")) {
    const Clause& turn = a.clause("rotate");
    motion.radians = session.global_expression(turn["radians"]);
    motion.origin = scaled(turn.vector("px"), unit_of(session, a));
    motion.axis = turn.direction("rx");
  }
  return motion;
}

/// The command with numbers for `EDGE`, since the box may have changed when it is given again.
std::vector<Word> with_edges_fixed(const Session& session, const Arguments& a) {
  std::vector<Word> words = a.words;
  for (const Value& value : a.head.values) {
    const bool upper = value.name.ends_with("hi");
    if (value.text != "EDGE" || (!upper && !value.name.ends_with("lo"))) continue;
    const int axis = value.name.size() == 2 ? a["axis"].axis() : value.name[0] - 'x';
    // Values come in the order of their words, and the ID is none of them.
    std::ranges::find(words.begin() + 2, words.end(), "EDGE", &Word::text)->text =
        fmt::format("{}", face_of_box(session, value, axis, upper) / unit_of(session, a)[axis]);
  }
  return words;
}

void add_region(Session& session, const std::string& pattern, std::string help,
                std::function<RegionForm(Session&, const Arguments&)> make) {
  session.add({"region <ID:word> " + pattern, std::move(help),
               region_keywords() +
                   std::vector<Keyword>{
                       units_keyword(),
                       {"move <dx:word> <dy:word> <dz:word>",
                        "Moves the region during a run. `dx`, `dy` and `dz` are its displacement "
                        "from the position at which it was defined; each is a number, `v_name`, or "
                        "`NULL` for none. See [moving regions](reference/scripts.md#regions)."},
                       {"rotate <radians:value> <px> <py> <pz> <rx> <ry> <rz>",
                        "Rotates the region during a run by an angle in radians, usually `v_name`, "
                        "about the axis through the point (`px`, `py`, `pz`) with the direction "
                        "(`rx`, `ry`, `rz`). The rotation is applied before `move`."}},
               [&session, form = std::move(make)](const Arguments& a) {
                 define_region(session, a, form(session, a), region_motion(session, a),
                               with_edges_fixed(session, a));
               }});
}

}  // namespace

void add_region_commands(Session& session) {
  add_region(
      session, "block <xlo:word> <xhi:word> <ylo:word> <yhi:word> <zlo:word> <zhi:word>",
      "Defines a region that is a rectangular box aligned with the coordinate axes.\n\n"
      "The six values are its lower and upper bounds along x, y and z. Each is a number, `v_name`, "
      "`INF` for no bound, or `EDGE` for the corresponding face of the simulation box.",
      [](Session& s, const Arguments& a) {
        return RegionForm{corners_from(s, a), [](const Sizes& v) {
                            return Region::block({vector_at(v, 0), vector_at(v, 3)});
                          }};
      });
  add_region(
      session,
      "prism <xlo:word> <xhi:word> <ylo:word> <yhi:word> <zlo:word> <zhi:word> <xy> <xz> <yz>",
      "Defines a region that is a parallelepiped (a tilted box).\n\n"
      "The first six values are the bounds before tilting; each is a number, `v_name`, `INF` for "
      "no bound, or `EDGE` for the corresponding face of the simulation box. The tilt factors are "
      "lengths: `xy` shifts the upper y face along x, `xz` shifts the upper z face along x, and "
      "`yz` shifts the upper z face along y. `create_box` makes a tilted simulation box from such "
      "a region.",
      prism);
  add_region(session,
             "wedge axis <axis:x|y|z> center <c1:value> <c2:value> radius <radius:value> bounds "
             "<lo:word> <hi:word> angle0 <first> angle <degrees:positive>",
             "Defines a region that is a sector of a cylinder parallel to the x, y or z axis.\n\n"
             "`c1` and `c2` locate the cylinder's axis: they are y and z for `axis x`, z and x for "
             "`axis y`, and x and y for `axis z`. `lo` and `hi` are the bounds along the axis, and "
             "may be `INF` or `EDGE`. The sector starts at the angle `angle0` and spans `angle`. "
             "Both are in degrees, measured from the direction of `c1` towards that of `c2`.",
             wedge);
  add_region(
      session,
      "mesh/tet file <file:word> scale <factor:positive> move <x> <y> <z> rotate <about_x> "
      "<about_y> <about_z>",
      "Defines a region of any shape from a tetrahedral volume mesh in a legacy VTK file.\n\n"
      "The mesh is first translated by `move`, then scaled about the origin by `scale`, and then "
      "rotated about the x, y and z axes in turn by the three angles of `rotate`, in degrees.",
      [](Session&, const Arguments& a) {
        return solid_form(a["file"], a.head.vector(), a["factor"].real(), a.head.vector("about_x"));
      });
  add_region(session,
             "cylinder <axis:x|y|z> <c1:value> <c2:value> <radius:value> <lo:word> <hi:word>",
             "Defines a region that is a cylinder parallel to the x, y or z axis.\n\n"
             "`c1` and `c2` locate the cylinder's axis: they are y and z for the axis `x`, x and z "
             "for `y`, and x and y for `z`. `lo` and `hi` are the coordinates of its two ends; "
             "each may be `INF` for no bound, or `EDGE` for the face of the simulation box.",
             cone);
  add_region(
      session,
      "cone <axis:x|y|z> <c1:value> <c2:value> <radlo:value> <radhi:value> <lo:word> <hi:word>",
      "Defines a region that is a cone or a truncated cone parallel to the x, y or z axis.\n\n"
      "`c1` and `c2` locate the cone's axis: they are y and z for the axis `x`, x and z for `y`, "
      "and x and y for `z`. `lo` and `hi` are the coordinates of its two ends, and `radlo` and "
      "`radhi` are the radii there.",
      cone);
  add_region(session, "sphere <x:value> <y:value> <z:value> <radius:value>",
             "Defines a spherical region from the coordinates of its centre and its radius.",
             [](Session& s, const Arguments& a) {
               std::vector<Expression> sizes = point_from(s, a);
               sizes.push_back(radius_from(s, a["radius"], unit_of(s, a).x));
               return sphere_form(std::move(sizes));
             });
  add_region(session, "plane <x:value> <y:value> <z:value> <nx> <ny> <nz>",
             "Defines a region that is the half-space on one side of a plane.\n\n"
             "The plane passes through the point (`x`, `y`, `z`), and its normal (`nx`, `ny`, "
             "`nz`) points into the region.",
             [](Session& s, const Arguments& a) {
               const Vec3 normal = scaled(a.head.direction("nx"), unit_of(s, a));
               return RegionForm{point_from(s, a), [normal](const Sizes& v) {
                                   return Region::half_space(vector_at(v, 0), normal);
                                 }};
             });
  add_region(
      session, "union <count:natural> <region:word*>",
      "Defines a region as the union of other regions: it contains the points that lie in at least "
      "one of them.\n\n"
      "`count` is the number of region IDs that follow.",
      [](Session& s, const Arguments& a) { return combined_form(s, a.head.list("region"), true); });
  add_region(session, "intersect <count:natural> <region:word*>",
             "Defines a region as the intersection of other regions: it contains the points that "
             "lie in all of them.\n\n"
             "`count` is the number of region IDs that follow. To subtract one shape from another, "
             "define it with `side out` and intersect the two.",
             [](Session& s, const Arguments& a) {
               return combined_form(s, a.head.list("region"), false);
             });
  session.add(
      {"region <ID:word> delete",
       "Deletes a region, so that its ID can be used again.\n\n"
       "Fixes, computes and other regions that were defined with the region continue to use it.",
       {},
       [&session](const Arguments& a) {
         std::ignore = session.region(a["ID"]);
         session.forget(ObjectId::region(a["ID"].text));
       }});
  add_fix(session, {"region/variable n_regions <count:natural> times <time:positive*> regions "
                    "<region:word*>",
                    "Has no effect: the fix is accepted for compatibility with LIGGGHTS, where it "
                    "defines a timed sequence of regions that no command uses.\n\n"
                    "The listed regions must exist. For a [region that changes with "
                    "time](reference/scripts.md#regions), give its dimensions as variables, or use "
                    "its keywords `move` and `rotate`.",
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups) {
                      for (const Value& id : a.head.list("region"))
                        std::ignore = session.region(id);
                      return std::make_unique<Fix>();
                    }});
}

}  // namespace scree
