#include "interactions/materials.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/fix_list.hpp"
#include "base/text.hpp"
#include "interactions/coarse_graining.hpp"
#include "math/vec3.hpp"

namespace scree {
namespace {

std::string near_miss(const std::string& wanted, const std::vector<std::string>& defined) {
  for (const std::string& name : defined) {
    if (!suggestion(name, {wanted}).empty()) {
      return fmt::format("; is '{}' a misspelling of it?", name);
    }
  }
  return {};
}

using Must = Materials::Must;
using Shape = Property::Shape;

void check_value(const std::string& name, double value, Must must) {
  const auto require = [&](bool holds, const char* rule) {
    if (!holds) throw Error("{} must be {}, not {}", name, rule, value);
  };
  switch (must) {
    case Must::be_positive: require(value > 0, "positive"); break;
    case Must::not_be_negative: require(value >= 0, "zero or positive"); break;
    case Must::be_restitution: require(value > 0 && value <= 1, "above 0 and at most 1"); break;
    case Must::be_poisson_ratio:
      require(value > -1 && value <= 0.5, "above -1 and at most 0.5");
      break;
    case Must::be_a_number: break;
  }
}

const char* style_of(Shape shape) {
  if (shape == Shape::scalar) return "scalar";
  return shape == Shape::per_type ? "peratomtype" : "peratomtypepair";
}

void check_shape(const Property& property, Shape shape, std::size_t types) {
  const auto& [name, given_shape, values] = property;
  if (given_shape != shape) throw Error("{} must be given as '{}'", name, style_of(shape));
  std::size_t needed = shape == Shape::scalar ? 1 : types;
  if (shape == Shape::per_type_pair) needed *= types;
  // Values for further types do no harm in a list, but would shift the rows of a table.
  if (values.size() < needed || (values.size() > needed && shape != Shape::per_type)) {
    throw Error("{} has {} values, but a box with {} types needs {}", name, values.size(), types,
                needed);
  }
  if (shape != Shape::per_type_pair) return;
  for (std::size_t i = 0; i < types; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (values[i * types + j] == values[j * types + i]) continue;
      throw Error(
          "{} must be symmetric, but is {} for types {} and {}, and {} for the reverse order", name,
          values[j * types + i], j + 1, i + 1, values[i * types + j]);
    }
  }
}

}  // namespace

Materials Materials::with_friction_times(double factor) const {
  Materials result = *this;
  const auto scale = [&](Entry& entry) {
    for (double& value : entry.property.values) value *= factor;
  };
  for (const char* name :
       {"coefficientFriction", "coefficientStaticFriction", "coefficientRollingFriction"}) {
    if (tables_.contains(name)) scale(result.tables_.at(name));
    if (!cards_.contains(name)) continue;
    for (auto& [types, entry] : result.cards_.at(name)) scale(entry);
  }
  return result;
}

void Materials::define(const std::string& owner, Property property) {
  const std::string name = property.name;
  const auto [entry, added] = tables_.try_emplace(name, Entry{owner, std::move(property)});
  if (!added) throw Error("{} is already defined by fix {}", name, entry->second.owner);
}

void Materials::define(const std::string& owner, const MaterialCard& card) {
  for (const auto& [name, values] : card.values) {
    common_.erase(name);
    cards_[name].insert_or_assign(std::minmax(card.types.first, card.types.second),
                                  Entry{owner, {name, Shape::scalar, values}});
  }
}

std::string Materials::describe(int type1, int type2) const {
  if (std::max(type1, type2) > std::ssize(names_)) {
    return fmt::format("types {} and {}", type1, type2);
  }
  return fmt::format("{} and {}", names_[type1 - 1], names_[type2 - 1]);
}

void Materials::fail(const std::string& name, const std::string& message) const {
  const Entry& entry = tables_.contains(name) ? tables_.at(name) : cards_.at(name).begin()->second;
  Error error("{}", message);
  error.blame(entry.owner);
  throw Error(error);
}

const Materials::Entry* Materials::card(const std::string& name, int type1, int type2) const {
  const auto cards = cards_.find(name);
  if (cards == cards_.end()) return nullptr;
  const auto found = cards->second.find(std::minmax(type1, type2));
  return found == cards->second.end() ? nullptr : &found->second;
}

const Materials::Entry* Materials::common_card(const std::string& name) const {
  if (!cards_.contains(name)) return nullptr;
  const Entry& first = cards_.at(name).begin()->second;
  if (common_.contains(name)) return &first;
  for (const auto& [types, entry] : cards_.at(name)) {
    if (entry.property.values != first.property.values) {
      fail(name, name + " must be the same for all materials that have it");
    }
  }
  common_.insert(name);
  return &first;
}

