#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/fix_list.hpp"
#include "base/log.hpp"
#include "base/range.hpp"
#include "base/state.hpp"
#include "engine/observer.hpp"
#include "engine/run.hpp"
#include "engine/setup.hpp"
#include "engine/timestep_schedule.hpp"
#include "interactions/friction_state.hpp"
#include "interactions/materials.hpp"
#include "particles/mobility.hpp"
#include "particles/new_particle.hpp"

namespace scree {

struct BondBreak;
struct BondReport;
class Bonds;
struct BondTotals;
class ContactHistory;
class ContactModel;
class Contacts;
class Neighbours;
class Particles;
class Stepper;
struct Rotation;
struct VirialSum;
class Wall;

/// Particles, the fixes that act on them, and time. It needs no script, only a `Runtime`.
/// All ranks make the same calls, and each has a share of the particles.
class Engine {
 public:
  explicit Engine(Log& log);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// Within a step, it first lets a device catch up. So do the others that read the state.
  [[nodiscard]] const Particles& particles() const;
  /// Without that wait, for a caller that may need none of their fields on the host.
  [[nodiscard]] const Particles& particles_for_tasks() const { return *particles_; }
  [[nodiscard]] const FixList& fixes() const { return fixes_; }
  [[nodiscard]] const RunProgress& progress() const { return progress_; }
  /// How many IDs have been given, those that insertion has used again included.
  [[nodiscard]] std::int64_t ids_given() const;
  /// By how much the script has changed the step number, since any restart file.
  [[nodiscard]] Step steps_shifted() const { return steps_shifted_since_load_; }
  /// How many particles have left the box. A clump goes as a whole, and counts as its spheres.
  [[nodiscard]] std::int64_t lost() const { return lost_; }
  /// The box as it is now, with any tilts taken away.
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] Materials materials() const {
    return materials_of(fixes_, setup_.type_count, setup_.materials);
  }
  /// The contacts between particles, with walls, or both, whose first particle this rank owns; with
  /// `either_end`, also those whose second it owns. A run must have come after any change to the
  /// particles.
  [[nodiscard]] std::vector<ContactReport> contacts(bool pairs, bool walls,
                                                    bool either_end = false) const;
  /// What the pairs add to the stress times volume of this rank's particles that have a 1 in
  /// `selected`. No particle of any rank is larger than that radius.
  [[nodiscard]] VirialSum pair_virial(const std::uint8_t* selected, double largest_radius) const;
  /// Such contacts and that stress include what the bonds carry. These are the bonds alone: those
  /// whose first particle this rank owns, in the order of their IDs.
  [[nodiscard]] std::vector<BondReport> bond_reports(bool pairs, bool walls) const;
  /// Of all ranks: between particles, or else at walls. These need no run before them.
  [[nodiscard]] std::int64_t bond_count(bool at_walls) const;
  [[nodiscard]] BondTotals bond_totals(bool at_walls) const;
  /// This rank's, in no order: at least those that an observer needs.
  [[nodiscard]] std::vector<BondBreak> bond_breaks() const;
  [[nodiscard]] const Bonds& bonds() const;
  /// An extra field, with the values of the ghosts that such contacts point to.
  [[nodiscard]] std::vector<double> field_with_ghosts(const std::string& name) const;
  /// Those of meshes and primitives.
  [[nodiscard]] std::vector<Wall*> walls() const;
  /// In a run, this is the same only as long as nothing changes. Between runs it is missing.
  [[nodiscard]] std::optional<std::int64_t> moment() const {
    return running_ ? std::optional(moment_) : std::nullopt;
  }
  [[nodiscard]] const WallResponses& wall_responses() const { return responses_; }
  [[nodiscard]] const ContactHistory& contact_history() const;
  /// As of the last run.
  [[nodiscard]] Mobility mobility() const;
  /// The same. Null if pairs have no forces.
  [[nodiscard]] const ContactModel* pair_model() const;
  /// Of each rank, as of the last rebuild.
  [[nodiscard]] std::vector<RankLoad> rank_loads() const;
  /// The same for their parts of the box, or of its hull if it is tilted.
  [[nodiscard]] std::vector<Bounds> rank_boxes() const;

