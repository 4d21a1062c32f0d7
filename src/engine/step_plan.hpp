#pragma once

#include <variant>
#include <vector>

#include "dynamics/body_force.hpp"
#include "dynamics/heat.hpp"
#include "dynamics/integrator.hpp"
#include "dynamics/velocity_verlet.hpp"
#include "engine/fix_list.hpp"
#include "engine/setup.hpp"
#include "particles/mobility.hpp"
#include "population/particle_modifier.hpp"
#include "walls/mesh.hpp"

namespace scree {

/// The fixes of one run, prepared and sorted by the role that they play in a step.
struct StepPlan {
  StepPlan(const FixList& fixes, const Setup& setup, const Materials& materials,
           const Particles& particles, double dt);

  std::vector<Named<VelocityVerlet>> integrators;
  std::vector<Named<Integrator>> movers;
  std::vector<Named<HeatConduction>> heat;
  std::vector<Named<Mesh>> meshes;
  /// Those that respond to their loads.
  std::vector<Named<Mesh>> driven_meshes;
  std::vector<Named<ParticleModifier>> modifiers;
  std::vector<Named<Constraint>> constraints;
  std::vector<Named<BodyForce>> body_forces;
  std::vector<Wall*> walls;
  /// Of the walls.
  std::set<std::string> laws;
  /// Walls and body forces together, in script order.
  std::vector<std::variant<Wall*, Named<BodyForce>>> loads;
  Groups frozen = 0;
  [[nodiscard]] Mobility mobility() const;
  /// Between its pair forces and its next drift, nothing looks at a particle but that particle's
  /// own loads and integrators.
  bool is_local = false;
  /// A servo in automatic mode looks at the particles after their kick.
  bool has_automatic_servo = false;

 private:
  void settle_who_moves(const Setup& setup, const FixList& fixes);

  VelocityVerlet implied_integrator_{all_particles, VelocityVerlet::Freedom::turns};
};

}  // namespace scree
