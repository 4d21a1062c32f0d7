#include "dynamics/cell_stress.hpp"

#include "interactions/bonds/bonds.hpp"
#include "interactions/contact_history.kokkos.hpp"
#include "particles/totals.kokkos.hpp"

namespace scree {
namespace {

/// The sums are the components of a stress times the volume, and three further ones.
constexpr int moment_count = Edges::components + 3;
using Moments = ExactSums<moment_count>;
using PartialMoments = PartialSums<moment_count>;

KOKKOS_INLINE_FUNCTION void add_moment(PartialMoments sums, const Vec3& force, const Vec3& branch) {
  for (int k = 0; k < 3; ++k) {
    sums.add_to(k, force[k] * branch[k]);
    sums.add_to(3 + k, force[Tilt::along(k)] * branch[Tilt::across(k)]);
  }
}

KOKKOS_INLINE_FUNCTION void add_further(PartialMoments sums, const Vec3& terms) {
  for (int k = 0; k < 3; ++k) sums.add_to(Edges::components + k, terms[k]);
}

Vec3 further_of(const std::array<double, moment_count>& sums) {
  return {sums[Edges::components], sums[Edges::components + 1], sums[Edges::components + 2]};
}

struct AddContact {
  ParticleView particles;
  double response_time;

  KOKKOS_INLINE_FUNCTION void operator()(PartialMoments sums, const PairContacts& contacts,
                                         Index slot) const {
    const auto [i, j] = contacts.pairs[slot];
    const ContactForces& found = contacts.forces[slot];
    const Vec3& branch = found.branch.vector;
    const Vec3 force = found.tangential_force.vector +
                       (contacts.has_shapes() ? found.normal_force() * contacts.normal(slot)
                                              : (found.normal_force() / norm(branch)) * branch);
    // In a clump, the branch goes on to the centre of mass.
    if (contacts.particles.contains(j) && particles.in(j, in_a_body)) {
      add_moment(sums, force, particles.arm(j));
    }
    if (!contacts.particles.contains(i)) return;
    add_moment(sums, force, branch - particles.arm(i));

    // A Hertz force grows half as fast again as its secant. Twice the damping keeps a loop that
    // answers at once from swinging.
    const Stiffness<double> k = found.stiffnesses();
    const double resistance = response_time * std::max(1.5 * k.normal, k.tangential) +
                              2 * std::max(k.normal_damping, k.tangential_damping);
    const Vec3 reach = branch - 2.0 * particles.arm(i);
    const double gain = contacts.has_shapes() ? std::max(contacts.geometry(slot).gain, 1.0) : 1;
    add_further(sums, gain * resistance *
                          (scaled(branch, branch) + scaled(reach - branch, reach - branch)));
  }
};

struct AddMomentOfBond {
  BondView bonds;
  double response_time;

  KOKKOS_INLINE_FUNCTION void operator()(PartialMoments sums, Index k) const {
    if (!bonds.is_intact(k)) return;
    const ParticleView& p = bonds.particles;
    const auto [i, j] = bonds.slots[k].ends;
    const Vec3& force = bonds.loads[k].force.vector;
    if (j < p.size && p.in(j, in_a_body)) add_moment(sums, force, p.arm(j));
    if (i >= p.size) return;
    const Vec3 branch = bonds.ends(k).branch;
    add_moment(sums, force, branch - p.arm(i));
    const BondSprings<double>& own = bonds.springs[k];
    const double resistance = response_time * std::max(own.stiffness.axial, own.stiffness.shear) +
                              2 * std::max(own.damping.axial, own.damping.shear);
    add_further(sums, resistance * (scaled(branch, branch) + 4.0 * scaled(p.arm(i), p.arm(i))));
  }
};

struct AddParticle {
  Cell cell;

  KOKKOS_INLINE_FUNCTION void operator()(PartialMoments sums, const ParticleView& p,
                                         Index i) const {
    const Vec3 velocity =
        p.body_velocity(i) - cell.streaming_velocity(p.sphere[i].centre - p.arm(i));
    add_moment(sums, p.mass[i] * velocity, velocity);
    add_further(sums, {p.solid_volume(i), p.mass[i], 2 * p.sphere[i].radius * p.solid_volume(i)});
  }
};

}  // namespace

CellStress CellStress::of(const ContactReader::Pass& pass, double response_time) {
  const Executor& exec = pass.particles.executor();
  auto own = reduce_contacts<Moments>(exec, "stress of the cell", pass.pairs,
                                      AddContact{pass.particles.view(exec), response_time});
  if (pass.bonds.listed_count() > 0) {
    const BondView bonds = pass.bonds.view(exec, pass.particles, pass.cell.periods());
    own.merge(reduce<Moments>(exec, "stress of bonds", bonds.count,
                              AddMomentOfBond{bonds, response_time}));
  }
  const auto contacts = ranks::merged(own).values();
  const auto motion =
      reduce_particles<Moments>(pass.particles, {}, AddParticle{pass.cell}).values();

  const double volume = pass.cell.volume();
  const auto [solid, mass, diameters] = further_of(motion);
  CellStress result{.kinetic_pressure = 0,
                    .solid_volume = solid,
                    .mass = mass,
                    .mean_diameter = solid > 0 ? diameters / solid : 0};
  for (int k = 0; k < Edges::components; ++k) {
    const double kinetic = motion[k] / volume;
    result.stress[k] = contacts[k] / volume + kinetic;
    if (k < 3) result.kinetic_pressure += kinetic / pass.cell.dimension;
  }
  // A gas has a modulus of three times its pressure at most.
  const double of_gas = 3 * result.kinetic_pressure * response_time;
  result.viscosity = further_of(contacts) / volume + Vec3{of_gas, of_gas, of_gas};
  return result;
}

}  // namespace scree
