#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/formula.hpp"

namespace scree {

/// A name in a formula that mathematics does not explain: `ke`, `v_a`, `f_wall[3]`, `count(all)`.
struct Reference {
  std::string name;
  std::vector<std::int64_t> indices;
  std::optional<std::vector<std::string>> arguments;
  /// What follows the dot of `id_ID.property`.
  std::string property;
  /// Compiles an argument that is a formula.
  std::function<Formula(std::string_view)> compile;
  /// Tells apart the places where a name stands.
  std::int64_t site = 0;
  bool in_atom_variable = false;
};

using Resolver = std::function<Formula(const Reference&)>;

/// Whether a word starts like `v_name`, `c_ID`, `f_ID` or `id_ID`.
bool is_reference(std::string_view word);

/// The operation for a sign such as `<=`. Throws if it is no comparison.
Operation comparison_named(std::string_view sign);

Formula parse_formula(std::string_view text, const Resolver& resolve);

}  // namespace scree
