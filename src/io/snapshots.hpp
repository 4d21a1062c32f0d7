#pragma once

#include "base/cadence.hpp"
#include "base/fix.hpp"
#include "io/blocks.hpp"
#include "io/vtk/series_index.hpp"

namespace scree {

/// Particles, meshes and contacts together: a multi-block file for each time, and an index of them.
class Snapshots final : public Fix, public Observer {
 public:
  struct Settings {
    /// It ends in `.vtm`, and has a `*` for the step.
    std::string path;
    Cadence every;
    /// Of the blocks, each without its path. One for meshes gives a block for each mesh.
    std::optional<DumpSettings> particles;
    std::optional<DumpSettings> meshes;
    std::optional<DumpSettings> pair_contacts;
    std::optional<DumpSettings> wall_contacts;
    std::optional<DumpSettings> bonds;
    std::optional<DumpSettings> decomposition;
    /// It gives a block for each of the `grid_ids`, or without any, for each grid that there is.
    std::optional<DumpSettings> grids;
    std::vector<std::string> grid_ids;
  };

  explicit Snapshots(Settings settings) : settings_(std::move(settings)) {}

  void prepare(const Engine& simulation) override;
  void begin_run(const Engine& simulation) override;
  [[nodiscard]] bool due(Step step) const override { return settings_.every.is_due(step); }
  void observe(const Engine& simulation) override;
  void end_run(const Engine& /*simulation*/) override { index_.end_run(); }

  void save(State& state) const override;
  void load(const State& state) override;

 private:
  [[nodiscard]] std::string index_path() const;
  void add_grids(DumpSettings block, const Engine& simulation);
  void keep_earlier_frames() const;

  Settings settings_;
  Blocks blocks_;
  SeriesIndex index_;
  Step last_written_ = -1;
};

}  // namespace scree