  [[nodiscard]] const TimeSpent& time_spent() const { return time_spent_; }
  /// How often an observer may look without slowing the run down.
  static constexpr Step steps_between_looks = 1000;
  /// As of the last step.
  [[nodiscard]] Vec3 gravity() const;

  /// Whether the next run chooses its own time steps.
  [[nodiscard]] bool timestep_varies() const;

  /// Throws unless there is such a type.
  [[nodiscard]] int checked_type(std::int64_t type) const;

  Setup& edit_setup();
  /// Between runs, a flow that carries the particles pauses, so that all velocities are given
  /// against it. All ranks must call this.
  Particles& edit_particles();
  /// The same, but such a flow goes on, and stays a part of the velocities.
  Particles& edit_particles_in_flow();
  Bonds& edit_bonds();
  /// For the particles at these indices, which are being turned together.
  void turn_bonds(std::span<const Index> indices, const Rotation& turn);
  void set_bond_types(BondTypes types);
  void create_box(const Bounds& bounds, std::int64_t type_count);
  /// Makes the box one whose tilts files give.
  void tilt_box(const Tilt& tilt);
  /// Gives the box at least this many types.
  void add_types(std::int64_t type_count);
  /// Wraps the particle into a periodic box. Returns false, and adds nothing, if it is outside.
  bool add_particle(NewParticle particle);
  /// Keeps the IDs up to this one from being given to new particles.
  void use_ids_to(ParticleId last);
  /// Gives the particles the IDs from 1 on, in the order of their present ones.
  void compress_ids();
  /// Fills a box of so many periods along each edge with copies of the particles and contacts.
  void replicate(const std::array<std::int64_t, 3>& copies);
  /// Back to the state of a new simulation.
  void clear();
  /// For a caller that changes nothing but groups or extra fields, and knows whether forces depend
  /// on them.
  Particles& edit_labels();
  /// For one that changes only extra fields which each step reads anew, and which ghosts lack.
  Particles& edit_step_inputs();
  /// Makes the particles at these indices members of a group, or no longer members.
  void set_membership(Groups group, std::span<const Index> indices, bool member);
  /// Either takes the place of the other.
  void set_timestep(double dt);
  void set_timestep(const AutoTimestepSettings& settings);
  /// Without a time, that shifts with the step. If the time step varies it stays, or is zero at
  /// step 0.
  void reset_step(Step step, std::optional<double> time = {});

  /// If a restart holds state for this ID and style, the fix gets it, after `before_loading`.
  /// The `definition` is a text that changes with its settings.
  void add_fix(const std::string& id, const std::string& style, std::unique_ptr<Fix> fix,
               const std::function<void()>& before_loading = {},
               const std::string& definition = {});
  /// That of the fix with this ID, or else what a restart file has for it, if anything.
  [[nodiscard]] State earlier_state(const std::string& id) const;
  void remove_fix(const std::string& id);
  /// Call when something that may have held a field is gone, so that its successor starts afresh.
  void drop_unheld_fields();

  /// Forces are part of the state, and any change to the set-up or the fixes has them evaluated
  /// anew. A caller that can describe all that the forces depend on may do so before a run: if the
  /// description is the one under which they were computed, and no particle was edited, they stay.
  void describe_forces(std::string description);
  /// For a change that such a description does not show.
  void invalidate_forces() { forces_stale_ = true; }

  /// Fixes that are observers come before these.
  void run(Step steps, const std::vector<Observer*>& observers = {}, const Pause& pause = {},
           const Goal& goal = {}, std::optional<Span> span = {});
  /// The same, but if nothing has changed since the last run, it goes on with that run's plan,
  /// lists and compiled formulas. Whoever changes what a formula means must call `describe_forces`.
  void advance(Step steps, const std::vector<Observer*>& observers = {}, const Pause& pause = {},
               const Goal& goal = {}, std::optional<Span> span = {});
  /// For all later runs.
  void set_callback(StepCallback callback) { callback_ = std::move(callback); }
  /// Prepares and checks all as `run` would, and moves the clock on, but takes no step. Returns
  /// about how many particles would be added. It calls `when_prepared` before they count as added.
  double dry_run(RunLength length, const std::vector<Observer*>& observers,
                 const std::function<void()>& when_prepared);
  /// Only before the first run.
  void set_loop_shape(LoopShape shape) { loop_shape_ = shape; }
  void set_precision(Precision precision) { setup_.precision = precision; }
  /// Takes the steps that were left of a run when the state was saved.
  void finish_run(const std::vector<Observer*>& observers, const Pause& pause, const Goal& goal);

