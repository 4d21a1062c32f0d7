#pragma once

#include "base/style.hpp"
#include "script/command_table.hpp"

// The commands of body forces and mesh modules that declare themselves.

namespace scree {

/// Its name, any words `after_name`, and its numbers.
inline std::string pattern_of(const StyleDeclaration& style, const std::string& after_name = "") {
  std::string pattern = style.name + after_name;
  for (const std::string& parameter : style.parameters) pattern += " <" + parameter + ">";
  return pattern;
}

/// For the keyword dialect: one for each of its numbers, after the `first`.
inline std::vector<Keyword> keywords_of(const StyleDeclaration& style, const Keyword& first) {
  std::vector<Keyword> keywords{first};
  for (const std::string& name : style.parameters) {
    keywords.push_back(
        {name + " <value>", "The parameter `" + name + "` of the description above. Required."});
  }
  return keywords;
}

inline std::vector<double> numbers_for(const StyleDeclaration& style, const Arguments& arguments) {
  std::vector<double> numbers;
  numbers.reserve(style.parameters.size());
  for (const std::string& parameter : style.parameters)
    numbers.push_back(arguments[parameter].real());
  return numbers;
}

}  // namespace scree
