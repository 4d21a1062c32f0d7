#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fix.hpp"
#include "math/vec3.hpp"

namespace scree {

/// A named material property: one number, one for each type, or one for each pair of types.
struct Property {
  enum class Shape : std::uint8_t { scalar, per_type, per_type_pair };

  std::string name;
  Shape shape = Shape::scalar;
  std::vector<double> values;
};

class PropertyDefinition final : public Fix {
 public:
  explicit PropertyDefinition(Property property) : property_(std::move(property)) {}

  [[nodiscard]] const Property& property() const { return property_; }
  [[nodiscard]] std::vector<double> outputs() const override { return property_.values; }

 private:
  Property property_;
};

/// The other way to give properties: several at once, for one type or one pair of types.
struct MaterialCard final : Fix {
  std::pair<int, int> types;
  std::map<std::string, std::vector<double>> values;
};

/// The properties that are defined. Each is checked when something asks for it, and only then.
class Materials {
 public:
  enum class Must : std::uint8_t {
    be_positive,
    not_be_negative,
    be_restitution,
    be_poisson_ratio,
    be_a_number
  };

  /// Types may have `names`, for messages.
  explicit Materials(int type_count, std::vector<std::string> names = {})
      : type_count_(type_count), names_(std::move(names)) {}

  /// `owner` is the ID that takes the blame for a bad value.
  void define(const std::string& owner, Property property);
  /// A card overrules earlier ones, and any table.
  void define(const std::string& owner, const MaterialCard& card);

  /// The same, with the coefficients of sliding and rolling friction multiplied.
  [[nodiscard]] Materials with_friction_times(double factor) const;

  [[nodiscard]] int type_count() const { return type_count_; }
  [[nodiscard]] bool has(const std::string& name) const {
    return tables_.contains(name) || cards_.contains(name);
  }

  [[nodiscard]] bool has_for(const std::string& name, int type1, int type2) const {
    return tables_.contains(name) || card(name, type1, type2) != nullptr;
  }
  [[nodiscard]] double scalar(const std::string& name, Must must) const;
  [[nodiscard]] double of_type(const std::string& name, int type, Must must) const;
  [[nodiscard]] double of_pair(const std::string& name, int type1, int type2, Must must) const;
  [[nodiscard]] double of_type_or(const std::string& name, int type, double otherwise) const;
  /// A scalar serves for all pairs.
  [[nodiscard]] double of_pair_or(const std::string& name, int type1, int type2,
                                  double otherwise) const;
  [[nodiscard]] Vec3 vector_or_zero(const std::string& name) const;

  /// Whether all types have the next two.
  [[nodiscard]] bool has_elasticity() const;
  [[nodiscard]] double young(int type) const;
  [[nodiscard]] double poisson(int type) const;

  /// Such as "types 1 and 2", or "glass and steel".
  [[nodiscard]] std::string describe(int type1, int type2) const;
  /// Lays an error at the definition of a property.
  [[noreturn]] void fail(const std::string& name, const std::string& message) const;

 private:
  struct Entry {
    std::string owner;
    Property property;
    /// What all its values were found to meet. Checking them at each look-up would cost the fourth
    /// power of the types.
    mutable std::set<std::pair<Property::Shape, Must>> checked;
  };

  [[nodiscard]] const Entry* card(const std::string& name, int type1, int type2) const;
  /// What all cards that have this property say alike.
  [[nodiscard]] const Entry* common_card(const std::string& name) const;
  [[nodiscard]] double value(const std::string& name, Property::Shape shape, int type1, int type2,
                             Must must) const;

  int type_count_;
  std::vector<std::string> names_;
  std::map<std::string, Entry> tables_;
  /// By name, then by the lower and the higher type.
  std::map<std::string, std::map<std::pair<int, int>, Entry>> cards_;
  /// The properties on which all cards were found to agree.
  mutable std::set<std::string> common_;
};

class FixList;

/// Those that fixes define.
Materials materials_of(const FixList& fixes, int type_count, const std::vector<std::string>& names);

/// The properties of a contact between two types.
struct MaterialPair {
  const Materials& materials;
  int type1;
  int type2;

  [[nodiscard]] double coefficient(const std::string& name,
                                   Materials::Must must = Materials::Must::not_be_negative) const {
    return materials.of_pair(name, type1, type2, must);
  }
  [[nodiscard]] double coefficient_or(const std::string& name, double otherwise) const {
    return materials.of_pair_or(name, type1, type2, otherwise);
  }

  /// The effective moduli E* and G*.
  [[nodiscard]] double young() const;
  [[nodiscard]] double shear() const;
  /// The fraction of critical damping that gives the pair's coefficient of restitution.
  [[nodiscard]] double damping_ratio() const;
};

/// The row of a pair of types in a table of all such pairs.
template <class Number>
constexpr Number material_row(const Number& type1, const Number& type2, int type_count) {
  return type1 * type_count + type2 - (type_count + 1);
}

/// `row(pair)` for every pair of types, in the order of `material_row`.
template <class Row>
auto tabulate(const Materials& materials, const Row& row) {
  std::vector<decltype(row(MaterialPair{materials, 1, 1}))> table;
  for (int type1 = 1; type1 <= materials.type_count(); ++type1) {
    for (int type2 = 1; type2 <= materials.type_count(); ++type2) {
      table.push_back(row(MaterialPair{materials, type1, type2}));
    }
  }
  return table;
}

}  // namespace scree