  [[nodiscard]] State save() const;
  /// Only in place of `create_box`.
  void load(const State& state);

  /// What a checkpoint needs beyond `save`, since no script restates it.
  void save_progress(State& state) const;
  /// Like `load`, but `redefine` adds all fixes before they get their states. It returns their IDs
  /// in the order in which they are to act.
  void resume(const State& state, const State& progress,
              const std::function<std::vector<std::string>()>& redefine);

 private:
  void inherit_state(const FixList::Entry& entry, const std::function<void()>& before_loading);
  void require_contacts() const;
  void keep_breaks_for(const std::vector<Named<Observer>>& observers);
  /// If that fix is a wall, which is about to go.
  void retire_bonds_of(const std::string& id);
  void shift_steps_of_breaks(Step change);
  void pause_flow();
  void renumber();
  /// Returns whether any rank wants a pause after it.
  bool take_step(Stepper& stepper, bool observed, const Pause& pause);
  void let_modifiers_end_run(const Stepper& stepper);
  void drop_unclaimed_state();
  std::unique_ptr<Stepper> make_stepper();
  void choose_loop();
  /// Where it varies: at the start of a run, and after a step.
  void choose_first_timestep(Stepper& stepper, bool has_changed);
  void choose_timestep(Stepper& stepper);
  /// In their place, for a check.
  void expect_timestep(Stepper& stepper);
  /// Whether the answer of a survey can be used. If not, and the run takes steps, this throws.
  [[nodiscard]] bool is_a_limit(double limit) const;
  [[nodiscard]] bool chooses_timestep_after(Step step, const Stepper& stepper) const;
  void plan_run(Step steps, std::optional<Span> span);
  [[nodiscard]] std::vector<Named<Observer>> with_own(
      const std::vector<Observer*>& observers) const;
  /// `edited` is within a run, after a callback.
  enum class Start : std::uint8_t { anew, resumed, continued, edited };
  void run_from(Start start, const std::vector<Observer*>& observers, const Pause& pause,
                const Goal& goal);
  void start_stepper(Stepper& stepper, Start start);
  /// To the callback and the pause, after a step. Returns whether the former has made a change.
  bool yield(const Stepper& stepper, bool calls_back, bool pauses, const Pause& pause);
  void let_observe(const std::vector<const Named<Observer>*>& due,
                   const std::vector<Named<Observer>>& all);
  /// Returns false if it has left steps, because the callback has changed the simulation.
  bool take_steps(Stepper& stepper, const std::vector<Named<Observer>>& observers,
                  const Pause& pause, const Goal& goal);

  Log& log_;
  LoopShape loop_shape_ = LoopShape::best;
  Setup setup_;
  Clock clock_;
  TimestepSchedule schedule_;
  bool has_chosen_loop_ = false;
  /// Null in the host loop.
  std::shared_ptr<Device> device_;
  std::unique_ptr<Particles> particles_;
  std::unique_ptr<Neighbours> neighbours_;
  FixList fixes_;
  RunProgress progress_;
  std::unique_ptr<Contacts> contacts_;
  /// That of the last run, if it ended well and nothing that it depends on is known to have
  /// changed.
  std::unique_ptr<Stepper> stepper_;
  /// Its plan has been reviewed for a run with steps.
  bool is_reviewed_ = false;
  StepCallback callback_;
  bool lists_are_valid_ = false;
  bool running_ = false;
  bool dry_run_done_ = false;
  TimeSpent time_spent_;
  WallResponses responses_;
  std::int64_t moment_ = 0;
  std::int64_t lost_ = 0;
  std::int64_t ids_freed_ = 0;
  /// During a step that may take long, the state before it. `save` then gives this.
  std::optional<State> before_step_;

  bool forces_stale_ = true;
  bool definitions_edited_ = true;
  std::string force_description_;
  /// By ID, from a restart.
  std::map<std::string, State> unclaimed_;
  Step steps_shifted_since_load_ = 0;
};

}  // namespace scree
