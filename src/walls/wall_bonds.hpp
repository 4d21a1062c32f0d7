#pragma once

#include <optional>
#include <vector>

#include "domain/periods.hpp"
#include "interactions/bonds/bond_laws.hpp"
#include "interactions/bonds/bond_record.hpp"
#include "interactions/bonds/bond_rule.hpp"
#include "particles/chunk.hpp"
#include "walls/surface.hpp"

namespace scree {

class Log;

class Migration;
struct WallContacts;

/// A bond from a particle to a point of a wall, as the last evaluation left it.
struct WallBond {
  Bond bond;
  /// That point, in the wall's frame. On a cylinder, it is where it would be at the stated radius.
  Vec3 anchor{};
  Index particle = 0;
  Index piece = 0;
  BondSprings<double> springs;
  /// From the point to the centre, in the laboratory's frame.
  Vec3 branch{};
  /// On the particle.
  Vec3 force{}, torque{};
  Fracture fracture{};
  Index law = 0;
  BondFate fate;

  [[nodiscard]] constexpr bool is_intact() const { return !fate.has_ended; }
};

/// The bonds at a wall as a kernel sees them.
struct WallBondView {
  WallBond* bonds;
  Index count;
  const BondLawRow* laws;
  const WallState* wall;
  std::optional<Cylinder> cylinder;

  /// In the laboratory's frame.
  [[nodiscard]] SCREE_PORTABLE Vec3 point_of(const WallBond& bond) const {
    const Vec3 grown = cylinder ? wall->growth.length * cylinder->outwards_at(bond.anchor) : Vec3{};
    return wall->body.pose.to_lab(bond.anchor + grown);
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 velocity_of(const WallBond& bond) const {
    const Vec3 growing = cylinder ? wall->growth.rate * cylinder->outwards_at(bond.anchor) : Vec3{};
    return wall->frame.velocity_at(point_of(bond)) + wall->frame.direction_in_lab(growing);
  }
  [[nodiscard]] SCREE_PORTABLE BondEnds<double> ends(const WallBond& bond, const ParticleView& p,
                                                     const Vec3& branch) const {
    const Index i = bond.particle;
    return {branch,
            p.motion[i].velocity - velocity_of(bond),
            p.spin[i].omega,
            wall->body.spin,
            p.sphere[i].radius,
            0,
            abs(p.motion[i].signed_inverse_mass),
            0};
  }
  /// Where it was last evaluated, with no time passing.
  [[nodiscard]] SCREE_PORTABLE EvaluatedBond evaluated(const WallBond& bond, const ParticleView& p,
                                                       const BondPass& pass) const {
    return {bond.bond.state, bond.springs, ends(bond, p, bond.branch), laws[bond.law], pass};
  }
};

/// The bonds of `cohesion bond` at one wall. A particle has one at most, to the point of the wall
/// that was nearest when it was made.
class WallBonds {
 public:
  explicit WallBonds(const Surface& surface) : surface_(surface) {}

  /// Before each run. A model without bonds ends those that there are.
  void prepare(const ModelSettings& model, const Materials& materials, int wall_type,
               const Particles& particles);
  /// Nothing if the model has no bonds.
  [[nodiscard]] const std::optional<BondRule>& rule() const { return rule_; }
  [[nodiscard]] const BondLaws& laws() const { return laws_; }
  /// Bonds those of the `candidates` that are near enough, and returns how many. A rebuild must
  /// follow.
  Index create(const Particles& particles, const std::vector<Index>& candidates, double elapsed);
  /// A particle's intact bond, or null. On the host, while the lists are valid.
  [[nodiscard]] const WallBond* of(Index i) const {
    const Index k = is_empty() ? -1 : of_particle_[i];
    return k >= 0 && bonds_[k].is_intact() ? &bonds_[k] : nullptr;
  }

  // A rebuild, in this order.

  void carry();
  void pack(Migration& migration) const;
  void unpack(Migration& migration);
  void attach(const Particles& particles, const Mirrored<Index>* new_index);

  // A step, in this order.

  void evaluate(const Particles& particles, const Periods& periods, BondPass pass);
  /// Takes the loads from the contacts of the particles whose bonds replace them.
  void silence(const Executor& task, const WallContacts& contacts) const;
  [[nodiscard]] bool replace_contacts() const { return replace_contacts_; }
  /// On this rank, as of the last rebuild.
  [[nodiscard]] bool is_empty() const { return bonds_.size() == 0; }
  void add_loads(const Chunk& chunk) const;

  /// Only to be read.
  [[nodiscard]] WallBondView view(const Executor& exec) const;
  /// On the host. Some may have ended.
  [[nodiscard]] std::span<const WallBond> all() const { return bonds_.span(); }
  /// Of this rank.
  [[nodiscard]] std::int64_t count(const Particles& particles) const;
  /// Appends this rank's. `number` is the wall's.
  void report(const Particles& particles, int number, double dt,
              std::vector<BondReport>& reports) const;
  /// This rank's, with the breaks since the last rebuild.
  [[nodiscard]] BondRecord record(bool with_breaks) const;
  void keep_breaks_after(Step step) { record_.keep_only_after(step); }
  void shift_steps(Step change);

  /// The host changes all intact bonds, and removes those for which this returns false. A rebuild
  /// must follow.
  void edit(const std::function<bool(WallBond&)>& edit);
  /// Removes all, although the script has not asked for that.
  void drop_all();
  /// The same for those that a primitive has left behind, by having another place after a restart.
  void drop_those_off_surface();
  /// All ranks must call this.
  void warn_of_dropped(Log& log);
  void remove_within(const Particles& particles, Groups group);
  void save(State& state) const;
  void load(const State& state);

 private:
  void find_particles(const Particles& particles);
  [[nodiscard]] bool is_on_surface(const WallBond& bond) const;
  void note_breaks(BondRecord& record) const;
  [[nodiscard]] BondLaws::Joint joint_of(const WallBond& bond, const ParticleView& p) const;
  [[nodiscard]] std::optional<WallBond> new_bond(const ParticleView& p, Index i,
                                                 double elapsed) const;

  const Surface& surface_;
  int wall_type_ = 0;
  int type_count_ = 0;
  BondLaws laws_;
  std::optional<BondRule> rule_;
  bool replace_contacts_ = false;
  /// It has had a rule, or has been loaded. It is the same on all ranks.
  bool are_used_ = false;
  /// True from `load` until the bonds have found their particles.
  bool unresolved_ = false;
  /// Since the last warning.
  std::int64_t dropped_ = 0;
  BondRecord record_;
  Mirrored<WallBond> bonds_{"bonds at a wall"};
  /// The place of each particle's bond, or -1. Only while there are any.
  Mirrored<Index> of_particle_{"bond of each particle at a wall"};
};

}  // namespace scree