double Materials::value(const std::string& name, Shape shape, int type1, int type2,
                        Must must) const {
  if (const Entry* entry = shape == Shape::scalar ? common_card(name) : card(name, type1, type2)) {
    on_behalf_of(entry->owner, [&] { check_value(name, entry->property.values[0], must); });
    return entry->property.values[0];
  }
  const auto found = tables_.find(name);
  if (found == tables_.end() && std::max(type1, type2) <= std::ssize(names_)) {
    throw Error(Missing::definition(name),
                "this needs the property {0}: add 'material_{1}properties {2}{3} {0} ...'", name,
                type1 == type2 ? "" : "interaction_", names_[type1 - 1],
                type1 == type2 ? "" : ' ' + names_[type2 - 1]);
  }
  if (found == tables_.end()) {
    throw Error(Missing::definition(name),
                "this needs the property {0}: add 'fix ID all property/global {0} {1} ...'{2}",
                name, style_of(shape), near_miss(name, names_in(tables_)));
  }
  const Entry& table = found->second;
  const Property& property = table.property;
  if (!table.checked.contains({shape, must})) {
    on_behalf_of(table.owner, [&] {
      check_shape(property, shape, type_count_);
      for (const double each : property.values) check_value(name, each, must);
    });
    table.checked.emplace(shape, must);
  }
  return property
      .values[shape == Shape::per_type_pair ? material_row(type1, type2, type_count_) : type1 - 1];
}

double Materials::scalar(const std::string& name, Must must) const {
  return value(name, Shape::scalar, 1, 1, must);
}

double Materials::of_type(const std::string& name, int type, Must must) const {
  return value(name, Shape::per_type, type, type, must);
}

double Materials::of_pair(const std::string& name, int type1, int type2, Must must) const {
  return value(name, Shape::per_type_pair, type1, type2, must);
}

double Materials::of_type_or(const std::string& name, int type, double otherwise) const {
  return tables_.contains(name) || card(name, type, type) != nullptr
             ? of_type(name, type, Must::be_a_number)
             : otherwise;
}

double Materials::of_pair_or(const std::string& name, int type1, int type2,
                             double otherwise) const {
  if (card(name, type1, type2) == nullptr) {
    if (!tables_.contains(name)) return otherwise;
    if (tables_.at(name).property.shape == Shape::scalar) {
      return scalar(name, Must::not_be_negative);
    }
  }
  return of_pair(name, type1, type2, Must::not_be_negative);
}

Vec3 Materials::vector_or_zero(const std::string& name) const {
  if (!has(name)) return {};
  const std::vector<double>& values =
      (cards_.contains(name) ? *common_card(name) : tables_.at(name)).property.values;
  if (values.size() != 3) fail(name, name + " must be a vector of three values");
  return {values[0], values[1], values[2]};
}

bool Materials::has_elasticity() const {
  for (int type = 1; type <= type_count_; ++type) {
    if (of_type_or("youngsModulus", type, 0) <= 0 || of_type_or("poissonsRatio", type, -1) <= -1) {
      return false;
    }
  }
  return true;
}

double Materials::young(int type) const {
  return of_type("youngsModulus", type, Must::be_positive);
}

double Materials::poisson(int type) const {
  return of_type("poissonsRatio", type, Must::be_poisson_ratio);
}

double MaterialPair::young() const {
  const auto compliance = [&](int type) {
    const double nu = materials.poisson(type);
    return (1 - nu * nu) / materials.young(type);
  };
  return 1 / (compliance(type1) + compliance(type2));
}

double MaterialPair::shear() const {
  const auto compliance = [&](int type) {
    const double nu = materials.poisson(type);
    return 2 * (2 - nu) * (1 + nu) / materials.young(type);
  };
  return 1 / (compliance(type1) + compliance(type2));
}

double MaterialPair::damping_ratio() const {
  const double decay = -std::log(coefficient("coefficientRestitution", Must::be_restitution));
  return decay / std::hypot(decay, pi);
}

Materials materials_of(const FixList& fixes, int type_count,
                       const std::vector<std::string>& names) {
  Materials materials(type_count, names);
  for (const Named<MaterialCard>& card : fixes.all<MaterialCard>())
    materials.define(card.id, *card.fix);
  for (const Named<PropertyDefinition>& definition : fixes.all<PropertyDefinition>()) {
    definition([&](const auto& fix) { materials.define(definition.id, fix.property()); });
  }
  for (const Named<CoarseGraining>& graining : fixes.all<CoarseGraining>()) {
    Property factors{CoarseGraining::property, Shape::per_type};
    factors.values.reserve(type_count);
    for (int type = 1; type <= type_count; ++type) {
      factors.values.push_back(graining.fix->factor(type));
    }
    materials.define(graining.id, std::move(factors));
  }
  return materials;
}

}  // namespace scree
