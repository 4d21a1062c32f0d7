#include "simulation/cast.hpp"

#include <algorithm>
#include <map>

#include "walls/primitive.hpp"

namespace scree {
namespace {

/// The walls that a part brings into action, and their settings.
std::pair<std::vector<Wall*>, const WallSettings*> walls_of(Part& part, const PartList& parts) {
  if (auto* primitive = dynamic_cast<PrimitiveWall*>(&part)) {
    return {{&primitive->wall()}, &primitive->settings()};
  }
  const auto* mesh_wall = dynamic_cast<const MeshWall*>(&part);
  if (mesh_wall == nullptr) return {};
  std::vector<Wall*> walls;
  for (const std::string& id : mesh_wall->meshes()) {
    walls.push_back(&parts.get<Mesh>(id, "a mesh").wall());
  }
  return {walls, &mesh_wall->settings()};
}

void prepare_meshes(const Cast& cast, const PartList& parts, const Materials& materials) {
  std::map<const Mesh*, std::vector<MeshMotion*>> motions;
  for (const Named<MeshMotion>& named : parts.all<MeshMotion>()) {
    named([&](MeshMotion& motion) {
      motions[&parts.get<Mesh>(motion.mesh(), "a mesh")].push_back(&motion);
      motion.prepare();
      for (const Named<Editor>& editor : cast.editors) {
        if (editor.part->resting_mesh() != motion.mesh()) continue;
        throw Error("this mesh is the insertion face of fix {}, so it cannot move", editor.id);
      }
    });
  }
  for (const Named<Mesh>& named : cast.meshes) {
    named([&](Mesh& mesh) {
      mesh.prepare(motions[&mesh], materials);
      if (std::ranges::count(cast.walls, &mesh.wall()) > 0) return;
      if (mesh.servo() != nullptr) {
        throw Error("this servo would feel nothing: list it in a 'fix wall/gran ... mesh'");
      }
      mesh.wall().forget_contacts();
    });
  }
}

}  // namespace

Cast::Cast(const PartList& parts, const Setup& setup, const Materials& materials,
           const Particles& particles)
    : integrators(parts.all<Integrator>()),
      meshes(parts.all<Mesh>()),
      editors(parts.all<Editor>()),
      constraints(parts.all<Constraint>()),
      body_forces(parts.all<BodyForce>()) {
  for (const PartList::Entry& entry : parts.entries()) {
    on_behalf_of(entry.id, [&] {
      if (auto* force = dynamic_cast<BodyForce*>(entry.part.get())) {
        force->prepare(setup.type_count);
        frozen |= force->frozen();
        loads.emplace_back(Named<BodyForce>{entry.id, force});
      }
      const auto [own_walls, settings] = walls_of(*entry.part, parts);
      for (Wall* wall : own_walls) {
        if (std::ranges::count(walls, wall) > 0) throw Error("a mesh can be in only one wall");
        wall->prepare(*settings, materials, setup.box, particles);
        walls.push_back(wall);
        loads.emplace_back(wall);
      }
    });
  }
  prepare_meshes(*this, parts, materials);
  std::ranges::copy_if(meshes, std::back_inserter(servo_meshes),
                       [](const Named<Mesh>& mesh) { return mesh.part->servo() != nullptr; });
}

}  // namespace scree
