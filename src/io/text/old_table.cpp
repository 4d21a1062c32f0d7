#include "io/text/old_table.hpp"

#include <algorithm>
#include <vector>

#include "base/earlier_output.hpp"
#include "base/gzip_output.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

/// A separator between quotes is part of its field.
std::vector<std::string_view> fields_of(std::string_view line, char separator) {
  if (separator == ' ') return split_words(line);
  std::vector<std::string_view> fields;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t k = 0; k < line.size(); ++k) {
    if (line[k] == '"') is_quoted = !is_quoted;
    if (line[k] != separator || is_quoted) continue;
    fields.push_back(line.substr(start, k - start));
    start = k + 1;
  }
  fields.push_back(line.substr(start));
  return fields;
}

bool is_number(std::string_view field) {
  if (field.starts_with('-')) field.remove_prefix(1);
  return field == "nan" || field == "inf" || parse_real(field);
}

/// Takes a table's lines in turn. It may have several headers.
class Survey {
 public:
  Survey(const TableLayout& layout, const TableEnd& end) : layout_(layout), end_(end) {}

  void take(std::string_view line) {
    if (length_ == 0) header_ = line;
    const std::int64_t start = std::exchange(length_, length_ + std::ssize(line) + 1);
    const std::vector<std::string_view> fields = fields_of(line, layout_.separator);
    if (fields.empty()) return;
    if (!is_number(fields[0])) {
      take_header(line);
      header_start_ = start;
      return;
    }
    const std::optional<std::int64_t> header_start = std::exchange(header_start_, {});
    // An earlier try at this very run has left a header and a first row, which will come again.
    const bool may_be_a_try = header_start && end_.keeps_that_row && !end_.row.empty();
    if (!limit_ || column_ >= fields.size()) {
      if (line == end_.row) kept_ = end_.keeps_that_row ? length_ : start;
      if (line == end_.row && may_be_a_try) kept_ = *header_start;
      is_certain_ = is_matched_ = is_matched_ || line == end_.row;
    } else if (parse_real(fields[column_]).value_or(*limit_) <
               *limit_ - (may_be_a_try ? step_ : 0)) {
      kept_ = length_;
      is_certain_ = true;
    }
  }

  [[nodiscard]] OldTable result() const {
    return {header_, is_certain_ ? std::optional(kept_) : std::nullopt};
  }

 private:
  void take_header(std::string_view line) {
    if (line.starts_with(layout_.header_prefix)) line.remove_prefix(layout_.header_prefix.size());
    const std::vector<std::string_view> names = fields_of(line, layout_.separator);
    for (const auto& [key, limit] : {std::pair{"step", end_.step}, {"time", end_.time}}) {
      column_ = std::ranges::find(names, key, lowercase) - names.begin();
      limit_ = column_ < names.size() ? limit : std::nullopt;
      step_ = std::string_view(key) == "step" ? 1 : end_.dt;
      if (limit_) return;
    }
    is_certain_ = is_matched_;
  }

  const TableLayout& layout_;
  const TableEnd& end_;
  std::string header_;
  /// Under the present header, rows are kept if this column is below the limit.
  std::size_t column_ = 0;
  std::optional<double> limit_;
  /// One step, in that column.
  double step_ = 0;
  /// If the last line was a header.
  std::optional<std::int64_t> header_start_;
  std::int64_t length_ = 0;
  std::int64_t kept_ = 0;
  bool is_matched_ = false;
  /// All that follows the last row kept is known to be later.
  bool is_certain_ = true;
};

}  // namespace

TableEnd TableEnd::after(const Clock& clock) {
  // Times are rounded when they are written.
  return {.step = static_cast<double>(clock.step + 1),
          .time = clock.time() + clock.dt / 2,
          .keeps_that_row = true,
          .dt = clock.dt};
}

OldTable survey_table(const std::string& path, const TableLayout& layout, const TableEnd& end) {
  Survey survey(layout, end);
  for_each_written_line(path, [&](std::string_view line) { survey.take(line); });
  return survey.result();
}

ContinuedTable continue_table(OutputFileRegistry& output_files, const std::string& path,
                              const TableLayout& layout, const TableEnd& end) {
  std::optional<std::int64_t> length = 0;
  if (writes_output() && holds_output(path)) {
    const OldTable table = survey_table(path, layout, end);
    length = earlier_output().clock_was_set_back() && !table.header.empty() ? std::nullopt
                                                                            : table.length;
  }
  return {output_files.take_over(path, length), length.value_or(0) == 0};
}

}  // namespace scree
