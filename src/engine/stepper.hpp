#pragma once

#include <optional>
#include <vector>

#include "engine/blow_up.hpp"
#include "engine/contacts.hpp"
#include "engine/device_stepper.hpp"
#include "engine/drift.hpp"
#include "engine/neighbours.hpp"
#include "engine/run.hpp"
#include "engine/step_plan.hpp"

namespace scree {

/// Takes the steps of one run.
class Stepper {
 public:
  struct World {
    Particles& particles;
    Clock& clock;
    Setup& setup;
    const FixList& fixes;
    Neighbours& neighbours;
    /// How many particles have left the box.
    std::int64_t& lost;
    std::function<Bounds()> bounds;
    Log& log;
    Span span;
    /// Is filled in. While `lists_are_valid`, contacts can be looked at.
    std::unique_ptr<Contacts>& contacts;
    bool& lists_are_valid;
    TimeSpent& time_spent;
    /// Makes the IDs consecutive.
    std::function<void()> compress_ids;
  };

  explicit Stepper(World world);

  /// Builds the lists. Forces are evaluated only if those in the particles are out of date.
  void begin_run(bool forces_are_current, bool resumed);
  /// `observed` says that outputs may be read afterwards. Returns whether any rank `wants_pause`:
  /// the ranks talk once in each step anyway.
  bool step(bool observed, bool wants_pause, const std::function<void()>& allow_pause = {});
  /// Whether the next step could take seconds to insert particles. If so, the state can be saved
  /// now, and that step calls `allow_pause` often.
  [[nodiscard]] bool may_take_long() const;

  /// Has the device take what steps it can before the next that `is_observed`, and returns how
  /// many. A `step` must follow.
  Step step_on_device(const std::function<bool(Step)>& is_observed,
                      const std::function<bool()>& wants_pause);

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
    bool clears_loads = false;
  };

  /// What the ranks tell each other once their particles have moved.
  struct News {
    double furthest_squared = 0;
    std::int64_t lost = 0;
    bool wants_pause = false;
    /// A particle has blown up on its way out of the box.
    bool is_wild = false;
    /// In the step before.
    bool centres_have_passed = false;

    void merge(const News& other) {
      furthest_squared = std::max(furthest_squared, other.furthest_squared);
      lost += other.lost;
      wants_pause = wants_pause || other.wants_pause;
      is_wild = is_wild || other.is_wild;
      centres_have_passed = centres_have_passed || other.centres_have_passed;
    }
  };

  News move_particles(bool wants_pause);
  /// Returns how far any has come since the rebuild.
  double move_meshes(double dt);
  [[nodiscard]] ParticleModifier::EditContext editors_scene(bool resumed) const;
  Edit begin_editing(bool resumed);
  Edit edit_particles(const std::function<void()>& allow_pause);
  void follow_up(Edit edit);
  [[nodiscard]] bool any_editor_is_due(Step step) const;
  [[nodiscard]] bool inserts_at(Step step) const;

  void kick_and_drift(int partition, Range chunk, int kicks);
  /// Returns whether the particle is lost.
  bool wrap_or_remove(Index i);
  void count_losses(std::int64_t lost);
  /// Removes the other spheres of clumps that have lost one. Returns whether there were any.
  bool lose_broken_clumps();
  void rebuild();
  [[nodiscard]] Finish plan_finish(bool observed) const;
  void add_forces_and_kick(const Finish& finish);
  void begin_body_forces(bool observed);
  void conduct_heat();
  void tell_movers(void (Integrator::*action)(const Integrator::Scene&));
  void finish_chunk(const Finish& finish, int partition, Range chunk);
  void let_meshes_respond(const Evaluation& evaluation);
  double smallest_radius();

  World world_;
  Particles& particles_;
  Neighbours& neighbours_;
  Materials materials_;
  StepPlan plan_;
  BlowUpGuard guard_;

  std::optional<DeviceStepper> device_;
  std::vector<Drift> drifts_;
  /// How the last step ended.
  Finish last_finish_;
  std::optional<double> smallest_radius_;
};

}  // namespace scree
