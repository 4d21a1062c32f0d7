#include "io/text/dump_reader.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "base/line_reader.hpp"
#include "base/text.hpp"
#include "particles/capacity.hpp"

namespace scree {
namespace {

/// Moves to the next line that is `ITEM: name ...`.
bool find_item(LineReader& reader, std::string_view name) {
  while (reader.next()) {
    if (reader.words().size() > 1 && reader.words()[0] == "ITEM:" && reader.words()[1] == name) {
      return true;
    }
  }
  return false;
}

void next_line(LineReader& reader, std::size_t words) {
  if (!reader.next()) reader.fail("the file ends inside a frame");
  if (reader.words().size() != words) {
    reader.fail("expected {} values, but there are {}", words, reader.words().size());
  }
}

void expect_item(LineReader& reader, std::string_view name) {
  const auto is_next = [&] { return reader.next() && reader.words().size() >= 2; };
  bool is_item = is_next();
  // `dump_modify label` adds an item of one line.
  if (is_item && reader.words()[1] == "LABEL") is_item = reader.next() && is_next();
  if (!is_item || reader.words()[1] != name) reader.fail("expected 'ITEM: {} ...'", name);
}

Cell read_box(LineReader& reader) {
  expect_item(reader, "BOX");
  Cell cell{.is_triclinic = std::ranges::count(reader.words(), "xy") > 0};
  Bounds hull;
  for (int k = 0; k < 3; ++k) {
    next_line(reader, cell.is_triclinic ? 3 : 2);
    hull.low[k] = reader.real(0);
    hull.high[k] = reader.real(1);
    if (cell.is_triclinic) cell.tilt[k] = reader.real(2);
    if (hull.low[k] >= hull.high[k]) reader.fail("the lower bound must be the smaller one");
  }
  const Bounds lean = cell.hull({{}, {}});
  cell.bounds = {hull.low - lean.low, hull.high - lean.high};
  if (!(cell.bounds.volume() > 0)) reader.fail("the tilts are larger than the bounds allow");
  return cell;
}

std::int64_t row_count_in(const LineReader& reader) {
  const std::int64_t rows = reader.integer(0);
  if (rows < 0) reader.fail("the number of atoms cannot be negative");
  reader.on_this_line([&] { require_room_for(static_cast<double>(rows)); });
  return rows;
}

Step last_step_in(const std::string& path) {
  std::optional<Step> last;
  for (LineReader reader(path); find_item(reader, "TIMESTEP");) {
    next_line(reader, 1);
    last = reader.integer(0);
  }
  if (!last) throw Error("'{}' has no frame", path);
  return *last;
}

/// From `Properties=name:kind:count:...` in the comment line of an extended XYZ file.
std::vector<std::string> extended_xyz_columns(const LineReader& reader, std::string properties) {
  std::ranges::replace_if(properties, [](char c) { return c == ':' || c == '"'; }, ' ');
  const std::vector<std::string_view> parts = split_words(properties);
  const std::map<std::string, std::string> stems{
      {"pos", ""}, {"velo", "v"}, {"force", "f"}, {"map_shift", "i"}, {"species", "type"}};
  std::vector<std::string> columns;
  for (std::size_t k = 0; k < parts.size(); k += 3) {
    const std::int64_t count = k + 2 < parts.size() ? parse_integer(parts[k + 2]).value_or(0) : 0;
    if (count < 1 || count > 1000)
      reader.fail("each entry of Properties must have the form name:kind:count");
    std::string name = lowercase(parts[k]);
    if (stems.contains(name)) name = stems.at(name);
    for (int component = 0; component < count; ++component) {
      columns.push_back(column_name(name, component, static_cast<int>(count)));
    }
  }
  return columns;
}

class XyzFile {
 public:
  XyzFile(const std::string& path, const std::vector<std::string>& materials)
      : reader_(path), materials_(materials), has_line_(reader_.next()) {}

  [[nodiscard]] bool has_frame() const { return has_line_; }
  void finish() { reader_.finish(); }

