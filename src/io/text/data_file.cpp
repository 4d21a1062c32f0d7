#include "io/text/data_file.hpp"

#include "base/files.hpp"
#include "engine/engine.hpp"
#include "io/text/data_file_bonds.hpp"
#include "io/text/data_file_clumps.hpp"
#include "parallel/global_order.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// The rows of all ranks, in the order of the IDs in their first column.
void write_section(OutputFile& file, std::string_view title, std::vector<double> values,
                   std::size_t columns) {
  std::vector<GlobalOrder::Key> keys;
  for (std::size_t k = 0; k < values.size(); k += columns) {
    keys.push_back({std::llround(values[k]), 0});
  }
  const GlobalOrder order(keys);
  values = order.arrange(std::move(values), columns);
  std::string text;
  for (std::size_t k = 0; k < values.size(); ++k) {
    text += fmt::format("{}{}", values[k], (k + 1) % columns == 0 ? '\n' : ' ');
  }
  if (order.rows().total > 0) file.write(fmt::format("\n{}\n\n", title));
  ranks::funnel(text, [&](std::string_view bytes) { file.write(bytes); });
}

double value_to_write(const Particles& particles, Index i, Attribute attribute) {
  // The attribute would give a clump's ID too.
  if (attribute == Attribute::mol) return particles.molecule(i);
  const double value = read(particles, i, attribute);
  if (attribute != Attribute::density || particles.in(i, in_a_body)) return value;
  // A mass that was set by itself can be kept only as a density.
  const double volume = particles.volume_for(particles.sphere[i].radius);
  return value * volume == particles.mass[i] ? value : particles.mass[i] / volume;
}

}  // namespace

void write_data_file(const std::string& path, const Engine& simulation) {
  const Particles& particles = simulation.particles();
  const std::vector<Index> indices = without_broken_clumps(particles);
  if (ranks::any(std::ranges::any_of(indices, [&](Index i) { return particles.is_shaped(i); }))) {
    throw Error(
        "a data file cannot hold the shapes and orientations of particles; use 'write_restart'");
  }
  std::vector<double> clumps = clump_rows(particles, indices);
  const std::int64_t clump_count = ranks::sum(std::ssize(clumps)) / clump_columns;

  const BondSection bonds(simulation);
  OutputFile file(path);
  file.write(fmt::format(
      "Scree data file, step {}\n\n{} atoms\n{} atom types\n{}\n", simulation.clock().step,
      ranks::sum(std::ssize(indices)), simulation.setup().type_count,
      (clump_count > 0 ? fmt::format("{} clumps\n", clump_count) : "") + bonds.header()));
  const Bounds box = simulation.bounds();
  for (int k = 0; k < 3; ++k) {
    file.write(fmt::format("{0} {1} {2}lo {2}hi\n", box.low[k], box.high[k], "xyz"[k]));
  }
  if (const Cell& cell = simulation.setup().cell; cell.is_triclinic) {
    file.write(fmt::format("{} {} {} xy xz yz\n", cell.tilt.xy, cell.tilt.xz, cell.tilt.yz));
  }

  const auto write_attributes = [&](std::string_view title, const std::vector<Attribute>& columns) {
    std::vector<double> values;
    for (const Index i : indices) {
      for (const Attribute column : columns) values.push_back(value_to_write(particles, i, column));
    }
    write_section(file, title, std::move(values), columns.size());
  };
  using enum Attribute;
  write_section(file, "Clumps", std::move(clumps), clump_columns);
  if (particles.last_molecule() > 0) {
    write_attributes("Atoms # hybrid sphere molecular",
                     {id, type, x, y, z, diameter, density, mol, ix, iy, iz});
  } else {
    write_attributes("Atoms", {id, type, diameter, density, x, y, z, ix, iy, iz});
  }
  write_attributes("Velocities", {id, vx, vy, vz, omegax, omegay, omegaz});
  write_section(file, "ClumpSpheres", clump_sphere_rows(particles, indices), clump_sphere_columns);
  bonds.write(file);
  file.close();
}

}  // namespace scree
