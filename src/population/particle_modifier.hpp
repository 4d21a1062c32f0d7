#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/clock.hpp"
#include "base/fix.hpp"
#include "base/log.hpp"
#include "base/range.hpp"
#include "domain/cell.hpp"
#include "math/formula.hpp"
#include "particles/chunk.hpp"
#include "particles/leap_limit.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Bonds;
class Wall;

/// What a modifier has done, on any rank. After a mere removal, the lists stay valid.
enum class Edit : std::uint8_t { none, removal, change };

/// Adds or changes particles within a step, after they have moved and before the forces.
class ParticleModifier : public Fix {
 public:
  struct EditContext {
    Particles& particles;
    Bonds& bonds;
    const Clock& clock;
    const Cell& cell;
    /// The box as it is now.
    std::function<Bounds()> bounds;
    Log& log;
    /// The run goes on from a checkpoint, so its start has been seen before.
    bool resumed = false;
    /// Those that act on particles, where they are now.
    std::span<Wall* const> walls;
    /// A particle with a higher ID was inserted in this step, and has not moved yet.
    ParticleId last_old_id = 0;
    /// All ranks call this often in an edit that `may_take_long`. It may write a checkpoint of the
    /// state before this step, and then throw to end the run.
    std::function<void()> allow_pause;
    /// A modifier that `is_a_kernel` may act before the guard has looked, so it must remove no
    /// particle that has blown up. A task asks for the limit when it runs.
    std::function<LeapLimit()> leap_limit;
  };

  virtual Edit begin_run(const EditContext& context) = 0;
  virtual Edit edit(const EditContext& context) = 0;
  /// After the last output of a run.
  virtual Edit end_run(Particles& /*particles*/) { return Edit::none; }
  /// If not, `edit` would do nothing at that step, and is not called.
  [[nodiscard]] virtual bool is_due(Step /*step*/) const { return true; }
  /// Whether the next `edit` could take seconds. All ranks ask at once, and get the same answer.
  [[nodiscard]] virtual bool may_take_long(const EditContext& /*context*/) const { return false; }
  /// Writes what `edit` has to report. This waits until all modifiers have acted, since a
  /// checkpoint that is written before then goes back to the start of the step.
  virtual void write_output(Log& /*log*/) {}
  /// IDs are to be made consecutive after each of its changes.
  [[nodiscard]] virtual bool compresses_ids() const { return false; }

  std::string inherit(const Restart& restart) override {
    load(restart.state);
    shift_steps(restart.shift);
    return {};
  }
  /// Resets its values for each particle, which an earlier fix with its ID has left.
  virtual void reset_fields() {}
  /// The fix is being removed. Returns whether that has changed any rank's particles.
  virtual bool withdraw(Particles& /*particles*/) { return false; }

  /// Its `edit` only launches kernels, which add no particle and change nothing that the lists
  /// depend on. The host need not wait for a device before it.
  [[nodiscard]] virtual bool is_a_kernel() const { return false; }
  /// For such a one: the guard against blow-ups must look at the particles before it does.
  [[nodiscard]] virtual bool changes_motion() const { return false; }
  /// Whether `edit` needs the walls where they are in this step.
  [[nodiscard]] virtual bool needs_walls() const { return true; }
  /// Takes in what its kernels have noted so far. All ranks call this before outputs are written.
  virtual void catch_up() {}

  /// The time step has been changed within a run, after a step of `earlier_dt`.
  virtual void follow_timestep(const EditContext& /*context*/, double /*earlier_dt*/) {}
  /// The step number has been changed by this much.
  virtual void shift_steps(Step /*change*/) {}
  /// The ID of a mesh that must not move while this fix is defined, or nothing.
  [[nodiscard]] virtual std::string resting_mesh() const { return {}; }
  [[nodiscard]] virtual bool will_add() const { return false; }
  /// It puts fragments in the place of particles.
  [[nodiscard]] virtual bool replaces() const { return false; }
  [[nodiscard]] virtual bool adds_clumps() const { return false; }
  /// Of the bonds that it may add.
  [[nodiscard]] virtual std::vector<std::int64_t> bond_types() const { return {}; }
  /// Of the particles that it may add.
  [[nodiscard]] virtual double smallest_radius() const {
    double least = infinity;
    for (const NewParticle& particle : planned()) least = std::min(least, particle.radius);
    return least;
  }
  /// The smallest sphere of each kind that it may add.
  [[nodiscard]] virtual std::vector<NewParticle> planned() const { return {}; }
  /// In place of a run up to that step: about how many spheres it would add.
  virtual double dry_run(const EditContext& /*context*/, Step /*last_step*/) { return 0; }
};

/// Overrules the forces and the integrator at the end of a step.
class Constraint {
 public:
  Constraint() = default;
  Constraint(const Constraint&) = delete;
  Constraint& operator=(const Constraint&) = delete;
  virtual ~Constraint() = default;

  /// What it does in this step.
  virtual ParticleOperation constraint(const Particles& particles, bool time_has_passed) = 0;
  /// In the host loop: if not, that would leave the chunk as it is.
  [[nodiscard]] virtual bool acts_on(Range /*chunk*/) const { return true; }
};

/// Sets the diameters of a group at its first run, and then at every multiple of `every` steps.
struct AdaptSettings {
  std::string id;
  Groups group;
  Step every;
  Expression diameter;
  /// That is a factor on the diameter that each particle had when the fix first met it.
  bool scales = false;
  /// Each run ends by giving the particles those diameters back.
  bool resets = false;
};
std::unique_ptr<ParticleModifier> make_adapt_diameter(AdaptSettings settings, Particles& particles);

/// At every multiple of `every` steps, clears a group's momentum along the axes that have a 1, and
/// perhaps the angular momentum of its centres.
std::unique_ptr<ParticleModifier> make_zero_momentum(Groups group, Step every, const Vec3& axes,
                                                     bool is_angular);
/// The same for the momentum, now.
void clear_momentum(Particles& particles, Groups group, const Vec3& axes);

}  // namespace scree
