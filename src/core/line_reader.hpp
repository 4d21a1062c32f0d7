#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace scree {

/// Reads a text file as lines of words, skipping blank lines and `#` comments. It holds only a
/// block of the file at a time.
class LineReader {
 public:
  explicit LineReader(std::string path);

  /// Moves to the next line that has words. False at the end of the file.
  bool next();
  /// Passes over one line, whatever is on it.
  void skip_line() { take_line(); }

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  [[nodiscard]] std::size_t line_number() const { return line_; }
  [[nodiscard]] double real(std::size_t word) const;
  [[nodiscard]] std::int64_t integer(std::size_t word) const;

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) const {
    throw LocatedError("{}:{}: error: {}", path_, line_,
                       fmt::format(format, std::forward<Values>(values)...));
  }

  /// Runs a check, and puts any error of it at this line.
  template <class Check>
  void on_this_line(const Check& check) const {
    try {
      check();
    } catch (const Error& error) {
      fail("{}", error.what());
    }
  }

 private:
  /// Reads the next block if this one is used up.
  bool has_more();
  void complete_line(std::string& bytes);
  std::string_view take_line();

  std::string path_;
  std::ifstream file_;
  /// Whole lines.
  std::string block_;
  std::size_t offset_ = 0;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace scree
