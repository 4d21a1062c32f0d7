#include "io/snapshots.hpp"

#include <filesystem>

#include "base/earlier_output.hpp"
#include "engine/engine.hpp"
#include "io/dump_formats.hpp"
#include "io/scene/scene_file.hpp"
#include "io/vtk/vtk.hpp"

namespace scree {

namespace fs = std::filesystem;

std::string Snapshots::index_path() const {
  return fs::path(settings_.path).parent_path() / "aspherix_simulation.pvd";
}

void Snapshots::add_grids(DumpSettings block, const Engine& simulation) {
  std::vector<std::string> ids = settings_.grid_ids;
  if (ids.empty()) ids = grid_ids(simulation.fixes());
  if (ids.empty()) {
    throw Error("there are no Eulerian fields to write; define a grid, as 'fix ave/euler' does");
  }
  for (const std::string& id : ids) {
    block.source = id;
    blocks_.add({"Fields_" + id, make_grid_dump, ".vti"}, block, simulation);
  }
}

void Snapshots::prepare(const Engine& simulation) {
  blocks_ = Blocks(settings_.path, index_path());
  require_vtk_library();
  check_writable(path_at_step(settings_.path, 0));
  claim_output(settings_.path);
  claim_output(index_path());
  const auto add = [&](const std::string& name, const std::optional<DumpSettings>& block,
                       auto make) {
    if (block) blocks_.add({name, make}, *block, simulation);
  };
  if (settings_.particles) blocks_.add_particles(*settings_.particles, simulation);
  if (settings_.meshes) blocks_.add_meshes("Mesh_", *settings_.meshes, simulation);
  const auto make_network = [](DumpSettings block) {
    const auto make = block.contact_columns.empty() ? make_contact_dump : make_contact_vtk_dump;
    return make(std::move(block));
  };
  add("ParticleContacts", settings_.pair_contacts, make_network);
  add("WallContacts", settings_.wall_contacts, make_network);
  add("Bonds", settings_.bonds, make_bond_dump);
  add("Decomposition", settings_.decomposition, make_decomposition_dump);
  if (settings_.grids) add_grids(*settings_.grids, simulation);
}

void Snapshots::begin_run(const Engine& simulation) {
  const Clock& clock = simulation.clock();
  // The step that led here may have been shorter than the present one. If it was due, it was
  // written.
  const bool is_settled =
      settings_.every.goes_by_time() && last_written_ >= 0 && last_written_ <= clock.step;
  if (due(clock.step) && last_written_ != clock.step && !is_settled) observe(simulation);
}

void Snapshots::keep_earlier_frames() const {
  std::vector<std::string> paths = blocks_.earlier_paths();
  paths.insert(paths.begin(), {settings_.path, index_path(), scene_path_for(index_path())});
  complete_indexes();
  earlier_output().keep_frames(paths);
}

void Snapshots::observe(const Engine& simulation) {
  if (earlier_output().frames_may_clash(settings_.path)) keep_earlier_frames();
  last_written_ = simulation.clock().step;
  const fs::path path = path_at_step(settings_.path, last_written_);
  write_whole_file(path, blocks_.write(simulation));
  index_.add(index_path(), path, simulation.clock().time());
  add_to_scene_file(
      {index_path(), SeriesContent::blocks, settings_.particles ? &*settings_.particles : nullptr,
       settings_.meshes ? &*settings_.meshes : nullptr},
      simulation);
}

void Snapshots::save(State& state) const {
  state.texts["path"] = settings_.path;
  state.put_integer("last_written", last_written_);
}

void Snapshots::load(const State& state) {
  // Under another name, the present frame is still to be written.
  if (state.texts.contains("path") && state.text("path") != settings_.path) return;
  last_written_ = state.integer("last_written");
}

}  // namespace scree
