#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/vec3.hpp"
#include "script/source.hpp"

namespace scree {

/// A word of a command that has matched a placeholder of its pattern.
struct Value : Word {
  /// The placeholder's.
  std::string name;
  /// It names a file that will be written.
  bool is_output = false;

  [[nodiscard]] double real() const;
  [[nodiscard]] std::int64_t integer() const;
  /// A number without its fraction, for a count that scripts get by dividing.
  [[nodiscard]] std::int64_t whole_part() const;
  /// A number, which may be in percent.
  [[nodiscard]] double fraction() const;
  [[nodiscard]] bool yes() const { return text == "yes" || text == "on"; }
  /// For a word that starts with x, y or z.
  [[nodiscard]] int axis() const { return text[0] - 'x'; }
};

/// The values of one pattern: a command's own, or a keyword's.
struct Clause {
  /// The first word of the pattern, or its name if that is a choice.
  std::string key;
  Place place;
  std::vector<Value> values;
  /// As they were written, the keyword included.
  std::vector<Word> words;

  [[nodiscard]] const Value* find(std::string_view name) const;
  const Value& operator[](std::string_view name) const;
  /// All the words of a repeated placeholder.
  [[nodiscard]] std::vector<Value> list(std::string_view name) const;
  /// The three numbers from this placeholder on.
  [[nodiscard]] Vec3 vector(std::string_view first = "x") const;
  /// The same as a unit vector. It is an error if they are all zero.
  [[nodiscard]] Vec3 direction(std::string_view first = "x") const;
};

/// A command, checked against its declaration.
struct Arguments {
  /// Such as "fix gravity".
  std::string name;
  std::vector<Word> words;
  Clause head;
  /// The keywords in the order in which they were written.
  std::vector<Clause> given;
  std::vector<Clause> defaults;

  /// The last use of a keyword, or else its default, or else null.
  [[nodiscard]] const Clause* find(std::string_view keyword) const;
  [[nodiscard]] const Clause& clause(std::string_view keyword) const;
  [[nodiscard]] bool has(std::string_view keyword) const;
  /// A value of the command's own pattern, or else the first value of a keyword.
  const Value& operator[](std::string_view value_or_keyword) const;
  [[nodiscard]] std::optional<double> optional_real(std::string_view keyword) const;

  /// The one of these keywords that was given. Anything else is an error.
  [[nodiscard]] const Clause& one_of(const std::vector<std::string>& keywords) const;

  [[nodiscard]] std::string text() const { return text_of(words); }
};

std::vector<std::string> texts_of(const std::vector<Value>& values);

}  // namespace scree
