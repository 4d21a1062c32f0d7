#pragma once

#include <functional>
#include <optional>

#include "engine/blow_up.hpp"
#include "engine/bond_creation.hpp"
#include "engine/contacts.hpp"
#include "engine/neighbours.hpp"
#include "engine/run.hpp"
#include "engine/step_plan.hpp"
#include "engine/timestep_survey.hpp"

namespace scree {

/// Takes the steps of a run, in either loop. On a device its kernels lag behind it, so a task holds
/// by value what belongs to its step, such as the box.
class Stepper {
 public:
  /// The parts of an engine that steps change.
  struct State {
    Particles& particles;
    Clock& clock;
    Setup& setup;
    const FixList& fixes;
    Neighbours& neighbours;
    /// How many particles have left the box.
    std::int64_t& lost;
    std::function<Bounds()> bounds;
    Log& log;
    RunProgress& progress;
    /// Is filled in. While `lists_are_valid`, contacts can be looked at.
    std::unique_ptr<Contacts>& contacts;
    bool& lists_are_valid;
    TimeSpent& time_spent;
    WallResponses& responses;
    /// Makes the IDs consecutive.
    std::function<void()> compress_ids;
  };

  explicit Stepper(State state);

  /// Builds the lists. Forces are evaluated only if those in the particles are out of date, and it
  /// returns whether they were.
  bool begin_run(bool forces_are_current, bool resumed);
  /// In its place, for further steps when nothing has changed since the last.
  void continue_run() { tell_integrators(&Integrator::prepare); }
  /// `observed` says that outputs may be read afterwards. Returns whether any rank `wants_pause`:
  /// the ranks talk once in each step anyway.
  bool step(bool observed, bool wants_pause, const std::function<void()>& allow_pause = {});
  /// Whether the next step could take seconds to insert particles. If so, the state can be saved
  /// now, and that step calls `allow_pause` often.
  [[nodiscard]] bool may_take_long() const;

  [[nodiscard]] bool inserts_at(Step step) const;
  /// In the last step. If so, and the time step varies, that step was observed.
  [[nodiscard]] bool has_made_bonds() const { return now_.has_made_bonds; }

  /// After an observed step, or `begin_run`. `earlier` is the last answer, or zero.
  [[nodiscard]] double safe_timestep(const AutoTimestepSettings& settings, double earlier);
  /// The same for a check, which knows no contacts.
  [[nodiscard]] double expected_timestep(const AutoTimestepSettings& settings);
  /// Once the clock has a new time step.
  void follow_timestep(double earlier_dt);

  /// In place of a run, so that the contacts of a loaded state can be looked at.
  void list_contacts();
  /// In place of `begin_run` and the steps, for a check. The second gives about how many particles
  /// would be added.
  void prepare_dry_run();
  double dry_run(Step last_step);

  [[nodiscard]] const StepPlan& plan() const { return plan_; }

 private:
  /// How far a particle is taken once its forces are known.
  struct Finish {
    Evaluation evaluation;
    /// Somebody may read the outputs after this step.
    bool observed = true;
    /// If nobody looks, the next step's kick and drift follow at once, while the particle is in the
    /// cache.
    bool runs_ahead = false;
    /// Nor does a modifier act in that step, so the particle is made ready for its contacts.
    bool clears_loads = false;
  };

  // The phases of a step, in their order.
  void move_particles();
  void move_walls();
  void modify_particles(const std::function<void()>& allow_pause);
  void rebuild_or_update_halo();
  [[nodiscard]] Finish plan_finish(bool observed) const;
  void add_forces_and_kick(const Finish& finish);
  void finish_bodies(const Finish& finish);
  void let_readers_read(const Finish& finish);
  void let_walls_respond(const Finish& finish);
  /// Lets a device's kernels catch up, and makes sure that the state can be read and saved.
  void settle();
  void pace_device();

  /// The ranks share what they have found in this step. That may be that the lists have expired,
  /// which a single device finds out many steps later.
  enum class OnExpiry : std::uint8_t { rebuild, note };
  void review(OnExpiry on_expiry);
  StepReduction merged_findings();
  /// The next evaluation is `elapsed` after the last.
  void rebuild(const Cell& cell, double elapsed);
  void prepare_bonds();
  void check_bonds_have_laws(const BondLaws& laws) const;
  /// Returns whether any rank has made one.
  bool create_bonds(bool starts_run);
  void warn_of_missed_bonds() const;
  void warn_of_bond_timestep();
  /// Leaves the cell only the motion that this run's fixes give it. Returns whether that has
  /// changed any velocity.
  bool settle_cell_motion();
  /// See `ContactReader::friction_factor`.
  void follow_friction();
  void lose_broken_bodies();
  void kick_and_drift(const Chunk& chunk, int kicks);
  void check_motion_of(const Chunk& chunk, const Cell& cell);
  /// Once the chunk's particles have all been moved for the next step.
  void end_run_ahead(const Chunk& chunk, const Cell& cell, const Finish& finish);
  [[nodiscard]] Integrator::MoveContext move_context(const std::string& id) const {
    return {exec_.on_behalf_of(id), particles_, state_.clock, state_.setup.cell,
            state_.progress.span};
  }
  void add_finishing_operations(const Finish& finish, std::vector<ParticleOperation>& operations);
  void kick(const Chunk& chunk, const Finish& finish, const Cell& cell,
            std::span<const ParticleOperation> constraints);
  void tell_integrators(void (Integrator::*action)(const Integrator::MoveContext&));
  [[nodiscard]] WallSet::Pass wall_pass() {
    return {control_, particles_, neighbours_.reductions()};
  }

  [[nodiscard]] ParticleModifier::EditContext edit_context(bool resumed) const;
  [[nodiscard]] TimestepSurvey::Scene timestep_scene() const;
  Edit begin_editing(bool resumed);
  void follow_up(Edit edit);
  /// Whether one that is due at a step has a property.
  [[nodiscard]] bool any_due(Step step, bool (*has)(const ParticleModifier&)) const;
  /// With several devices the host moves the walls. If it can, it does so when it has waited
  /// anyway.
  [[nodiscard]] bool walls_move_late(Step step) const;

  State state_;
  Particles& particles_;
  Neighbours& neighbours_;
  Executor exec_;
  /// For the kernels of one thread. Ranks talk through the host, so with several it runs these.
  Executor control_;
  Materials materials_;
  StepPlan plan_;
  BlowUpGuard guard_;
  TimestepSurvey survey_;
  std::unique_ptr<BondCreation> bond_creation_;
  std::int64_t bonds_at_last_look_ = 0;
  /// How the last step ended.
  Finish last_finish_;
  double friction_factor_ = 1;
  std::int64_t edits_ = 0;
  Step steps_until_wait_ = 0;
  static constexpr Step steps_before_balancing = 300;
  Step steps_since_rebuild_ = 0;
  /// Only their memory outlasts a step.
  std::vector<ParticleOperation> operations_, constraints_;
  /// The lists have expired in a step that has not yet come to its rebuild.
  bool needs_rebuild_ = false;

  /// What is known of this step so far.
  struct {
    bool wants_pause = false;
    bool walls_have_moved = false;
    bool is_reviewed = false;
    bool has_made_bonds = false;
    bool has_new_particles = false;
  } now_;
};

}  // namespace scree
