#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "script/arguments.hpp"

namespace scree {

/// The form of a command or a keyword, written as its syntax line:
///
///     word              that very word
///     <name>            a number
///     <name:kind>       positive, nonnegative, integer, count (from 0), natural (from 1),
///                       word, id, or value (a number or v_name)
///     <name:a|b|c>      one of these words
///     <name:kind*>      as many as the last count or natural says; ** for twice as many
///     <name:kind+>      all the remaining words, at least one; ... if there may be none
class Pattern {
 public:
  Pattern(const char* text) : Pattern(std::string(text)) {}
  Pattern(const std::string& text);

  [[nodiscard]] const std::string& key() const { return tokens_[0].name; }
  /// The first two fixed words, such as "fix gravity".
  [[nodiscard]] std::string title() const;
  /// As the manual shows it.
  [[nodiscard]] std::string syntax() const;

  struct Mismatch {
    std::size_t word;
    std::vector<std::string> expected;
  };
  /// The first fixed word or choice that `words` do not have. It tells alternatives apart.
  [[nodiscard]] std::optional<Mismatch> mismatch(std::span<const Word> words) const;

  /// Takes its words from the front of `words`. `last` is where to point if they run out.
  Clause take(std::span<const Word>& words, const Place& last) const;

 private:
  enum class Repeat : std::uint8_t { once, counted, counted_twice, rest, rest_or_none };

  struct Token {
    std::string name;
    /// Empty for a fixed word or a choice.
    std::string kind;
    std::vector<std::string> choices;
    Repeat repeat = Repeat::once;
    bool fixed = false;
  };

  static Token parse_token(std::string_view text);
  static void check(const Token& token, const Value& value);

  std::vector<Token> tokens_;
};

/// "expected a, b or c, not 'word'", or a suggestion where the choices are many.
std::string unexpected_word(const std::string& word, std::vector<std::string> choices);

}  // namespace scree
