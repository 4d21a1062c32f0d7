#include "contact/materials.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/vec3.hpp"

namespace scree {
namespace {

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
    case Must::be_poisson_ratio: require(value > -1 && value <= 0.5, "above -1 and at most 0.5");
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
      throw Error("{} must be symmetric, but is {} for types {} and {}, and {} the other way round",
                  name, values[j * types + i], j + 1, i + 1, values[i * types + j]);
    }
  }
}

}  // namespace

void Materials::define(const std::string& owner, Property property) {
  const std::string name = property.name;
  const auto [entry, added] = entries_.try_emplace(name, Entry{owner, std::move(property)});
  if (!added) throw Error("{} is already defined by fix {}", name, entry->second.owner);
}

const std::vector<double>& Materials::checked(const std::string& name, Shape shape,
                                              Must must) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    throw Error("this needs the property {0}: add 'fix ID all property/global {0} {1} ...'", name,
                style_of(shape));
  }
  const Property& property = found->second.property;
  on_behalf_of(found->second.owner, [&] {
    check_shape(property, shape, type_count_);
    for (const double value : property.values) check_value(name, value, must);
  });
  return property.values;
}

double Materials::scalar(const std::string& name, Must must) const {
  return checked(name, Shape::scalar, must)[0];
}

double Materials::of_type(const std::string& name, int type, Must must) const {
  return checked(name, Shape::per_type, must)[type - 1];
}

double Materials::of_pair(const std::string& name, int type1, int type2, Must must) const {
  return checked(name, Shape::per_type_pair, must)[material_row(type1, type2, type_count_)];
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

}  // namespace scree
