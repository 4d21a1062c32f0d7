#pragma once

#include <functional>
#include <vector>

#include "interactions/bonds/bond_laws.hpp"
#include "interactions/bonds/bond_record.hpp"
#include "interactions/bonds/bond_rule.hpp"
#include "interactions/bonds/bond_view.hpp"
#include "particles/chunk.hpp"

namespace scree {

class Migration;
class NeighbourList;

/// The bonds between particles. They are kept by the particles' IDs, apart from the neighbour list,
/// so neither their length nor their strength costs a search, and no contact loses its history.
/// Kernels evaluate them, and the host lists them anew at each rebuild.
class Bonds {
 public:
  /// If not, a run does nothing for bonds. It is the same on all ranks.
  [[nodiscard]] bool are_used() const { return are_used_; }
  void allow() { are_used_ = true; }

  /// Half of a new bond, for a particle of this rank. A rebuild must follow.
  void add(const HalfBond& half) { halves_.append({&half, 1}); }
  /// Whole bonds that any rank has, whose particles are on the ranks that their IDs pick. All ranks
  /// must call this.
  void add_by_ids(const std::vector<Bond>& bonds, const Particles& particles);
  /// Rules that are to act once, in this step.
  std::vector<BondRule> requests;
  ModelTurn model_turn;
  /// Of the walls that are gone. Its breaks have the numbers of those walls.
  BondRecord former_walls;

  /// Before the first rebuild of a run.
  void set_laws(BondLaws laws) { laws_ = std::move(laws); }
  [[nodiscard]] const BondLaws& laws() const { return laws_; }
  [[nodiscard]] bool has_separators() const { return has_separators_; }
  void allow_separators() { are_used_ = has_separators_ = true; }

  // A rebuild, in this order.

  /// Takes the bonds out of the lists, before the particles change.
  void carry(const Particles& particles);
  void pack(Migration& migration);
  void unpack(Migration& migration);
  /// If the particles have been reordered, `new_index` says where each went, or has -1. Returns,
  /// for each rank, the particles that it needs as ghosts.
  std::vector<std::vector<Index>> join_halves(const Particles& particles,
                                              const Mirrored<Index>* new_index);
  /// Once the ghosts have come. The next evaluation is to be `elapsed` after the last.
  void attach(const Particles& particles, const Cell& cell, double elapsed);
  /// Sets a flag for each ghost that has a bond.
  void mark_ghosts(Mirrored<Index>& needed) const;
  /// Blanks the pairs whose bonds replace their contacts, until those bonds end.
  void hide_contacts(const Particles& particles, NeighbourList& list, bool is_thin);

  // A step.

  /// The ghosts must be up to date.
  void evaluate(const Particles& particles, NeighbourList& list, const Periods& periods,
                BondPass pass);
  /// Adds the loads of its bonds to each particle.
  [[nodiscard]] ParticleOperation operation() const;

  /// A blanked pair of the neighbour list.
  struct HiddenPair {
    Pair pair;
    Index slot;
    Index bond;
  };

  /// Only to be read, and only while the lists are valid.
  [[nodiscard]] BondView view(const Executor& exec, const Particles& particles,
                              const Periods& periods) const;
  [[nodiscard]] Index listed_count() const { return slots_.count(); }
  [[nodiscard]] std::int64_t type_of(Index listed) const {
    return fates_[listed].broken == BreakMode::none ? labels_[listed].type : separator_bond;
  }
  /// Those with an end on this rank, separators too, evaluated anew.
  [[nodiscard]] std::vector<BondReport> report(const Particles& particles, const Periods& periods,
                                               double dt) const;

  // These need no valid lists.

  /// Calls `visit(bond, ends)` for each intact bond with an end on this rank. An end that is not
  /// known to be here is -1, and the bond then lasts only if that end has its half too.
  void for_each(const Particles& particles,
                const std::function<void(const Bond&, const Pair&)>& visit) const;
  /// The same for those that do last, each on the rank of its first particle. All ranks must call
  /// this, and the others below.
  void for_each_own(const Particles& particles,
                    const std::function<void(const Bond&)>& visit) const;
  /// Of all ranks, without separators.
  [[nodiscard]] std::int64_t count(const Particles& particles) const;
  [[nodiscard]] std::int64_t separator_count(const Particles& particles) const;
  /// This rank's, with the breaks since the last rebuild.
  [[nodiscard]] BondRecord record(bool with_breaks) const;
  void keep_breaks_after(Step step);
  /// The step number has been changed by this much.
  void shift_steps(Step change);

  /// Changes the bonds whose two particles are both `chosen`, and removes those for which `edit`
  /// returns false. A rebuild must follow.
  void edit_within(const Particles& particles, const std::function<bool(Index)>& chosen,
                   const std::function<bool(Bond&)>& edit);
  void renumber(const Particles& particles, const Renumbering& new_id);
  void save(State& state, const Particles& particles) const;
  void load(const State& state, const Particles& particles);

 private:
  /// What no step needs of a listed bond.
  struct Label {
    BondIds ids;
    std::int64_t type;
    double rest_length;
  };
  /// A bond between two lists. An end on another rank is -1 until the ghosts have come.
  struct Carried {
    Bond bond;
    Pair ends;
  };

  void note_breaks(BondRecord& record) const;
  /// Turns the carried bonds for which `splits` holds into halves.
  void split(const std::function<bool(const Pair&)>& splits);
  void find_ghosts(const Particles& particles);
  /// Gives a new bond its length, its axes and its type, and counts it.
  void begin(Carried& made, const ParticleView& p, const Vec3& branch, double elapsed);
  void list_entries(Index particle_count);
  [[nodiscard]] static BondLaws::Joint joint_of(const ParticleView& p, const Pair& ends,
                                                std::int64_t type, double rest_length);

  bool are_used_ = false;
  bool has_separators_ = false;
  BondLaws laws_;
  BondRecord record_;

  std::vector<Carried> carried_;
  Mirrored<HalfBond> halves_{"halves of bonds"};

  /// As it was at the last rebuild.
  Index first_ghost_ = 0;
  std::vector<Label> labels_;
  Mirrored<BondSlot> slots_{"bonds"};
  Mirrored<BondState<double>> states_{"states of bonds"};
  Mirrored<BondSprings<double>> springs_{"springs of bonds"};
  Mirrored<BondLoadRecords> loads_{"loads of bonds"};
  Mirrored<Separator> separators_{"separators that bonds may become"};
  Mirrored<BondFate> fates_{"fates of bonds"};
  Mirrored<Fracture> fractures_{"fractures of bonds"};
  Mirrored<Index> starts_{"first bond of each particle"};
  Mirrored<Index> entries_{"bonds of each particle"};
  /// For each partition of the neighbour list, or none.
  std::vector<Mirrored<HiddenPair>> hidden_;
};

/// Gives a new bond the length and the direction that it has now, as of `elapsed` ago.
void measure(Bond& bond, const Vec3& branch, const Vec3& omega1, const Vec3& omega2,
             double elapsed);

/// The report lacks what names the bond and its particles.
BondReport report_of(const EvaluatedBond& bond, const BondLawRow& law, const Vec3& first_centre,
                     const Vec3& branch);

}  // namespace scree
