#include "io/text/sieve_file.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/text/spreadsheet.hpp"

namespace scree {
namespace {

using Row = Spreadsheet::Row;
using Columns = std::array<std::size_t, 2>;

bool is_numeral(std::string_view cell) { return Spreadsheet::numeral_in(cell).has_value(); }

bool mentions(std::string_view cell, std::string_view words) {
  const std::string text = lowercase(cell);
  return std::ranges::any_of(split_words(words), [&](std::string_view word) {
    return text.find(word) != std::string::npos;
  });
}

/// In metres, if the last word of a text is a unit of length.
std::optional<double> unit_in(std::string_view cell) {
  std::string text = lowercase(cell);
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0; }, ' ');
  const std::vector<std::string_view> words = split_words(text);
  // The last is the micro sign as Windows saves it.
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"m metres meters", 1},
       {"cm", 1e-2},
       {"mm millimetres millimeters", 1e-3},
       {"in inch inches", 0.0254},
       {"um micron microns µm μm \xB5m", 1e-6}}};
  for (const auto& [names, metres] : units) {
    if (!words.empty() && std::ranges::count(split_words(names), words.back()) > 0) return metres;
  }
  return std::nullopt;
}

template <class Test>
std::vector<std::size_t> columns_where(const Row& row, const Test& test) {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < row.cells.size(); ++k) {
    if (test(row[k])) found.push_back(k);
  }
  return found;
}

bool names_passing(std::string_view cell) {
  return mentions(cell, "pass finer undersize durchgang");
}

/// The columns that a row is the heading of, if it is one.
std::optional<Columns> columns_under(const Spreadsheet& sheet, const Row& row) {
  const std::vector<std::size_t> passing = columns_where(row, names_passing);
  std::vector<std::size_t> sizes = columns_where(
      row, [](std::string_view cell) { return !names_passing(cell) && unit_in(cell); });
  if (sizes.empty()) {
    sizes = columns_where(row, [](std::string_view cell) {
      return !names_passing(cell) && mentions(cell, "size open aperture diam");
    });
  }
  if (passing.empty() || sizes.empty()) return std::nullopt;
  if (passing.size() > 1 || sizes.size() > 1) {
    sheet.fail(row, "several columns may hold the curve; choose two with 'sieve_columns'");
  }
  return Columns{sizes[0], passing[0]};
}

/// The rows above the numbers, and the rest.
struct Layout {
  Columns columns;
  std::vector<Row> headings;
  std::vector<Row> sieves;
};

Layout layout_of(const Spreadsheet& sheet, std::optional<Columns> columns) {
  const std::vector<Row>& rows = sheet.rows();
  auto heading = rows.begin();
  while (!columns && heading != rows.end() && !(columns = columns_under(sheet, *heading)))
    ++heading;
  const bool is_found_by_heading =
      columns && heading != rows.end() && names_passing((*heading)[(*columns)[1]]);
  if (!columns) {
    heading = rows.begin();
    const Row& first = *std::ranges::find_if(
        rows, [](const Row& row) { return columns_where(row, is_numeral).size() >= 2; });
    const std::vector<std::size_t> numbers = columns_where(first, is_numeral);
    if (numbers.size() > 2) {
      sheet.fail(first,
                 "no headings say which columns are the size and the fraction passing; choose them "
                 "with 'sieve_columns'");
    }
    columns = {numbers[0], numbers[1]};
  }
  const std::size_t size = (*columns)[0];
  const std::size_t passing = (*columns)[1];
  // Under a heading, a first sieve with a typing error must not pass for a title.
  const auto first = std::find_if(heading, rows.end(), [&](const Row& row) {
    return is_found_by_heading ? is_numeral(row[size]) || is_numeral(row[passing])
                               : is_numeral(row[size]) && is_numeral(row[passing]);
  });
  Layout layout{
      *columns,
      {is_found_by_heading ? heading : first - std::min<std::ptrdiff_t>(2, first - rows.begin()),
       first}};
  for (const Row& row : std::span(first, rows.end())) {
    const bool is_unused =
        row[passing].empty() || (!is_numeral(row[size]) && !is_numeral(row[passing]));
    const bool is_no_sieve = std::ranges::any_of(row.cells, [](const std::string& cell) {
      return std::ranges::count(split_words("pan total sum boden"), lowercase(cell)) > 0;
    });
    if (!is_unused && !is_no_sieve) layout.sieves.push_back(row);
  }
  for (const Row& row : layout.headings) {
    if (mentions(row[passing], "retain oversize coarser")) {
      sheet.fail(row,
                 "this column gives what each sieve retains; the curve needs the cumulative mass "
                 "fraction that passes each sieve");
    }
    if (mentions(row[passing], "number count") || mentions(row[size], "radius radii")) {
      sheet.fail(
          row,
          "a sieve curve needs diameters and mass fractions, not radii or numbers of particles");
    }
  }
  return layout;
}

