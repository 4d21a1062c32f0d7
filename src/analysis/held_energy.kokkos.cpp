#include "analysis/energy_terms.kokkos.hpp"
#include "engine/engine.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/pair_contact.hpp"

namespace scree {
namespace {

enum class Spring : std::uint8_t { elastic, inelastic, tangential, rolling, bonds };
using Springs = ExactSums<5>;

KOKKOS_INLINE_FUNCTION void add_springs(PartialSums<5> sums, const StoredEnergy& energy,
                                        bool is_elastic, double gain, double twisted) {
  sums.add_to(is_elastic ? Spring::elastic : Spring::inelastic, energy.normal);
  sums.add_to(Spring::tangential, gain * (1 - twisted) * energy.tangential);
  sums.add_to(Spring::rolling, gain * (energy.rolling + twisted * energy.tangential));
}

/// The part of a tangential spring's energy that resists the twisting of a flat patch.
KOKKOS_INLINE_FUNCTION double twisted_share(const ContactModel::View& model, const Record* history,
                                            const Vec3& normal) {
  if (model.gaps.friction < 0) return 0;
  const double along = dot(unit_or_zero(history[model.gaps.friction].vector), normal);
  return along * along;
}

struct AddSpringsOfPair {
  EnergySystem system;
  Periods periods;
  ContactModel::View model;
  bool is_elastic;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<5> sums, const PairContacts& contacts,
                                         Index slot) const {
    const auto [i, j] = contacts.pairs[slot];
    if (!contacts.particles.contains(i) || (!system.has(i) && !system.has(j))) return;
    const ParticleView& p = system.particles;
    Contact<double> c{.radius1 = p.sphere[i].radius, .radius2 = p.sphere[j].radius};
    const PairGeometry<double> shapes =
        contacts.has_shapes() ? contacts.geometry(slot) : PairGeometry<double>{.gain = 1};
    const Separation<double> apart{{}, 1, contacts.depth(slot, p.sphere, periods)};
    if (apart.depth <= 0) return;
    set_geometry(
        c, apart,
        set_masses(c, apart, p.motion[i].signed_inverse_mass, p.motion[j].signed_inverse_mass),
        Vec3{}, 0);
    if (shapes.radius > 0) c.radius = shapes.radius;
    add_springs(sums,
                StoredEnergy::of(model, c, material_row(p.type(i), p.type(j), model.type_count),
                                 contacts.history(slot)),
                is_elastic, shapes.gain,
                twisted_share(model, contacts.history(slot), shapes.normal));
  }
};

struct AddSpringsAtWall {
  EnergySystem system;
  WallInBudget wall;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<5> sums, const WallContact& c) const {
    if (!system.has(c.particle) || c.geometry.overlap <= 0) return;
    add_springs(sums,
                StoredEnergy::of(wall.model, wall.as_laws_see(system.particles, c),
                                 wall.material(system.particles, c), c.history.data()),
                wall.is_elastic, c.gain(),
                system.particles.is_shaped(c.particle)
                    ? twisted_share(wall.model, c.history.data(),
                                    wall.state->frame.direction_in_lab(c.geometry.normal))
                    : 0);
  }
};

struct AddSpringsOfBond {
  EnergySystem system;
  BondView bonds;
  BondPass pass;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<5> sums, Index k) const {
    const auto [i, j] = bonds.slots[k].ends;
    if (i >= bonds.particles.size || !bonds.is_intact(k) || (!system.has(i) && !system.has(j)))
      return;
    sums.add_to(Spring::bonds, bonds.evaluated(k, pass).energy());
  }
};

struct AddSpringsOfWallBond {
  EnergySystem system;
  WallBondView view;
  BondPass pass;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<5> sums, Index k) const {
    const WallBond& own = view.bonds[k];
    if (own.is_intact() && system.has(own.particle))
      sums.add_to(Spring::bonds, view.evaluated(own, system.particles, pass).energy());
  }
};

struct AddMotion {
  EnergySystem system;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<SystemMotion::sum_count> sums,
                                         const ParticleView& /*p*/, Index i) const {
    if (system.has(i)) SystemMotion::include(sums, system, i);
  }
};

}  // namespace

HeldEnergy HeldEnergy::of(const Engine& simulation, Groups group) {
  const Particles& particles = simulation.particles();
  const Executor& exec = particles.executor();
  const Cell& cell = simulation.setup().cell;
  const EnergySystem system{particles.view(exec), cell, group, simulation.mobility().prescribed};
  Springs springs;
  if (const ContactModel* model = simulation.pair_model()) {
    springs = reduce_contacts<Springs>(
        exec, "energy of pairs", simulation.contact_history(),
        AddSpringsOfPair{system, cell.periods(), model->on(exec), model->is_elastic()});
  }
  const double dt = simulation.clock().dt;
  if (const Bonds& bonds = simulation.bonds(); bonds.listed_count() > 0) {
    springs.merge(reduce<Springs>(
        exec, "energy of bonds", bonds.listed_count(),
        AddSpringsOfBond{
            system, bonds.view(exec, particles, cell.periods()), {bonds.laws().features(), dt}}));
  }
  for (const Wall* wall : simulation.walls()) {
    if (!wall->acts()) continue;
    if (const WallBonds& bonds = wall->bonds(); !bonds.is_empty()) {
      const WallBondView view = bonds.view(exec);
      springs.merge(
          reduce<Springs>(exec, "energy of bonds at a wall", view.count,
                          AddSpringsOfWallBond{system, view, {bonds.laws().features(), dt}}));
    }
    springs.merge(reduce_contacts<Springs>(exec, "energy at a wall", *wall,
                                           AddSpringsAtWall{system, {*wall, exec}}));
  }
  const auto [elastic, inelastic, tangential, rolling, of_bonds] = ranks::merged(springs).values();
  const SystemMotion motion = SystemMotion::of(
      reduce_particles<ExactSums<SystemMotion::sum_count>>(particles, {}, AddMotion{system})
          .values());
  return {motion.kinetic_energy, motion.drift, elastic, inelastic, tangential, rolling, of_bonds};
}

}  // namespace scree
