#include "io/csv_file.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/state.hpp"
#include "core/text.hpp"

namespace scree {
namespace {

std::string as_field(const std::string& text) {
  // A spreadsheet would take these for the start of a formula.
  std::string field = text.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field.find_first_of(",\"\n") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

CsvFile::CsvFile(std::string path, Ledger& ledger) : path_(std::move(path)), ledger_(&ledger) {
  check_writable(path_);
}

OutputFile& CsvFile::file() {
  if (file_) return *file_;
  const FolderVisit visit(folder_);
  return file_.emplace(ledger_->open(numbered_path(path_, file_number_), !last_line_.empty()));
}

void CsvFile::set_columns(const std::vector<std::string>& names) {
  std::vector<std::string> fields(names.size());
  std::ranges::transform(names, fields.begin(), as_field);
  if (join(fields, ",") == header_) return;
  header_ = join(fields, ",");
  ++file_number_;
  last_line_.clear();
  file_.reset();
  file().write(header_ + '\n');
  last_line_ = header_;
}

void CsvFile::add_row(const std::vector<double>& values) {
  const std::string line = fmt::format("{}", fmt::join(values, ","));
  if (line == last_line_) return;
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