double unit_of(const Spreadsheet& sheet, const Layout& layout, const Row& row,
               const std::string& given) {
  const std::size_t column = layout.columns[0];
  const std::string_view own =
      Spreadsheet::numeral_in(row[column]).value_or(Spreadsheet::Numeral{}).unit;
  std::optional<double> unit = unit_in(own);
  if (!own.empty() && !unit)
    sheet.fail(row, fmt::format("'{}' is not a unit of length", printable(own)));
  for (const Row& heading : layout.headings) {
    if (!unit) unit = unit_in(heading[column]);
  }
  if (unit && !given.empty() && unit != unit_in(given)) {
    sheet.fail(row, fmt::format("the file gives this size in a different unit from 'sieve_unit {}'",
                                given));
  }
  if (!unit) unit = unit_in(given);
  if (!unit)
    sheet.fail(row, "the sizes have no unit; put it in their heading, or give 'sieve_unit'");
  return *unit;
}

}  // namespace

std::vector<Sieve> SieveFile::read() const {
  const Spreadsheet sheet(path);
  const Layout layout = layout_of(sheet, columns);
  const auto [size, passing] = layout.columns;
  const char mark = sheet.decimal_mark(layout.sieves, {size, passing});
  std::vector<std::pair<Sieve, const Row*>> found;
  for (const Row& row : layout.sieves) {
    const double opening = sheet.number(row, size, mark);
    const Sieve sieve{opening * unit_of(sheet, layout, row, unit),
                      sheet.number(row, passing, mark)};
    const std::string_view sign =
        Spreadsheet::numeral_in(row[passing]).value_or(Spreadsheet::Numeral{}).unit;
    if (!sign.empty() && sign != "%")
      sheet.fail(row, fmt::format("expected a percentage, not '{}'", printable(row[passing])));
    if (sieve.opening == 0 && sieve.passing == 0) continue;
    if (sieve.opening <= 0 || sieve.passing < 0)
      sheet.fail(row, "a sieve needs a size above zero, and a fraction passing of zero or more");
    found.emplace_back(sieve, &row);
  }
  if (found.size() < 2) {
    throw Error("'{}' has fewer than two sieves in its columns {} and {}", path, size + 1,
                passing + 1);
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first.opening; });

  std::vector<Sieve> curve;
  for (const auto& [sieve, row] : found) {
    if (!curve.empty() && sieve.opening == curve.back().opening)
      sheet.fail(*row, "this sieve size appears twice");
    if (!curve.empty() && sieve.passing < curve.back().passing) {
      sheet.fail(*row,
                 "less passes this sieve than a finer one; the curve needs the cumulative mass "
                 "fraction that passes each sieve");
    }
    curve.push_back(sieve);
  }
  // Percentages or fractions, whose sum may have been rounded.
  const double all = curve.back().passing;
  if (std::abs(all - 100) > 0.5 && std::abs(all - 1) > 0.005) {
    sheet.fail(
        *found.back().second,
        fmt::format("{:g} passes the coarsest sieve; the curve must end at 100 percent, or at 1",
                    all));
  }
  for (Sieve& sieve : curve) sieve.passing /= all;
  return curve;
}

}  // namespace scree
