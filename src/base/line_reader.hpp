#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/input_file.hpp"

namespace scree {

/// Reads a text file as lines of words, skipping blank lines and `#` comments. It holds only a
/// block of the file at a time. The file may be compressed with gzip.
class LineReader {
 public:
  explicit LineReader(std::string path);
  /// For a file that has been read already.
  LineReader(std::string path, std::string bytes);

  /// Moves to the next line that has words. False at the end of the file.
  bool next();
  /// Passes over one line, whatever is on it.
  void skip_line() { take_line(); }
  /// For a caller that stops early: checks the rest of a compressed file for damage.
  void finish();

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  /// What follows the `#` on this line.
  [[nodiscard]] std::string_view comment() const { return comment_; }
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
  std::string read_whole_lines();
  std::string_view take_line();

  std::string path_;
  /// Missing once its end has been reached.
  std::optional<InputFile> file_;
  /// The start of the line that follows the block.
  std::string unfinished_;
  /// Whole lines.
  std::string block_;
  std::size_t offset_ = 0;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
  std::string_view comment_;
};

}  // namespace scree
