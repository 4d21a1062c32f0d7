#include "analysis/particle_energies.hpp"

#include "engine/engine.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

Formula times(Formula factor, Attribute attribute) {
  return Formula::binary(Operation::multiply, std::move(factor), formula_for(attribute));
}

/// `factor` times the squared length of the vector that starts with `first`.
Formula times_square(Formula factor, Attribute first) {
  Formula sum = times(formula_for(first), first);
  for (int axis = 1; axis < 3; ++axis) {
    const Attribute next = component(first, axis);
    sum = Formula::binary(Operation::add, std::move(sum), times(formula_for(next), next));
  }
  return Formula::binary(Operation::multiply, std::move(factor), sum);
}

}  // namespace

Formula kinetic_energy_of_each() {
  return times_square(times(Formula(0.5), Attribute::mass), Attribute::vx);
}

Formula spin_energy_of_each(const Engine& simulation) {
  // Whether particles are discs is known only once there is a box.
  Formula half_inertia = Formula::input(
      [&simulation] { return simulation.particles_for_tasks().inertia_factor() / 2; });
  for (const Attribute factor : {Attribute::mass, Attribute::radius, Attribute::radius}) {
    half_inertia = times(std::move(half_inertia), factor);
  }
  return times_square(std::move(half_inertia), Attribute::omegax);
}

}  // namespace scree
