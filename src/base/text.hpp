#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scree {

inline constexpr std::string_view blanks = " \t\r\n\f\v";

/// The finite number that all of `text` spells, whatever the locale. Takes `+1.`, `.5` and `1D-3`.
std::optional<double> parse_real(std::string_view text);

/// The whole number that all of `text` spells. Takes `1e6` and `10.0` too.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string>& words, std::string_view separator = " ");
std::string lowercase(std::string_view text);
/// Such as "1 rank" or "2 ranks".
std::string counted(std::int64_t count, std::string_view thing);

/// `text` as it can safely be shown in a message: short, and without control characters.
std::string printable(std::string_view text);
/// For the value of an attribute.
std::string escaped_for_xml(std::string_view text);

/// Whether `name` consists of letters, digits and underscores.
bool is_identifier(std::string_view name);

/// "; did you mean 'x'?" for the candidate that is closest to `word`, or nothing if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// The keys of a map, or the `name` of each row of a table.
template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  for (const auto& row : table) {
    if constexpr (requires { row.name; }) {
      names.emplace_back(row.name);
    } else {
      names.emplace_back(row.first);
    }
  }
  return names;
}

/// The row of a table that has this `name`, or null.
template <class Table>
auto find_named(Table& table, std::string_view name) -> decltype(&*std::begin(table)) {
  for (auto& row : table) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

/// The same on any machine, and never negative (FNV-1a).
std::int64_t hash_of(std::string_view bytes);

}  // namespace scree
