#include "dialects/common/domain/regions.hpp"

#include "base/text.hpp"
#include "io/mesh_file.hpp"

namespace scree {
namespace {

/// The last four sizes become the shift and the angle.
void add_motion_to(RegionForm& form, const RegionMotion& motion) {
  form.sizes.insert(form.sizes.end(), motion.shift.begin(), motion.shift.end());
  form.sizes.push_back(motion.radians);
  form.shape = [at_rest = std::move(form.shape), origin = motion.origin,
                axis = motion.axis](const std::vector<double>& values) {
    Pose pose;
    pose.turn(Rotation::about(axis, values.back()), origin);
    pose.shift += vector_at(values, values.size() - 4);
    return at_rest(values).moved(pose);
  };
}

/// Tells a changing region from any other, also after a restart.
double identity_of(const RegionForm& form, const std::vector<Word>& words) {
  std::string text = text_of(std::vector(words.begin() + 2, words.end()));
  for (const Region& part : form.parts) {
    if (part.change()) text += fmt::format(" {}", part.change()->identity);
  }
  return static_cast<std::uint32_t>(hash_of(text));
}

}  // namespace

Expression length_from(Session& session, const Value& word, double unit) {
  if (!word.text.starts_with("v_")) return word.real() * unit;
  return Expression([plain = session.global_expression(word), unit]() mutable {
    plain.compile();
    return Formula::binary(Operation::multiply, *plain, Formula(unit));
  });
}

Expression radius_from(Session& session, const Value& word, double unit, bool may_vanish) {
  if (!word.text.starts_with("v_") && (may_vanish ? word.real() < 0 : word.real() <= 0)) {
    word.place.fail(fmt::format("<{}> must be {}positive, not '{}'", word.name,
                                may_vanish ? "zero or " : "", printable(word.text)));
  }
  return length_from(session, word, unit);
}

RegionForm sphere_form(std::vector<Expression> centre_and_radius) {
  return {std::move(centre_and_radius), [](const std::vector<double>& values) {
            return Region::sphere(vector_at(values, 0), values[3]);
          }};
}

RegionForm combined_form(const Session& session, const std::vector<Value>& ids, bool is_union) {
  std::vector<Region> parts;
  parts.reserve(ids.size());
  for (const Value& id : ids) parts.push_back(session.region(id));
  return {{},
          [parts, is_union](const std::vector<double>& /*values*/) {
            return is_union ? Region::union_of(parts) : Region::intersection_of(parts);
          },
          parts};
}

RegionForm solid_form(const Value& file, const Vec3& shift, double factor, const Vec3& degrees) {
  std::vector<Tetrahedron> tetrahedra = at(file.place, [&] { return read_tetrahedra(file.text); });
  Rotation turn;
  for (int k = 0; k < 3; ++k) {
    turn = Rotation::about(unit_along(k), radians(degrees[k])).after(turn);
  }
  const auto place = [&](const Vec3& p) { return turn(factor * (p + shift)); };
  for (Tetrahedron& corners : tetrahedra) std::ranges::transform(corners, corners.begin(), place);
  return {{}, [solid = region_of(std::move(tetrahedra))](const std::vector<double>& /*values*/) {
            return solid;
          }};
}

std::vector<Keyword> region_keywords() {
  return {
      {"side <side:in|out>", "Whether the region is the inside or the outside of the shape.", "in"},
      {"volume_limit <volume:positive>",
       "Has no effect: it is accepted for compatibility. Scree does not reject a region because of "
       "its volume."},
      {"seed <seed:natural>",
       "Has no effect: it is accepted for compatibility. A command that draws random points from a "
       "region uses its own seed."}};
}

void define_region(Session& session, const Arguments& a, RegionForm form,
                   const std::optional<RegionMotion>& motion, std::vector<Word> words) {
  if (motion) add_motion_to(form, *motion);
  const ChangingRegion::Shape shape = [inner = form.shape, is_inside = a["side"].text == "in",
                                       place =
                                           a.words[0].place](const std::vector<double>& values) {
    return at(place, [&] { return is_inside ? inner(values) : inner(values).outside(); });
  };
  const auto changes = [](const Region& part) { return part.change() != nullptr; };
  if (std::ranges::all_of(form.sizes, &Expression::is_constant) &&
      std::ranges::none_of(form.parts, changes)) {
    std::vector<double> values;
    values.reserve(form.sizes.size());
    for (Expression& size : form.sizes) values.push_back(size->value());
    define_region(session, a["ID"], shape(values), std::move(words));
    return;
  }
  const auto change = std::make_shared<ChangingRegion>(form.sizes, shape, form.parts);
  change->identity = identity_of(form, words);
  define_region(session, a["ID"], Region(change), words);
  // Forces in the region are then evaluated anew if one of its variables is redefined.
  session.definitions.define(
      {ObjectId::region(a["ID"].text), std::move(words), 0, Forces::depend_on_it});
  ChangingRegions& all = session.simulation.edit_setup().changing_regions;
  std::erase_if(all, [](const auto& listed) { return listed.expired(); });
  all.push_back(change);
}

}  // namespace scree
