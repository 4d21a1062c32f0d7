#include "io/dump.hpp"
#include "io/vtk.hpp"
#include "measure/cell_averages.hpp"
#include "simulation/simulation.hpp"

namespace scree {
namespace {

class GridDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Simulation& simulation, const ByteSink& sink) override {
    const std::vector<Named<CellAverages>> grids = simulation.parts().all<CellAverages>();
    if (grids.size() != 1) {
      throw Error("this dump needs one fix ave/euler, but there are {}", grids.size());
    }
    const Particles& particles = simulation.particles();
    VtkCells frame{.points_per_cell = 1,
                   .arrays = {{"v_avg", 3}, {"volumefraction"}, {"radius"}, {"pressure"}}};
    for (const CellAverages::Cell& cell :
         grids[0].part->cells(particles, simulation.bounds(),
                              contact_virials(particles, simulation.contacts(true, false, true)))) {
      frame.points.push_back(cell.centre);
      for (int k = 0; k < 3; ++k) frame.arrays[0].values.push_back(cell.velocity[k]);
      frame.arrays[1].values.push_back(cell.volume_fraction);
      frame.arrays[2].values.push_back(cell.radius);
      frame.arrays[3].values.push_back(cell.pressure);
    }
    sink(to_vtk(frame, {vtk_kind(settings().path), settings().binary}));
  }
};

}  // namespace

std::unique_ptr<Dump> make_grid_dump(DumpSettings settings) {
  vtk_kind(settings.path);
  return std::make_unique<GridDump>(std::move(settings));
}

}  // namespace scree
