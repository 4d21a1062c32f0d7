#include "engine/engine.hpp"
#include "io/dump_formats.hpp"
#include "io/vtk/vtk_dump.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// The two ends of each of the twelve edges.
std::vector<std::array<Vec3, 2>> edges_of_box(const Bounds& box) {
  std::vector<std::array<Vec3, 2>> edges;
  for (int along = 0; along < 3; ++along) {
    const int first = (along + 1) % 3;
    const int second = (along + 2) % 3;
    for (int corner = 0; corner < 4; ++corner) {
      Vec3 start = box.low;
      if (corner % 2 == 1) start[first] = box.high[first];
      if (corner / 2 == 1) start[second] = box.high[second];
      Vec3 end = start;
      end[along] = box.high[along];
      edges.push_back({start, end});
    }
  }
  return edges;
}

class DecompositionDump final : public VtkDump {
 public:
  using VtkDump::VtkDump;

 private:
  [[nodiscard]] SeriesContent content() const override { return SeriesContent::decomposition; }

  VtkRows rows(const Engine& simulation) override {
    VtkRows rows{.arrays = {{"rank", 1, true}, {"particles", 1, true}}, .points_per_cell = 2};
    const auto rank = static_cast<double>(ranks::own());
    const auto particles = static_cast<double>(simulation.particles().count());
    for (const auto& [a, b] : edges_of_box(simulation.rank_boxes()[ranks::own()])) {
      rows.values.insert(rows.values.end(), {a.x, a.y, a.z, b.x, b.y, b.z, rank, particles});
    }
    return rows;
  }
};

class BoxDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  [[nodiscard]] bool file_holds_one_frame() const override { return true; }

  void write_frame(const Engine& simulation, const ByteSink& sink) override {
    sink(to_vtk(simulation.setup().cell.hull(simulation.bounds()),
                {VtkKind::xml_polydata, settings().binary}));
  }
};

}  // namespace

std::unique_ptr<Dump> make_decomposition_dump(DumpSettings settings) {
  return make_vtk_dump<DecompositionDump>(std::move(settings));
}

std::unique_ptr<Dump> make_box_dump(DumpSettings settings) {
  return std::make_unique<BoxDump>(std::move(settings));
}

}  // namespace scree
