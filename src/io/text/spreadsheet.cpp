#include "io/text/spreadsheet.hpp"

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

using Row = Spreadsheet::Row;

constexpr std::size_t most_bytes = 1U << 20U;
constexpr std::string_view digits = "0123456789";

/// A quoted cell may hold separators and line ends, and has its own quotes doubled.
std::vector<Row> split(std::string_view text, char separator) {
  std::vector<Row> rows{{1, {""}}};
  std::size_t line = 1;
  bool is_quoted = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    std::string& cell = rows.back().cells.back();
    line += text[k] == '\n' ? 1 : 0;
    if (is_quoted && text.substr(k).starts_with("\"\"")) {
      cell += text[k++];
    } else if (text[k] == '"' && (is_quoted || trim(cell).empty())) {
      is_quoted = !is_quoted;
    } else if (is_quoted || (text[k] != separator && text[k] != '\n')) {
      cell += text[k];
    } else if (text[k] == separator) {
      rows.back().cells.emplace_back();
    } else {
      rows.push_back({line, {""}});
    }
  }
  for (Row& row : rows) {
    for (std::string& cell : row.cells) cell = std::string(trim(cell));
  }
  std::erase_if(rows,
                [](const Row& row) { return std::ranges::all_of(row.cells, &std::string::empty); });
  return rows;
}

std::ptrdiff_t rows_of_numbers(const std::vector<Row>& rows) {
  const auto is_numeral = [](const std::string& cell) {
    return Spreadsheet::numeral_in(cell).has_value();
  };
  return std::ranges::count_if(
      rows, [&](const Row& row) { return std::ranges::count_if(row.cells, is_numeral) >= 2; });
}

/// Such as 1,180 or 12.500.
bool may_be_grouped(std::string_view number, char mark) {
  const std::size_t first = number.find(mark);
  if (first == 0 || first > 3 || number[0] == '0') return false;
  std::size_t k = first;
  while (k < number.size() && number[k] == mark &&
         std::min(number.find_first_not_of(digits, k + 1), number.size()) == k + 4) {
    k += 4;
  }
  return k > first && number.find(mark, k) == std::string_view::npos;
}

}  // namespace

Spreadsheet::Spreadsheet(std::string path) : path_(std::move(path)) {
  std::ifstream file = open_to_read(input_path(path_));
  std::string bytes = read_stream(file, path_, most_bytes);
  check_is_text(bytes, path_);
  if (bytes.starts_with("PK\x03\x04"))
    throw Error("'{}' is a workbook; save its sheet as CSV", path_);
  const std::string text = plain_text(std::move(bytes));
  // A comma may be a decimal mark, so it comes last.
  for (const char separator : {'\t', ';', ','}) {
    std::vector<Row> rows = split(text, separator);
    if (rows_of_numbers(rows) <= rows_of_numbers(rows_)) continue;
    rows_ = std::move(rows);
    separator_ = separator;
  }
  if (rows_.empty()) {
    throw Error("'{}' has no rows of numbers with commas, semicolons or tabs between them", path_);
  }
}

std::optional<Spreadsheet::Numeral> Spreadsheet::numeral_in(std::string_view cell) {
  const auto end_of = [&](std::string_view letters, std::size_t from) {
    return std::min(cell.find_first_not_of(letters, from), cell.size());
  };
  std::size_t end = end_of("0123456789.,", end_of("+-", 0));
  if (cell.substr(0, end).find_first_of(digits) == std::string_view::npos) return std::nullopt;
  if (end_of("eE", end) == end + 1 &&
      end_of(digits, end_of("+-", end + 1)) > end_of("+-", end + 1)) {
    end = end_of(digits, end_of("+-", end + 1));
  }
  const std::string_view unit = trim(cell.substr(end));
  if (unit.find_first_of("0123456789;\t") != std::string_view::npos) return std::nullopt;
  return Numeral{cell.substr(0, end), unit};
}

char Spreadsheet::decimal_mark(const std::vector<Row>& rows,
                               const std::vector<std::size_t>& columns) const {
  std::optional<std::pair<const Row*, std::string_view>> doubtful;
  for (const Row& row : rows) {
    for (const std::size_t column : columns) {
      const std::string_view number = numeral_in(row[column]).value_or(Numeral{}).digits;
      const std::size_t last = number.find_last_of(".,");
      if (last == std::string_view::npos) continue;
      if (!may_be_grouped(number, number[last])) return number[last];
      if (separator_ != ',' || number[last] == ',') doubtful = {&row, number};
    }
  }
  if (!doubtful) return '.';
  fail(*doubtful->first,
       fmt::format("'{}' may have three decimals, or a thousands separator; save the file without "
                   "thousands separators, or with a different number of decimals",
                   doubtful->second));
}

double Spreadsheet::number(const Row& row, std::size_t column, char decimal_mark) const {
  std::string text(numeral_in(row[column]).value_or(Numeral{}).digits);
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  if (may_be_grouped(text, group_mark) && text.rfind(group_mark) < text.find(decimal_mark)) {
    std::erase(text, group_mark);
  }
  if (text.find(group_mark) != std::string::npos) {
    fail(row, fmt::format("'{}' has a different decimal separator from the numbers before it",
                          printable(row[column])));
  }
  std::ranges::replace(text, decimal_mark, '.');
  const std::optional<double> value = parse_real(text);
  if (!value) {
    fail(row, fmt::format("expected a number in column {}, not '{}'", column + 1,
                          printable(row[column])));
  }
  return *value;
}

void Spreadsheet::fail(const Row& row, const std::string& cause) const {
  throw LocatedError("{}:{}: error: {}", path_, row.line, cause);
}

}  // namespace scree
