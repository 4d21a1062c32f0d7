#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace scree {

std::string read_file(const std::string& path);

/// Text as editors save it, made plain: no byte-order mark, UTF-16 or non-breaking spaces, and
/// every line ended by a line feed alone.
std::string plain_text(std::string bytes);

/// Creates the folders that `path` lies in.
void create_folders_for(const std::string& path);

/// Has `write` produce a draft under another name, and moves it to `path` once it is on the disk.
void replace_file(const std::string& path, const std::function<void(const std::string&)>& write);

/// Reads a text file as lines of words, skipping blank lines and `#` comments.
class LineReader {
 public:
  LineReader(std::string path, std::string bytes);

  /// Moves to the next line that has words. False at the end of the file.
  bool next();
  /// Passes over one line, whatever is on it.
  void skip_line();

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  [[nodiscard]] double real(std::size_t word) const;
  [[nodiscard]] std::int64_t integer(std::size_t word) const;

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) const {
    throw LocatedError("{}:{}: error: {}", path_, line_,
                       fmt::format(format, std::forward<Values>(values)...));
  }

 private:
  std::string path_;
  std::string text_;
  std::size_t offset_ = 0;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
};

/// A file to write, in a folder that is created if need be. Every failure is an error.
class OutputFile {
 public:
  explicit OutputFile(std::string path, bool append = false);

  void write(std::string_view bytes);
  /// Hands everything to the system. Call it last: a failure on closing could not be reported.
  void flush();

 private:
  [[noreturn]] void fail() const;

  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace scree
