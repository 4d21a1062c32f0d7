#include "interactions/bonds/bonds.hpp"

#include "interactions/model_settings.hpp"
#include "math/vector_row.hpp"
#include "neighbours/neighbour_list.hpp"
#include "particles/chunk.kokkos.hpp"
#include "particles/migration.kokkos.hpp"

// What a step does with the bonds between particles, in both loops.

namespace scree {
namespace {

struct StepBond {
  BondView bonds;
  BondPass pass;

  KOKKOS_INLINE_FUNCTION void operator()(Index k) const { bonds.step(k, pass); }
};

struct AddBondLoads {
  ForceTorque* sums;
  const BondLoadRecords* loads;
  /// As in `BondView`.
  const Index* starts;
  const Index* entries;

  /// The order of the sum depends on nothing but IDs, so it needs no rounding to be reproducible.
  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    using In = VectorIn<KernelVector>;
    KernelVector force = In::load(sums[i].force);
    KernelVector torque = In::load(sums[i].torque);
    for (Index n = starts[i], last = starts[i + 1]; n < last; ++n) {
      const auto entry = static_cast<std::uint32_t>(entries[n]);
      const BondLoadRecords& own = loads[entry / 2];
      const std::uint32_t end = entry % 2;
      force = force + static_cast<double>(1 - 2 * static_cast<int>(end)) * In::load(own.force);
      torque = torque + In::load(own.torque[end]);
    }
    In::store(sums[i].force, force);
    In::store(sums[i].torque, torque);
  }
};

struct ShowPair {
  const Bonds::HiddenPair* hidden;
  const BondFate* fates;
  Pair* pairs;

  KOKKOS_INLINE_FUNCTION void operator()(Index n) const {
    if (fates[hidden[n].bond].has_ended) pairs[hidden[n].slot] = hidden[n].pair;
  }
};

}  // namespace

SCREE_DEVICE_ARRAYS_OF(BondLawRow);
SCREE_DEVICE_ARRAYS_OF(BondLoadRecords);
SCREE_DEVICE_ARRAYS_OF(Fracture);

BondView Bonds::view(const Executor& exec, const Particles& particles,
                     const Periods& periods) const {
  const Field<double>* temperatures =
      laws_.needs_temperature() ? particles.find_extra_field(temperature_field_name) : nullptr;
  return {particles.view(exec),
          periods,
          slots_.count(),
          const_cast<BondSlot*>(slots_.read(exec)),
          const_cast<BondState<double>*>(states_.read(exec)),
          const_cast<BondSprings<double>*>(springs_.read(exec)),
          const_cast<BondLoadRecords*>(loads_.read(exec)),
          const_cast<BondFate*>(fates_.read(exec)),
          const_cast<Fracture*>(fractures_.read(exec)),
          laws_.rows(exec),
          separators_.size() > 0 ? separators_.read(exec) : nullptr,
          temperatures != nullptr ? temperatures->read(exec) : nullptr,
          starts_.read(exec),
          entries_.read(exec)};
}

void Bonds::pack(Migration& migration) {
  split([&](const Pair& ends) {
    return migration.leaves(ends.first) || migration.leaves(ends.second);
  });
  migration.pack(halves_);
}

void Bonds::unpack(Migration& migration) { migration.unpack(halves_); }

void Bonds::evaluate(const Particles& particles, NeighbourList& list, const Periods& periods,
                     BondPass pass) {
  pass.features = laws_.features();
  particles.executor().submit([this, &particles, &list, periods, pass](const Executor& task) {
    if (slots_.size() == 0) return;
    if (separators_.size() > 0) slots_.write(task);
    states_.write(task);
    springs_.write(task);
    loads_.write(task);
    fates_.write(task);
    fractures_.write(task);
    const BondView bonds = view(task, particles, periods);
    if (task.is_device()) {
      scree::for_each(task, "bonds", bonds.count, StepBond{bonds, pass});
    } else {
      const ThreadPartitions partitions(bonds.count, particles.partitions().count());
      for_each_partition("bonds", partitions.count(),
                         [&](int k) { step_bonds_in_packs(bonds, partitions[k], pass); });
    }
    for_each_partition("show pairs", static_cast<int>(hidden_.size()), [&](int k) {
      scree::for_each(task, "show pairs", hidden_[k].count(),
                      ShowPair{hidden_[k].read(task), bonds.fates, list.edit_pairs(k).write(task)});
    });
  });
}

ParticleOperation Bonds::operation() const {
  return {[this](const Chunk& chunk) {
    if (slots_.size() == 0) return;
    scree::for_each(chunk, "add loads of bonds",
                    AddBondLoads{chunk.owner.load.write(chunk.exec), loads_.read(chunk.exec),
                                 starts_.read(chunk.exec), entries_.read(chunk.exec)});
  }};
}

}  // namespace scree
