#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "base/output_file_registry.hpp"

// Tables of numbers that an earlier run has written, and that go on after a restart.

namespace scree {

struct TableLayout {
  char separator = ' ';
  /// What stands before the first name of a header.
  std::string header_prefix;
};

/// Where the rows that are kept end.
struct TableEnd {
  /// They have a step or a time below this.
  std::optional<double> step;
  std::optional<double> time;
  /// In a table with neither column, they end at the row that has this text.
  std::string row;
  bool keeps_that_row = false;
  double dt = 0;

  /// Keeps the row of the present step too.
  static TableEnd after(const Clock& clock);
};

struct OldTable {
  /// The first line.
  std::string header;
  /// The bytes of text up to the end of the last row that is kept. Empty if that cannot be told.
  std::optional<std::int64_t> length;
};

OldTable survey_table(const std::string& path, const TableLayout& layout, const TableEnd& end);

struct ContinuedTable {
  OutputFile file;
  bool is_empty;
};

/// Drops the later rows. If it cannot tell which those are, or the clock has been set back, the
/// whole table is kept under another name.
ContinuedTable continue_table(OutputFileRegistry& output_files, const std::string& path,
                              const TableLayout& layout, const TableEnd& end);

}  // namespace scree
