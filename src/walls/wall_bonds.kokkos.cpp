#include "walls/wall_bonds.hpp"

#include "particles/chunk.kokkos.hpp"
#include "particles/migration.kokkos.hpp"
#include "walls/wall.kokkos.hpp"

// What a step does with the bonds at a wall, in both loops.

namespace scree {
namespace {

struct StepWallBond {
  WallBondView view;
  ParticleView particles;
  Periods periods;
  BondPass pass;

  KOKKOS_INLINE_FUNCTION void operator()(Index k) const {
    WallBond& own = view.bonds[k];
    if (!own.is_intact()) return;
    const Sphere& sphere = particles.sphere[own.particle];
    own.branch = periods.nearest_image(sphere.centre - view.point_of(own));
    const EvaluatedBond bond = view.evaluated(own, particles, pass);
    if (pass.advances) {
      own.bond.state = bond.state;
      own.fate.has_ended = std::isnan(sphere.radius);
      if (own.is_intact()) own.fate.broken = bond.break_mode(view.laws[own.law], 0);
      if (own.fate.broken != BreakMode::none) {
        own.fate.has_ended = true;
        own.fracture = bond.fracture(sphere.centre, pass);
      }
    }
    own.force = own.is_intact() ? bond.response.loads.force : Vec3{};
    own.torque = own.is_intact() ? bond.response.loads.torque1 : Vec3{};
  }
};

struct SilenceContact {
  const WallBond* bonds;
  const Index* of_particle;

  KOKKOS_INLINE_FUNCTION void operator()(WallContact& contact, Index /*k*/) const {
    const Index k = of_particle[contact.particle];
    if (k < 0 || !bonds[k].is_intact()) return;
    contact.force = contact.torque = {};
    contact.history = {};
  }
};

struct AddWallBondLoad {
  const WallBond* bonds;
  const Index* of_particle;
  ForceTorque* loads;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (of_particle[i] < 0) return;
    loads[i].force.vector += bonds[of_particle[i]].force;
    loads[i].torque.vector += bonds[of_particle[i]].torque;
  }
};

}  // namespace

SCREE_DEVICE_ARRAYS_OF(WallBond);

WallBondView WallBonds::view(const Executor& exec) const {
  return {const_cast<WallBond*>(bonds_.read(exec)), bonds_.count(), laws_.rows(exec),
          surface_.state().read(exec), surface_.cylinder()};
}

void WallBonds::pack(Migration& migration) const {
  if (are_used_) migration.pack(bonds_);
}

void WallBonds::unpack(Migration& migration) {
  if (are_used_) migration.unpack(bonds_);
}

void WallBonds::evaluate(const Particles& particles, const Periods& periods, BondPass pass) {
  pass.features = laws_.features();
  particles.executor().submit([this, &particles, periods, pass](const Executor& task) {
    if (bonds_.size() == 0) return;
    bonds_.write(task);
    for_each(task, "bonds at a wall", bonds_.count(),
             StepWallBond{view(task), particles.view(task), periods, pass});
  });
}

void WallBonds::silence(const Executor& task, const WallContacts& contacts) const {
  for_each_contact(task, "silence bonded contacts", contacts,
                   SilenceContact{bonds_.read(task), of_particle_.read(task)});
}

void WallBonds::add_loads(const Chunk& chunk) const {
  for_each(chunk, "add loads of bonds at a wall",
           AddWallBondLoad{bonds_.read(chunk.exec), of_particle_.read(chunk.exec),
                           chunk.owner.load.write(chunk.exec)});
}

}  // namespace scree
