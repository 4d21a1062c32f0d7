#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/cadence.hpp"
#include "base/files.hpp"
#include "base/output_file_registry.hpp"
#include "domain/region.hpp"
#include "engine/observer.hpp"
#include "io/column.hpp"
#include "io/contact_table.hpp"
#include "io/text/number_format.hpp"
#include "particles/groups.hpp"

namespace scree {

class FixList;
class SeriesShapes;
class Statistics;

/// What a format can choose its rows by.
enum class RowFilters : std::uint8_t { none, region, region_and_conditions };

/// Where a mesh's fields lie.
enum class MeshOutput : std::uint8_t {
  faces,
  /// Each corner has the value of its face, and its own velocity.
  corners,
  /// Only the velocity is at the corners.
  original
};

struct DumpSettings {
  /// For the blame of errors.
  std::string id;
  /// As the script calls it, if a script has.
  std::string style;
  /// If it is given, it knows of the files that grow.
  OutputFileRegistry* output_files = nullptr;
  /// A `*` stands for the step, and gives one file for each frame.
  std::string path;
  Step every = 1;
  /// In its place, something that gives the step of the next frame whenever one has been written.
  std::optional<Expression> next_step;
  /// In place of both, an interval that may be a time.
  std::optional<Cadence> cadence;
  int pad = 0;
  bool append = false;
  /// Writes the first frame even off the schedule.
  bool first = false;
  bool binary = false;
  /// Of VTK frames: "none", "zlib", "lz4" or "lzma". If empty, the format's default.
  std::string compressor;

  Groups group = all_particles;
  RowFilters filters = RowFilters::region_and_conditions;
  std::optional<Region> region;
  /// Only the particles for which all of these are true.
  std::vector<Expression> conditions;
  std::vector<Column> columns;
  /// A text dump gets further columns for OVITO, once the particles have shapes.
  bool adds_shape_columns = false;
  /// What the column `element` calls each type.
  std::vector<std::string> elements;
  /// One for each column, or none.
  std::vector<NumberFormat> formats;
  /// Counts from 1, and is negative to descend. With zero, rows are in the order of their IDs.
  int sort_column = 0;

  /// The ID of the fix whose fields it writes.
  std::string source;
  /// With none, all meshes.
  std::vector<std::string> meshes;
  std::vector<std::string> mesh_fields;
  MeshOutput mesh_output = MeshOutput::faces;

  bool pair_contacts = true;
  bool wall_contacts = true;
  /// Its rows are the breaks of bonds: those since the frame before, or else all so far.
  bool writes_breaks = false;
  bool is_cumulative = false;
  /// For each of the `columns` of a table of contacts, where it comes from; without a query, it
  /// counts the rows.
  std::vector<std::pair<std::optional<ContactQuery>, std::size_t>> contact_columns;
  /// What a text frame calls its rows, or the title of a legacy VTK file, if not the usual.
  std::string label;

  /// False for a block of a larger snapshot, which needs no files of its own beside it.
  bool stands_alone = true;
  /// Of the VTK frames that the particles go into. A block has those of its snapshot.
  std::shared_ptr<SeriesShapes> shapes;
};

/// A file name with the step in place of its `*`.
std::string path_at_step(std::string path, Step step, int pad = 0, std::string_view before = "");

/// The lines before a text frame's rows, which are `items` such as "ATOMS".
std::string text_header(const Engine& simulation, std::string_view items, std::int64_t count,
                        std::string_view columns);

/// When and where frames are written. A format says what is in them.
class Dump : public Observer {
 public:
  explicit Dump(DumpSettings settings);

  DumpSettings& settings() { return settings_; }
  [[nodiscard]] const DumpSettings& settings() const { return settings_; }

  void prepare(const Engine& simulation) override;
  void begin_run(const Engine& simulation) final;
  [[nodiscard]] bool due(Step step) const final {
    if (settings_.cadence) return settings_.cadence->is_due(step);
    return settings_.next_step ? step == next_ : step % settings_.every == 0;
  }
  void observe(const Engine& simulation) final;
  [[nodiscard]] std::optional<Step> needs_breaks_after() const final;
  /// For a frame at this step.
  [[nodiscard]] Step last_step_of_earlier_breaks(Step now) const;

  virtual void save(State& state) const;
  /// A file of many frames goes on where it was.
  virtual void load(const State& state);

 protected:
  /// Gives `sink` the rows of all ranks, as text.
  void write_rows(const std::vector<double>& values, const ByteSink& sink,
                  std::string_view row_end = " \n") const;

  /// All ranks call this, but only what the root gives to `sink` counts.
  virtual void write_frame(const Engine& simulation, const ByteSink& sink) = 0;

  /// By default, puts that into the dump's file.
  virtual void write(const Engine& simulation);
  [[nodiscard]] bool has_many_files() const {
    return settings_.path.find('*') != std::string::npos;
  }
  /// If so, and the name has no `*`, each frame replaces the last.
  [[nodiscard]] virtual bool file_holds_one_frame() const { return has_many_files(); }
  /// Of a file for each frame, and of what is written beside them.
  [[nodiscard]] virtual std::vector<std::string> frame_paths() const { return {settings_.path}; }
  /// The working folder at its definition.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// For the column `element`: the name of each of the box's types.
  [[nodiscard]] const std::vector<std::string>& element_names() const { return element_names_; }

 private:
  [[nodiscard]] OutputFile open(const Clock& clock) const;
  void plan(Step now);

  DumpSettings settings_;
  std::vector<std::string> element_names_;
  std::optional<OutputFile> file_;
  std::optional<Step> last_written_;
  std::optional<Step> shift_seen_;
  Step next_ = -1;
  std::string folder_ = working_folder();
};

/// What `DumpSettings::mesh_fields` may hold.
std::vector<std::string> mesh_field_names();

/// The arrays of those fields that have one value for each triangle.
std::vector<std::string> mesh_scalar_names();
/// Of one of them, over some meshes, or with none over all.
Statistics mesh_statistics(const FixList& fixes, const std::vector<std::string>& meshes,
                           std::string_view name, bool by_area);

}  // namespace scree
