#include "engine/step_plan.hpp"

#include <algorithm>
#include <map>

#include "dynamics/clump_integrator.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"
#include "walls/primitive.hpp"

namespace scree {
namespace {

const WallSettings& common_settings(const FixList& fixes) {
  const std::vector<Named<CommonWallModel>> models = fixes.all<CommonWallModel>();
  if (models.empty()) {
    throw Error("this wall has no laws: add a 'wall_contact_model', or give a mesh 'solid no'");
  }
  return models.back().fix->settings();
}

bool is_in_a_mesh_wall(const std::string& mesh, const FixList& fixes) {
  return std::ranges::any_of(fixes.all<MeshWall>(), [&](const Named<MeshWall>& wall) {
    return std::ranges::count(wall.fix->meshes(), mesh) > 0;
  });
}

/// The walls that a part brings into action, and their settings.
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

std::vector<MeshMotion*> prepare_motions(const Named<Mesh>& mesh, const StepPlan& plan,
                                         const FixList& fixes) {
  std::vector<MeshMotion*> motions;
  for (const Named<MeshMover>& named : fixes.all<MeshMover>()) {
    if (std::ranges::count(named.fix->meshes(), mesh.id) +
            std::ranges::count(mesh.fix->movers(), named.id) ==
        0) {
      continue;
    }
    named([&](MeshMover& mover) {
      motions.emplace_back(&mover.motion_of(mesh.id))->prepare();
      for (const Named<ParticleModifier>& modifier : plan.modifiers) {
        if (modifier.fix->resting_mesh() != mesh.id) continue;
        throw Error("this mesh is the face of fix {}, so it cannot move", modifier.id);
      }
    });
  }
  return motions;
}

void prepare_meshes(const StepPlan& plan, const FixList& fixes,
                    const Mesh::Surroundings& surroundings) {
  for (const Named<MeshMover>& named : fixes.all<MeshMover>()) {
    named([&](const MeshMover& mover) {
      const auto lists_it = [&](const Named<Mesh>& mesh) {
        return std::ranges::count(mesh.fix->movers(), named.id) > 0;
      };
      if (mover.meshes().empty() && std::ranges::none_of(plan.meshes, lists_it)) {
        throw Error(
            "this motion moves nothing: give it 'meshes', or list it in a mesh's 'mesh_modules'");
      }
      for (const std::string& id : mover.meshes()) std::ignore = fixes.get<Mesh>(id, "a mesh");
    });
  }
  for (const Named<Mesh>& named : plan.meshes) {
    named([&](Mesh& mesh) {
      mesh.prepare(prepare_motions(named, plan, fixes), surroundings);
      if (std::ranges::count(plan.walls, &mesh.wall()) > 0) return;
      if (mesh.servo() != nullptr) {
        throw Error(
            "this servo would feel nothing: make it solid, or list it in a 'fix wall/gran ... "
            "mesh'");
      }
      mesh.wall().forget_contacts();
    });
  }
}

void prepare_heat(const std::vector<Named<HeatConduction>>& heat, const Setup& setup,
                  const Materials& materials, const std::vector<Wall*>& walls) {
  for (const Named<HeatConduction>& named : heat) {
    named([&](HeatConduction& fix) {
      if (&named != heat.data()) throw Error("heat is already conducted by fix {}", heat[0].id);
      fix.prepare(materials, setup.pair_model && setup.pair_model->is_linear(), walls);
    });
  }
}

void check_clumps(const StepPlan& plan, const FixList& fixes, const Particles& particles) {
  const std::size_t integrators = fixes.all<ClumpIntegrator>().size();
  const bool needed = std::ranges::any_of(plan.modifiers,
                                          [](const Named<ParticleModifier>& modifier) {
                                            return modifier.fix->adds_clumps();
                                          }) ||
                      (particles.has_clumps() && count(particles, {in_a_clump}) > 0);
  if (integrators > 1 || (needed && integrators == 0)) {
    throw Error("clumps need one 'fix ID all multisphere', but there are {}", integrators);
  }
}

}  // namespace

void StepPlan::settle_who_moves(const Setup& setup, const FixList& fixes) {
  if (integrators.empty() && setup.implies_integrator) {
    integrators.push_back({"", &implied_integrator_});
  }
  if (!fixes.all<IntegrationPause>().empty()) {
    integrators.clear();
    movers.clear();
  }
  Groups carried = 0;
  for (const Named<Integrator>& mover : movers) carried |= mover.fix->carried();
  for (const Named<VelocityVerlet>& integrator : integrators) integrator.fix->leave_out(carried);
}

Mobility StepPlan::mobility() const {
  Mobility mobility{.integrated = 0, .prescribed = frozen};
  for (const Named<VelocityVerlet>& named : integrators) mobility.integrated |= named.fix->group();
  for (const Named<Integrator>& named : movers) mobility.prescribed |= named.fix->carried();
  return mobility;
}

StepPlan::StepPlan(const FixList& fixes, const Setup& setup, const Materials& materials,
                   const Particles& particles, double dt)
    : integrators(fixes.all<VelocityVerlet>()),
      movers(fixes.all<Integrator>()),
      heat(fixes.all<HeatConduction>()),
      meshes(fixes.all<Mesh>()),
      modifiers(fixes.all<ParticleModifier>()),
      constraints(fixes.all<Constraint>()),
      body_forces(fixes.all<BodyForce>()) {
  int mesh_count = 0;
  for (const FixList::Entry& entry : fixes.entries()) {
    on_behalf_of(entry.id, [&] {
      if (auto* force = dynamic_cast<BodyForce*>(entry.fix.get())) {
        force->prepare(setup.type_count);
        frozen |= force->frozen();
        loads.emplace_back(Named<BodyForce>{entry.id, force});
      }
      const auto [own_walls, settings] = walls_of(entry, fixes);
      for (Wall* wall : own_walls) {
        if (std::ranges::count(walls, wall) > 0) throw Error("a mesh can be in only one wall");
        wall->prepare(*settings, materials, setup.box, particles);
        walls.push_back(wall);
        wall->number = static_cast<int>(walls.size());
        if (dynamic_cast<PrimitiveWall*>(entry.fix.get()) == nullptr) {
          wall->mesh_number = mesh_count++;
        }
        for (const auto& [kind, law] : settings->model.laws) laws.insert(law);
        loads.emplace_back(wall);
      }
    });
  }
  prepare_meshes(*this, fixes, {materials, setup.box, setup.skin, dt});
  std::ranges::copy_if(meshes, std::back_inserter(driven_meshes), [](const Named<Mesh>& mesh) {
    return mesh.fix->servo() != nullptr || mesh.fix->free_body() != nullptr;
  });
  settle_who_moves(setup, fixes);
  prepare_heat(heat, setup, materials, walls);
  check_clumps(*this, fixes, particles);
  const auto reads_state = [](const auto& named) { return named.fix->reads_state(); };
  is_local = movers.empty() && heat.empty() && std::ranges::none_of(body_forces, reads_state) &&
             std::ranges::none_of(meshes, reads_state);
  has_automatic_servo = std::ranges::any_of(meshes, [](const Named<Mesh>& mesh) {
    return mesh.fix->servo() != nullptr && mesh.fix->servo()->settings().automatic_ratio;
  });
}

}  // namespace scree
