#include "core/line_reader.hpp"

#include <algorithm>
#include <iterator>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace scree {

LineReader::LineReader(std::string path) : path_(std::move(path)), file_(open_to_read(path_)) {}

void LineReader::complete_line(std::string& bytes) {
  // One that is too long is refused when its turn comes.
  const std::size_t most = bytes.size() + limits::line_bytes + 1;
  for (char c = 0; c != '\n' && bytes.size() < most && file_.get(c);) {
    bytes += c;
    if (c == '\r' && file_.peek() != '\n') return;
  }
}

bool LineReader::has_more() {
  constexpr std::streamsize block_bytes = 1 << 20;
  while (offset_ >= block_.size() && file_.good()) {
    std::string bytes(block_bytes, '\0');
    bytes.resize(file_.read(bytes.data(), block_bytes).gcount());
    if (line_ == 0) check_is_text(bytes, path_);
    if (line_ == 0 && is_utf16(bytes)) {
      bytes = read_file(path_);
      file_.setstate(std::ios::eofbit);
    } else {
      complete_line(bytes);
    }
    block_ = plain_text(std::move(bytes));
    offset_ = 0;
  }
  if (file_.bad()) fail("the file cannot be read any further");
  return offset_ < block_.size();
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
    words_ = split_words(line.substr(0, line.find('#')));
  }
  return !words_.empty();
}

double LineReader::real(std::size_t word) const {
  const std::optional<double> value = parse_real(words_.at(word));
  if (!value) {
    fail("expected a number, not '{}'{}", printable(words_[word]),
         words_[word].find(',') == std::string_view::npos ? "" : "; decimals take a point");
  }
  return *value;
}

std::int64_t LineReader::integer(std::size_t word) const {
  const std::optional<std::int64_t> value = parse_integer(words_.at(word));
  if (!value) fail("expected a whole number, not '{}'", printable(words_[word]));
  return *value;
}

}  // namespace scree