  void skip_frame() {
    for (std::int64_t rows = read_heading(); rows > 0; --rows) {
      require_row();
      has_line_ = reader_.next();
    }
  }

  DumpFrame read_frame() {
    const std::int64_t rows = read_heading();
    DumpFrame frame{.columns = columns_};
    for (std::int64_t row = 0; row < rows; ++row) {
      require_row();
      for (std::size_t k = 0; k < columns_.size(); ++k) frame.values.push_back(value_at(k));
      has_line_ = reader_.next();
    }
    return with_ids(std::move(frame));
  }

 private:
  /// Ends on the first row, and returns how many there are.
  std::int64_t read_heading() {
    if (reader_.words().size() != 1) reader_.fail("expected the number of atoms of a frame");
    const std::int64_t rows = row_count_in(reader_);
    const std::size_t comment_line = reader_.line_number() + 1;
    columns_ = {"type", "x", "y", "z"};
    has_line_ = reader_.next();
    if (!has_line_ || reader_.line_number() != comment_line) return rows;
    constexpr std::string_view key = "properties=";
    for (const std::string_view word : reader_.words()) {
      if (!lowercase(word).starts_with(key)) continue;
      columns_ = extended_xyz_columns(reader_, std::string(word.substr(key.size())));
    }
    has_line_ = reader_.next();
    return rows;
  }

  void require_row() const {
    if (!has_line_) reader_.fail("the file ends inside a frame");
    if (reader_.words().size() < columns_.size()) {
      reader_.fail("expected {} values, but there are {}", columns_.size(), reader_.words().size());
    }
  }

  /// A word is an error only if its column is asked for.
  [[nodiscard]] double value_at(std::size_t column) const {
    const std::string_view word = reader_.words()[column];
    if (const std::optional<double> number = parse_real(word)) return *number;
    if (columns_[column].size() == 1) return reader_.real(column);
    const auto material = std::ranges::find(materials_, word);
    return columns_[column] == "type" && material != materials_.end()
               ? static_cast<double>(material - materials_.begin() + 1)
               : std::numeric_limits<double>::quiet_NaN();
  }

  LineReader reader_;
  const std::vector<std::string>& materials_;
  bool has_line_;
  std::vector<std::string> columns_;
};

}  // namespace

DumpFrame read_dump_frame(const std::string& path, std::optional<Step> step) {
  if (!step) step = last_step_in(path);
  LineReader reader(path);
  do {
    if (!find_item(reader, "TIMESTEP")) throw Error("'{}' has no frame of step {}", path, *step);
    next_line(reader, 1);
  } while (reader.integer(0) != *step);

  expect_item(reader, "NUMBER");
  next_line(reader, 1);
  const std::int64_t rows = row_count_in(reader);
  DumpFrame frame{.step = step, .cell = read_box(reader)};
  expect_item(reader, "ATOMS");
  frame.columns.assign(reader.words().begin() + 2, reader.words().end());
  if (frame.columns.empty()) reader.fail("the frame does not name its columns");
  for (std::int64_t row = 0; row < rows; ++row) {
    next_line(reader, frame.columns.size());
    for (std::size_t k = 0; k < frame.columns.size(); ++k) {
      const bool is_word = frame.columns[k] == "element" || frame.columns[k] == "typelabel";
      frame.values.push_back(is_word ? 0 : reader.real(k));
    }
  }
  reader.finish();
  return frame;
}

DumpFrame read_xyz_frame(const std::string& path, std::optional<Step> number,
                         const std::vector<std::string>& materials) {
  XyzFile file(path, materials);
  std::optional<DumpFrame> last;
  for (Step count = 0; file.has_frame(); ++count) {
    if (number && count < *number) {
      file.skip_frame();
      continue;
    }
    last = file.read_frame();
    last->step = count;
    if (number) break;
  }
  if (!last)
    throw Error("'{}' has no frame {}; frames are numbered from 0", path, number.value_or(0));
  file.finish();
  return *std::move(last);
}

}  // namespace scree
