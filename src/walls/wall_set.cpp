#include "walls/wall_set.hpp"

#include <algorithm>

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "walls/modules/module_fix.hpp"
#include "walls/primitive.hpp"

namespace scree {
namespace {

const WallSettings& common_settings(const FixList& fixes) {
  const std::vector<Named<CommonWallModel>> models = fixes.all<CommonWallModel>();
  if (models.empty()) {
    throw Error(
        "this wall has no contact laws: add a 'wall_contact_model', or give a mesh 'solid no'");
  }
  return models.back().fix->settings();
}

bool is_in_a_mesh_wall(const std::string& mesh, const FixList& fixes) {
  return std::ranges::any_of(fixes.all<MeshWall>(), [&](const Named<MeshWall>& wall) {
    return std::ranges::count(wall.fix->meshes(), mesh) > 0;
  });
}

/// The walls that a fix brings into action, and their settings.
std::pair<std::vector<Wall*>, const WallSettings*> walls_of(const FixList::Entry& entry,
                                                            const FixList& fixes) {
  if (auto* primitive = dynamic_cast<PrimitiveWall*>(entry.fix.get())) {
    return {{&primitive->wall()},
            primitive->settings() != nullptr ? primitive->settings() : &common_settings(fixes)};
  }
  if (auto* mesh = dynamic_cast<Mesh*>(entry.fix.get())) {
    if (mesh->is_solid() && !is_in_a_mesh_wall(entry.id, fixes)) {
      return {{&mesh->wall()}, &common_settings(fixes)};
    }
  }
  const auto* mesh_wall = dynamic_cast<const MeshWall*>(entry.fix.get());
  if (mesh_wall == nullptr) return {};
  std::vector<Wall*> walls;
  for (const std::string& id : mesh_wall->meshes()) {
    walls.push_back(&fixes.get<Mesh>(id, "a mesh").wall());
  }
  return {walls, &mesh_wall->settings()};
}

void check_module_fixes(const FixList& fixes, const std::vector<Named<WallBody>>& meshes) {
  for (const Named<ModuleFix>& named : fixes.all<ModuleFix>()) {
    named([&](const ModuleFix& fix) {
      const auto lists_it = [&](const Named<WallBody>& mesh) {
        return std::ranges::count(mesh.fix->listed_fixes(), named.id) > 0;
      };
      if (fix.meshes().empty() && std::ranges::none_of(meshes, lists_it)) {
        throw Error(
            "this motion is not applied to any mesh: give it 'meshes', list it in a mesh's "
            "'mesh_modules', or disable it along with its mesh");
      }
      for (const std::string& id : fix.meshes())
        std::ignore = fixes.get<WallBody>(id, movable_wall);
    });
  }
}

/// The modules that other fixes give to a mesh, prepared.
std::vector<MeshModule*> modules_for(const Named<WallBody>& mesh, const FixList& fixes,
                                     const MeshSurroundings& surroundings,
                                     const WallSet::PinnedBy& pinned_by) {
  std::vector<MeshModule*> modules;
  for (const Named<ModuleFix>& named : fixes.all<ModuleFix>()) {
    if (std::ranges::count(named.fix->meshes(), mesh.id) == 0 &&
        std::ranges::count(mesh.fix->listed_fixes(), named.id) == 0) {
      continue;
    }
    named([&](ModuleFix& fix) {
      MeshModule& module = *modules.emplace_back(&fix.module_of(mesh.id));
      module.owner = named.id;
      module.prepare(mesh.fix->wall(), surroundings);
      const std::string user = pinned_by(mesh.id);
      if (!user.empty() && module.moves() != MeshModule::Moves::never) {
        throw Error("this mesh is the insertion face of fix {}, so it cannot move", user);
      }
    });
  }
  return modules;
}

const Surface* leader_of(const Named<WallBody>& body) {
  for (const MeshModule* module : body.fix->modules()) {
    if (module->leader() != nullptr) return module->leader();
  }
  return nullptr;
}

/// A wall that follows another moves after it, and a membrane after the walls at its ends.
void put_in_order_of_motion(std::vector<Named<WallBody>>& bodies) {
  const auto followers = std::ranges::stable_partition(
      bodies, [](const Named<WallBody>& body) { return leader_of(body) == nullptr; });
  for (const Named<WallBody>& follower : followers) {
    for (const MeshModule* module : follower.fix->modules()) {
      const auto leads = [&](const Named<WallBody>& other) {
        return &other.fix->wall().surface() == module->leader();
      };
      if (std::ranges::none_of(followers, leads)) continue;
      on_behalf_of(module->owner, [] {
        throw Error(
            "a wall cannot follow a wall that itself follows another; name the leading wall "
            "instead");
      });
    }
  }
  std::ranges::stable_partition(bodies, [](const Named<WallBody>& named) {
    const Surface& surface = named.fix->wall().surface();
    return surface.is_rigid() || !surface.is_mesh();
  });
}

}  // namespace

std::vector<Wall*> WallSet::add_walls_of(const FixList::Entry& entry, const FixList& fixes,
                                         const MeshSurroundings& surroundings) {
  const auto [own, settings] = walls_of(entry, fixes);
  for (Wall* wall : own) {
    if (std::ranges::count(walls_, wall) > 0) throw Error("a mesh can be listed in only one wall");
    wall->prepare(*settings, surroundings.materials, surroundings.cell, surroundings.particles,
                  surroundings.precision);
    walls_.push_back(wall);
    wall->number = static_cast<int>(walls_.size());
    if (wall->surface().is_mesh()) wall->mesh_number = acting_meshes_++;
    for (const auto& [kind, law] : settings->model.laws) laws_.insert(law);
  }
  return own;
}

void WallSet::prepare_meshes(const FixList& fixes, const MeshSurroundings& surroundings,
                             const PinnedBy& pinned_by) {
  meshes_ = fixes.all<Mesh>();
  const std::vector<Named<WallBody>> all = fixes.all<WallBody>();
  check_module_fixes(fixes, all);
  for (const Named<WallBody>& named : all) {
    named([&](WallBody& body) {
      if (std::ranges::count(walls_, &body.wall()) == 0) body.wall().forget_contacts();
      body.prepare(modules_for(named, fixes, surroundings, pinned_by), surroundings);
    });
    if (named.fix->wall().surface().has_moved() || !named.fix->modules().empty()) {
      bodies_.push_back(named);
    }
    if (named.fix->load_request()) driven_.push_back(named);
  }
  put_in_order_of_motion(bodies_);
}

bool WallSet::moves_by_state() const {
  return std::ranges::any_of(bodies_, [](const Named<WallBody>& body) {
    return std::ranges::any_of(body.fix->modules(), &MeshModule::moves_by_state);
  });
}

bool WallSet::responds_to_particles() const {
  return std::ranges::any_of(bodies_, [](const Named<WallBody>& body) {
    return std::ranges::any_of(body.fix->modules(), &MeshModule::responds_to_particles);
  });
}

void WallSet::move(const Pass& pass, double dt) {
  answer(pass.control);
  if (const std::optional<Cell> cell = std::exchange(new_cell_, std::nullopt)) {
    for (Wall* wall : walls_) wall->follow_cell(pass.control, *cell, pass.reduction);
  }
  for (const Named<WallBody>& named : bodies_) {
    named([&](WallBody& body) {
      body.move(pass.control.on_behalf_of(named.id), dt, pass.reduction);
    });
  }
}

void WallSet::feel_contacts(const Executor& exec, const Particles& particles, int partition,
                            double dt) {
  for (const Named<WallBody>& body : bodies_) {
    if (!body.fix->wall().acts()) continue;
    for (MeshModule* module : body.fix->modules()) {
      module->feel_contacts(exec.on_behalf_of(body.id), particles, body.fix->wall(), partition, dt);
    }
  }
}

void WallSet::end_step() {
  for (const Named<WallBody>& body : bodies_) {
    for (MeshModule* module : body.fix->modules()) module->end_step();
  }
}

void WallSet::merge_loads() {
  if (std::exchange(loads_are_merged_, true) || ranks::count() == 1 || driven_.empty()) return;
  std::vector<WallLoadSum> loads;
  loads.reserve(driven_.size());
  for (const Named<WallBody>& body : driven_)
    loads.push_back(body.fix->load_meter().total().value());
  ranks::merge_each(std::span(loads));
  for (std::size_t k = 0; k < loads.size(); ++k) driven_[k].fix->load_meter().total()[0] = loads[k];
}

void WallSet::respond(const Pass& pass, const Evaluation& evaluation, const Vec3& gravity,
                      std::int64_t edits, bool may_wait) {
  for (const auto& [id, body] : driven_) {
    body->load_meter().measure(pass.particles.executor(), body->wall(),
                               body->load_request().value_or(LoadRequest{}));
  }
  loads_are_merged_ = false;
  if (!may_wait) merge_loads();
  for (const Named<WallBody>& named : driven_) {
    for (MeshModule* module : named.fix->modules()) {
      const std::string& id = module->owner.empty() ? named.id : module->owner;
      MeshModule::Response response = on_behalf_of(id, [&] {
        return module->respond({pass.control, pass.particles, named.fix->wall(),
                                named.fix->load_meter().total(), evaluation, gravity, edits});
      });
      if (response) responses_.emplace_back(&id, std::move(response));
    }
  }
  if (!may_wait) answer(pass.control);
}

void WallSet::answer(const Executor& control) {
  merge_loads();
  for (auto& [id, response] : responses_) control.on_behalf_of(*id).submit(std::move(response));
  responses_.clear();
}

std::vector<Wall*> all_walls(const FixList& fixes) {
  std::vector<Wall*> all;
  for (const Named<Mesh>& mesh : fixes.all<Mesh>()) all.push_back(&mesh.fix->wall());
  for (const Named<PrimitiveWall>& primitive : fixes.all<PrimitiveWall>()) {
    all.push_back(&primitive.fix->wall());
  }
  return all;
}

Bounds bounds_of_meshes(const FixList& fixes) {
  Bounds bounds;
  for (const Named<Mesh>& mesh : fixes.all<Mesh>()) bounds.merge(mesh.fix->placed_bounds());
  return bounds;
}

}  // namespace scree
