#pragma once

#include "dialects/common/dynamics/forces.hpp"

// A vector that is given whole, as in `force (0, 0, 1)`, or only in part, as in `fz 1`.
namespace scree::aspherix {

inline std::vector<Keyword> component_keywords(const std::string& whole, char letter,
                                               const std::string& help) {
  std::vector<Keyword> keywords{{whole + " <components:values>", help}};
  for (const char axis : {'x', 'y', 'z'}) {
    keywords.push_back(
        {fmt::format("{}{} <component:value>", letter, axis),
         fmt::format("The {} component alone, as an alternative to `{}`.", axis, whole)});
  }
  return keywords;
}

inline ComponentWords components_of(const Arguments& a, const char* whole, char letter) {
  ComponentWords words{};
  for (int k = 0; k < 3; ++k) {
    const std::string own{letter, "xyz"[k]};
    if (a.has(own) && a.has(whole)) {
      a.clause(own).place.fail(
          fmt::format("'{}' already gives this component; use only one of the two", whole));
    }
    if (a.has(own)) words[k] = &a[own];
    if (a.has(whole)) words[k] = &a.clause(whole).values[k];
  }
  return words;
}

}  // namespace scree::aspherix
