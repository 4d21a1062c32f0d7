#include "base/line_reader.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace scree {

LineReader::LineReader(std::string path) : path_(std::move(path)), file_(path_) {}

LineReader::LineReader(std::string path, std::string bytes) : path_(std::move(path)) {
  check_is_text(bytes, path_);
  block_ = plain_text(std::move(bytes));
}

std::string LineReader::read_whole_lines() {
  if (!file_) return {};
  // With more than the longest line, a block holds a line's end or a line that will be refused.
  constexpr std::size_t block_bytes = 2 * limits::line_bytes;
  const std::string more = file_->read(block_bytes);
  std::string bytes = std::exchange(unfinished_, {}) + more;
  if (line_ == 0) check_is_text(bytes, path_);
  if (more.size() < block_bytes || (line_ == 0 && is_utf16(bytes))) {
    bytes += file_->read_rest();
    file_.reset();
    return bytes;
  }
  // A carriage return at the very end may belong to a line feed.
  const std::size_t end = bytes.find_last_of("\r\n", bytes.size() - (bytes.back() == '\r' ? 2 : 1));
  if (end == std::string::npos) return bytes;
  unfinished_ = bytes.substr(end + 1);
  bytes.resize(end + 1);
  return bytes;
}

bool LineReader::has_more() {
  while (offset_ >= block_.size() && file_) {
    block_ = plain_text(read_whole_lines());
    offset_ = 0;
  }
  return offset_ < block_.size();
}

void LineReader::finish() {
  if (file_) file_->finish();
}

std::string_view LineReader::take_line() {
  const bool any = has_more();
  ++line_;
  if (!any) return {};
  const std::size_t start = offset_;
  offset_ = std::min(block_.find('\n', start), block_.size()) + 1;
  if (offset_ - 1 - start > limits::line_bytes) {
    fail("the line is longer than the limit of {} bytes", limits::line_bytes);
  }
  return std::string_view(block_).substr(start, offset_ - 1 - start);
}

bool LineReader::next() {
  words_.clear();
  while (words_.empty() && has_more()) {
    const std::string_view line = take_line();
    const std::size_t hash = line.find('#');
    words_ = split_words(line.substr(0, hash));
    comment_ = hash == std::string_view::npos ? std::string_view() : line.substr(hash + 1);
    // A spreadsheet writes these for a formula that has failed, and they must not pass for
    // comments.
    if (comment_.empty()) continue;
    for (const char* error : {"DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"}) {
      if (comment_.starts_with(error)) fail("a cell holds the spreadsheet error #{}", error);
    }
  }
  return !words_.empty();
}

double LineReader::real(std::size_t word) const {
  const std::optional<double> value = parse_real(words_.at(word));
  if (!value) {
    fail("expected a number, not '{}'{}", printable(words_[word]),
         words_[word].find(',') == std::string_view::npos ? ""
                                                          : "; use a decimal point, not a comma");
  }
  return *value;
}

std::int64_t LineReader::integer(std::size_t word) const {
  const std::optional<std::int64_t> value = parse_integer(words_.at(word));
  if (!value) fail("expected a whole number, not '{}'", printable(words_[word]));
  return *value;
}

}  // namespace scree
