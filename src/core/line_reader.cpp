#include "core/line_reader.hpp"

#include <algorithm>
#include <iterator>

#include "core/files.hpp"
#include "core/text.hpp"

namespace scree {

LineReader::LineReader(std::string path) : path_(std::move(path)), file_(open_to_read(path_)) {}

bool LineReader::has_more() {
  constexpr std::streamsize block_bytes = 1 << 20;
  while (offset_ >= block_.size() && file_.good()) {
    std::string bytes(block_bytes, '\0');
    bytes.resize(file_.read(bytes.data(), block_bytes).gcount());
    if (line_ == 0 && is_utf16(bytes)) {
      bytes.append(std::istreambuf_iterator<char>(file_), {});
    } else if (std::string rest_of_line; std::getline(file_, rest_of_line)) {
      bytes += rest_of_line + '\n';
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
  if (!value) fail("expected a number, not '{}'", printable(words_[word]));
  return *value;
}

std::int64_t LineReader::integer(std::size_t word) const {
  const std::optional<std::int64_t> value = parse_integer(words_.at(word));
  if (!value) fail("expected a whole number, not '{}'", printable(words_[word]));
  return *value;
}

}  // namespace scree
