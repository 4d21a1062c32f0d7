#include "analysis/cell_averages.hpp"
#include "engine/engine.hpp"
#include "io/dump.hpp"
#include "io/vtk/vtk_dump.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

const CellAverages& averages_in(const Engine& simulation) {
  const std::vector<Named<CellAverages>> grids = simulation.fixes().all<CellAverages>();
  if (grids.size() != 1) {
    throw Error("this dump needs one fix ave/euler, but there are {}", grids.size());
  }
  return *grids[0].fix;
}

class GridDump final : public VtkDump {
 public:
  using VtkDump::VtkDump;

  void prepare(const Engine& simulation) override {
    VtkDump::prepare(simulation);
    on_behalf_of(settings().id, [&] { averages_in(simulation); });
  }

 private:
  VtkRows rows(const Engine& simulation) override {
    const Particles& particles = simulation.particles();
    const std::vector<CellAverages::Cell> cells =
        averages_in(simulation)
            .cells(particles, simulation.bounds(),
                   contact_virials(particles,
                                   simulation.contacts(true, particles.has_clumps(), true)));
    VtkRows rows{.arrays = {{"v_avg", 3}, {"volumefraction"}, {"radius"}, {"pressure"}}};
    if (!ranks::is_root()) return rows;
    const auto& region = settings().region;
    for (const auto& [p, v, fraction, radius, pressure] : cells) {
      if (region && !region->contains(p)) continue;
      rows.values.insert(rows.values.end(),
                         {p.x, p.y, p.z, v.x, v.y, v.z, fraction, radius, pressure});
    }
    return rows;
  }

  void write_frame(const Engine& simulation, const ByteSink& sink) override {
    if (!settings().path.ends_with(".vti")) {
      VtkDump::write_frame(simulation, sink);
      return;
    }
    VtkRows frame = rows(simulation);
    const Bounds box = simulation.bounds();
    const std::array<int, 3> shape = averages_in(simulation).shape(simulation.particles(), box);
    int column = 3;
    for (VtkArray& array : frame.arrays) {
      array.values = columns_in(frame.values, frame.columns(), column, array.components);
      column += array.components;
    }
    if (!ranks::is_root()) return;
    const std::string& compressor = settings().compressor;
    sink(to_vti(box, shape, frame.arrays, settings().binary,
                compressor.empty() ? "zlib" : compressor));
  }
};

}  // namespace

std::unique_ptr<Dump> make_grid_dump(DumpSettings settings) {
  if (!settings.path.ends_with(".vti")) return make_vtk_dump<GridDump>(std::move(settings));
  // An image has all its cells.
  settings.filters = RowFilters::none;
  return std::make_unique<GridDump>(std::move(settings));
}

}  // namespace scree
