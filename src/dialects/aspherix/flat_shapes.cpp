#include "dialects/aspherix/commands.hpp"
#include "shapes/flat_face.hpp"

namespace scree::aspherix {
namespace {

constexpr int corners_of_a_round_face = 128;

std::string_view keywords_of_other_shapes(const std::string& shape) {
  if (shape == "circle") return "length x_radius y_radius x_length y_length";
  if (shape == "square") return "x_radius y_radius x_length y_length";
  return shape == "ellipse" ? "radius length x_length y_length" : "radius length x_radius y_radius";
}

}  // namespace

std::vector<Keyword> shape_keywords(const std::string& key) {
  return {
      {key + " <shape:circle|ellipse|square|rectangle>",
       "Uses a flat face of this shape instead of a mesh. Every shape needs `center` and its size, "
       "and all but the circle need `x_axis`."},
      {"center <point:vector>", "The centre of the flat shape."},
      {"radius <radius:positive>", "The radius of a `circle`."},
      {"x_axis <direction:vector>",
       "The direction of the first axis of an `ellipse`, or of the first side of a `square` or a "
       "`rectangle`. It is projected into the plane of the shape."},
      {"x_radius <radius:positive>", "The semi-axis of an `ellipse` along `x_axis`."},
      {"y_radius <radius:positive>", "The semi-axis of an `ellipse` perpendicular to `x_axis`."},
      {"length <length:positive>", "The side length of a `square`."},
      {"x_length <length:positive>", "The side length of a `rectangle` along `x_axis`."},
      {"y_length <length:positive>",
       "The side length of a `rectangle` perpendicular to `x_axis`."}};
}

std::vector<Triangle> shape_from(const Arguments& a, const std::string& key, const Vec3& normal) {
  const std::string& shape = a[key].text;
  refuse(a, key.c_str(), keywords_of_other_shapes(shape));
  const Vec3 centre = a.clause("center").vector("point");
  if (shape == "circle") {
    const Vec3 first = a["radius"].real() *
                       unit_or_zero(across(unit_along(std::abs(normal.x) < 0.5 ? 0 : 1), normal));
    return polygon_face(centre, first, cross(normal, first), corners_of_a_round_face);
  }
  const Vec3 x = unit_or_zero(across(a.clause("x_axis").vector("direction"), normal));
  if (x == Vec3{}) a["x_axis"].place.fail("'x_axis' must not be parallel to the shape's normal");
  const Vec3 y = cross(normal, x);
  if (shape == "ellipse") {
    return polygon_face(centre, a["x_radius"].real() * x, a["y_radius"].real() * y,
                        corners_of_a_round_face);
  }
  if (shape == "rectangle") {
    const Vec3 along = a["x_length"].real() / 2 * x;
    const Vec3 aside = a["y_length"].real() / 2 * y;
    return polygon_face(centre, along + aside, aside - along, 4);
  }
  const Vec3 side = a["length"].real() * x;
  const Vec3 first = 0.5 * (side + cross(normal, side));
  return polygon_face(centre, first, cross(normal, first), 4);
}

}  // namespace scree::aspherix
