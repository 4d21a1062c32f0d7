#include "io/text/csv_file.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/ranges.h>

#include "base/earlier_output.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "io/text/old_table.hpp"

namespace scree {
namespace {

std::string as_field(const std::string& text) {
  // A spreadsheet would take these for the start of a formula.
  std::string field = text.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field.find_first_of(",\"\n") == std::string::npos ? field : '"' + field + '"';
}

std::string line_of(const std::vector<double>& values) {
  return fmt::format("{}", fmt::join(values, ","));
}

}  // namespace

CsvFile::CsvFile(std::string path, OutputFileRegistry& output_files)
    : path_(std::move(path)), output_files_(&output_files) {
  check_writable(path_);
  claim_output(path_);
}

OutputFile& CsvFile::file() {
  if (file_) return *file_;
  const FolderVisit visit(folder_);
  return file_.emplace(
      output_files_->open(numbered_path(path_, file_number_), !last_line_.empty()));
}

void CsvFile::set_columns(const std::vector<std::string>& names) {
  std::vector<std::string> fields(names.size());
  std::ranges::transform(names, fields.begin(), as_field);
  if (join(fields, ",") == header_) return;
  header_ = join(fields, ",");
  ++file_number_;
  last_line_.clear();
  if (file_) file_->close();
  file_.reset();
}

void CsvFile::begin(const std::vector<double>& first_row) {
  if (earlier_output().restart_time() && file_number_ == 1) take_over(first_row);
  if (!file_) file().write(header_ + '\n');
}

/// Chooses among the numbered files that are there, and opens one if it can go on.
void CsvFile::take_over(const std::vector<double>& first_row) {
  const FolderVisit visit(folder_);
  if (!writes_output() || earlier_output().clock_was_set_back()) return;
  TableEnd end{.row = line_of(first_row)};
  std::istringstream names(header_);
  for (std::string name; const double value : first_row) {
    std::getline(names, name, ',');
    if (name == "Step" && !end.step) end.step = value;
    if (name == "Time" && !end.time) end.time = value;
  }
  std::optional<std::int64_t> chosen;
  std::optional<std::int64_t> length;
  std::int64_t number = 1;
  for (std::string last_header; holds_output(numbered_path(path_, number)); ++number) {
    const OldTable table = survey_table(numbered_path(path_, number), {.separator = ','}, end);
    // Only other columns begin another file, so this one is somebody else's.
    if (std::exchange(last_header, table.header) == table.header) break;
    if (table.header != header_ || (chosen && table.length.value_or(0) == 0)) continue;
    chosen = number;
    length = table.length;
  }
  file_number_ = chosen.value_or(number);
  if (!length) return;
  file_.emplace(output_files_->take_over(numbered_path(path_, file_number_), length));
  if (length == 0) file_->write(header_ + '\n');
}

void CsvFile::add_row(const std::vector<double>& values) {
  const std::string line = line_of(values);
  if (line == last_line_) return;
  if (last_line_.empty()) begin(values);
  file().write(line + '\n');
  file().flush();
  last_line_ = line;
}

void CsvFile::save(State& state) const {
  state.texts["header"] = header_;
  state.put_integer("file_number", file_number_);
  state.texts["last_line"] = last_line_;
}

void CsvFile::load(const State& state) {
  header_ = state.text("header");
  file_number_ = state.integer("file_number");
  last_line_ = state.text("last_line");
}

}  // namespace scree
