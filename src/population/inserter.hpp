#pragma once

#include "population/insertion_settings.hpp"
#include "population/insertion_site.hpp"

namespace scree {

/// The schedule, the adding and the totals that all styles of insertion share.
class Inserter : public ParticleModifier, protected InsertionSite {
 public:
  explicit Inserter(InsertionSettings settings)
      : settings_(std::move(settings)), next_step_(settings_.first_step) {}

  Edit begin_run(const EditContext& context) override;
  Edit edit(const EditContext& context) override;
  [[nodiscard]] bool is_due(Step step) const final {
    return step >= next_step_ && Inserter::will_add();
  }
  [[nodiscard]] bool may_take_long(const EditContext& context) const final;
  void write_output(Log& log) final;
  [[nodiscard]] bool compresses_ids() const final { return settings_.compresses_ids; }
  void follow_timestep(const EditContext& context, double earlier_dt) override;
  void shift_steps(Step change) override { next_step_ += change; }
  [[nodiscard]] bool will_add() const override {
    return interval() > 0 || events_ == 0 || repeats_;
  }
  [[nodiscard]] bool adds_clumps() const final;
  [[nodiscard]] std::vector<std::int64_t> bond_types() const final;
  [[nodiscard]] std::vector<NewParticle> planned() const final;
  double dry_run(const EditContext& context, Step last_step) final;

  /// The number and the mass inserted so far.
  [[nodiscard]] std::vector<double> outputs() const final {
    return {static_cast<double>(inserted_), inserted_mass_};
  }
  [[nodiscard]] std::vector<std::string> output_names() const final { return {"count", "mass"}; }

  void save(State& state) const override;
  void load(const State& state) override;
  std::string inherit(const Restart& restart) override;

 protected:
  struct Demand {
    /// On average; a fraction is rounded at random.
    double particles;
    /// A factor on the number of tries.
    double effort = 1;
  };

  [[nodiscard]] const InsertionSettings& settings() const { return settings_; }
  [[nodiscard]] std::int64_t events() const { return events_; }
  [[nodiscard]] Demand demand_at(const InsertionRate& rate, double dt) const;
  [[nodiscard]] bool has_reached(const InsertionRate& rate) const { return left_of(rate) <= 0; }
  /// What a region lacks of a target.
  [[nodiscard]] Demand shortfall(const EditContext& context, const Region& region,
                                 const PackTarget& target) const;
  /// Has the next event take place when the first of a new insertion would, even if there was to be
  /// only one.
  void start_again() {
    repeats_ = true;
    next_step_ = settings_.first_step;
  }
  /// Scales the steps that are left until the next event.
  void stretch_wait(Step now, double factor);
  /// The velocity that a particle starts its free flight with.
  [[nodiscard]] Vec3 launch_velocity(const Particles& particles, Index i) const;

  [[nodiscard]] virtual Step interval() const { return settings_.every.steps(); }
  /// The time from one event to the next.
  [[nodiscard]] double period(double dt) const {
    return settings_.every.goes_by_time() ? settings_.every.period(dt)
                                          : static_cast<double>(interval()) * dt;
  }
  /// An event then inserts what is due in its period, so the next must come after that time,
  /// however the time step changes.
  [[nodiscard]] virtual bool has_a_rate() const { return false; }
  /// Comes before `demand`.
  virtual void begin_event(const EditContext& /*context*/) {}
  [[nodiscard]] virtual Demand demand(const EditContext& context) const = 0;
  /// What all events together are expected to add, if each would ask for so many.
  [[nodiscard]] virtual double most_in_all(double each) const { return each; }
  /// Sets a new sphere going. The `arm` leads to it from the centre of a bonded cluster, and is
  /// otherwise zero.
  virtual void launch(const EditContext& context, Index i, const Vec3& arm);

 private:
  [[nodiscard]] double left_of(const InsertionRate& rate) const;
  [[nodiscard]] std::vector<double> schedule() const {
    return {settings_.stated_start, settings_.stated_interval, static_cast<double>(interval())};
  }
  void wait_for(double time, const Clock& clock);
  void wait_until(double time, const Clock& clock);
  std::int64_t insert(const EditContext& context, std::int64_t count, double effort);
  /// Returns how many all ranks have added.
  std::int64_t add(const EditContext& context, const ParticleKind& kind,
                   const std::vector<Placement>& placements);
  Index add_sphere(const EditContext& context, const ParticleKind& kind, const Placement& placement,
                   ParticleId first_id, std::size_t number);

  InsertionSettings settings_;
  Step next_step_;
  /// While the time step varies: by how much that step comes after the event's time.
  double lateness_ = 0;
  std::int64_t events_ = 0;
  bool repeats_ = false;
  std::int64_t inserted_ = 0;
  double inserted_mass_ = 0;
  /// Add this to `inserted_` for the number of the present mixture that has the same mass.
  double count_correction_ = 0;
  double dry_run_done_ = 0;
  std::string unwritten_news_;
  std::string unwritten_warning_;
};

}  // namespace scree
