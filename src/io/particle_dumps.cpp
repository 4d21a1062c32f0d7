#include <algorithm>
#include <iterator>

#include "core/text.hpp"
#include "io/dump.hpp"
#include "io/vtk.hpp"
#include "particles/attributes.hpp"
#include "simulation/simulation.hpp"

namespace scree {
namespace {

/// The particles of a frame, in its order. It leaves the columns ready to be evaluated.
std::vector<Index> rows_of(DumpSettings& settings, const Particles& particles) {
  for (Column& column : settings.columns) column.value->refresh();
  std::vector<Index> rows = members(particles, settings.group);
  if (const std::optional<Region>& region = settings.region) {
    std::erase_if(rows, [&](Index i) { return !region->contains(centre_of(particles, i)); });
  }
  for (Expression& condition : settings.conditions) {
    condition->refresh();
    std::erase_if(rows, [&](Index i) { return evaluate(*condition, particles, i) == 0; });
  }
  if (settings.sort_column != 0) {
    const Formula& key = *settings.columns.at(std::abs(settings.sort_column) - 1).value;
    const double sign = settings.sort_column < 0 ? -1 : 1;
    std::ranges::stable_sort(rows, {}, [&](Index i) { return sign * evaluate(key, particles, i); });
  }
  return rows;
}

class ParticleTextDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  std::string frame(const Simulation& simulation) override {
    const std::vector<Index> rows = rows_of(settings(), simulation.particles());
    const std::vector<Column>& columns = settings().columns;
    std::string text =
        fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {}\n",
                    simulation.clock().step, rows.size(), simulation.setup().box.letters());
    const Bounds bounds = simulation.bounds();
    for (int k = 0; k < 3; ++k) text += fmt::format("{:g} {:g}\n", bounds.low[k], bounds.high[k]);
    text += "ITEM: ATOMS " + join(names_in(columns)) + " \n";

    std::vector<NumberFormat> formats = settings().formats;
    for (std::size_t k = formats.size(); k < columns.size(); ++k) {
      formats.emplace_back(columns[k].integer ? "%d" : "%g");
    }
    for (const Index i : rows) {
      for (std::size_t k = 0; k < columns.size(); ++k) {
        formats[k].append(evaluate(*columns[k].value, simulation.particles(), i), text);
        text += ' ';
      }
      text += '\n';
    }
    return text;
  }
};

/// The columns that make one array of a VTK file.
struct Bundle {
  std::string name;
  std::vector<const Column*> components;
};

/// Complete triples such as `vx vy vz` become vectors. The position is not an array.
std::vector<Bundle> bundle(const std::vector<Column>& columns) {
  std::vector<Bundle> bundles;
  for (const Column& column : columns) {
    if (column.name == "x" || column.name == "y" || column.name == "z") continue;
    Bundle next{column.name.starts_with("v_") ? column.name.substr(2) : column.name, {&column}};
    for (const std::string stem : {"v", "f", "omega", "tq", "i"}) {
      const std::vector triple{find_named(columns, stem + 'x'), find_named(columns, stem + 'y'),
                               find_named(columns, stem + 'z')};
      const bool complete = std::ranges::count(triple, nullptr) == 0;
      if (complete && std::ranges::count(triple, find_named(columns, column.name)) > 0) {
        next = {stem, triple};
      }
    }
    const Bundle* namesake = find_named(bundles, next.name);
    if (namesake != nullptr && namesake->components[0]->name != next.components[0]->name) {
      throw Error("two arrays of the VTK file would both be named '{}'", next.name);
    }
    if (namesake == nullptr) bundles.push_back(std::move(next));
  }
  return bundles;
}

class ParticleVtkDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  std::string frame(const Simulation& simulation) override {
    const Particles& particles = simulation.particles();
    const std::vector<Index> rows = rows_of(settings(), particles);
    VtkCells cells{.points_per_cell = 1};
    for (const Index i : rows) cells.points.push_back(centre_of(particles, i));
    for (const auto& [name, components] : bundle(settings().columns)) {
      VtkArray array{name, static_cast<int>(components.size()), components[0]->integer};
      for (const Index i : rows) {
        for (const Column* column : components) {
          array.values.push_back(evaluate(*column->value, particles, i));
        }
      }
      cells.arrays.push_back(std::move(array));
    }
    write_box(simulation);
    return to_vtk(cells, {vtk_kind(settings().path), settings().binary});
  }

  void write_box(const Simulation& simulation) {
    std::string path = settings().path;
    const VtkKind kind = vtk_kind(path);
    if (kind != VtkKind::legacy) path.back() = 'r';
    if (path.find('*') == std::string::npos) return;
    OutputFile file(path_at_step(path, simulation.clock().step, settings().pad, "boundingBox_"));
    file.write(to_vtk(simulation.bounds(), {kind, settings().binary}));
    file.flush();
  }
};

}  // namespace

std::unique_ptr<Dump> make_particle_text_dump(DumpSettings settings) {
  if (settings.columns.empty()) throw Error("the dump needs at least one attribute");
  return std::make_unique<ParticleTextDump>(std::move(settings));
}

std::unique_ptr<Dump> make_particle_vtk_dump(DumpSettings settings) {
  vtk_kind(settings.path);
  return std::make_unique<ParticleVtkDump>(std::move(settings));
}

}  // namespace scree
