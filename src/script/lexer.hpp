#pragma once

#include <functional>
#include <string>
#include <vector>

#include "script/source.hpp"

namespace scree {

/// What `$` stands for.
struct Substitutions {
  /// For `$x` and `${name}`.
  std::function<std::string(const std::string& name)> variable;
  /// For `$(formula)`.
  std::function<std::string(const std::string& formula)> formula;
};

/// The text of a command, in which every character knows where in the script it came from.
/// A line goes through `read`, `strip_comment`, `substitute` and `words`, in that order.
class Line {
 public:
  /// Joins the lines from `next` on for as long as they end in `&`, and moves `next` past them.
  static Line read(const std::shared_ptr<const Source>& source, std::size_t& next);
  /// The text of a quoted word.
  explicit Line(const Word& word);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Returns whether the comment ended in `&` and so took the text of a later line with it.
  bool strip_comment();
  void substitute(const Substitutions& substitutions, bool in_quotes_too = false);
  [[nodiscard]] std::vector<Word> words() const;

  [[nodiscard]] Place place(std::size_t begin, std::size_t end) const;

 private:
  struct Origin {
    std::size_t line, column, length;
  };

  Line() = default;
  void append(std::string_view text, std::size_t line, std::size_t column);
  /// Where the reference that starts with the `$` at `dollar` ends.
  [[nodiscard]] std::size_t end_of_reference(std::size_t dollar) const;

  std::shared_ptr<const Source> source_;
  std::string text_;
  std::vector<Origin> origins_;
};

/// The text of a word with every `$` replaced, as `print` and `if` do it.
std::string expand(const Word& word, const Substitutions& substitutions);

/// Of a command that no script has: the library gives it on behalf of a program.
std::vector<Word> program_words(const std::string& command);

}  // namespace scree
