#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/output_file_registry.hpp"

namespace scree {

/// A table with commas and one header. Other columns go into the next file: `name_2.csv`.
/// After a restart, it goes on in the file that has its columns.
class CsvFile {
 public:
  CsvFile(std::string path, OutputFileRegistry& output_files);

  void set_columns(const std::vector<std::string>& names);
  /// Leaves out one that repeats the last, as the first of the next run may.
  void add_row(const std::vector<double>& values);

  void save(State& state) const;
  void load(const State& state);

 private:
  OutputFile& file();
  void begin(const std::vector<double>& first_row);
  void take_over(const std::vector<double>& first_row);

  std::string path_;
  std::string folder_ = working_folder();
  OutputFileRegistry* output_files_;
  std::optional<OutputFile> file_;
  std::string header_;
  std::int64_t file_number_ = 0;
  /// Empty until the present file has been begun.
  std::string last_line_;
};

}  // namespace scree
