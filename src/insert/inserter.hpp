#pragma once

#include "insert/insertion_settings.hpp"
#include "insert/placement.hpp"

namespace scree {

/// The schedule, the placing and the totals that all styles of insertion share.
class Inserter : public Editor {
 public:
  explicit Inserter(InsertionSettings settings)
      : settings_(std::move(settings)), next_step_(settings_.first_step) {
    settings_.every.refresh();
  }

  Edit begin_run(const Scene& scene) override;
  Edit edit(const Scene& scene) override;
  [[nodiscard]] bool is_due(Step step) const final {
    return step >= next_step_ && Inserter::will_add();
  }
  void shift_steps(Step change) override { next_step_ += change; }
  [[nodiscard]] bool will_add() const override {
    return interval() > 0 || events_ == 0 || repeats_;
  }
  [[nodiscard]] bool adds_clumps() const final;
  [[nodiscard]] std::vector<NewParticle> planned() const final;
  double rehearse(const Scene& scene, Step last_step) final;

  /// The number and the mass inserted so far.
  [[nodiscard]] std::vector<double> outputs() const final {
    return {static_cast<double>(inserted_), inserted_mass_};
  }
  [[nodiscard]] std::vector<std::string> output_names() const final { return {"count", "mass"}; }

  void save(State& state) const override;
  void load(const State& state) override;

 protected:
  struct Demand {
    /// On average; a fraction is rounded at random.
    double particles;
    /// A factor on the number of tries.
    double effort = 1;
  };

  [[nodiscard]] const InsertionSettings& settings() const { return settings_; }
  [[nodiscard]] Demand demand_at(const InsertionRate& rate, double dt) const;
  [[nodiscard]] bool has_reached(const InsertionRate& rate) const {
    return static_cast<double>(inserted_) >= rate.total_particles;
  }
  /// What a region lacks of a target.
  [[nodiscard]] Demand shortfall(const Scene& scene, const Region& region,
                                 const PackTarget& target) const;
  /// Has a single event take place once more.
  void repeat() { repeats_ = true; }
  /// Scales the steps that are left until the next event.
  void stretch_wait(Step now, double factor);
  /// The velocity that a particle starts its free flight with.
  [[nodiscard]] Vec3 launch_velocity(ParticleId id) const;

  [[nodiscard]] virtual Step interval() const { return settings_.every.steps(); }
  [[nodiscard]] virtual Demand demand(const Scene& scene) = 0;
  /// What all events together are expected to add, if each would ask for so many.
  [[nodiscard]] virtual double most_in_all(double each) const { return each; }
  /// Where centres can be.
  [[nodiscard]] virtual Bounds bounds() const = 0;
  /// A random place within `bounds`, or nothing if this try has failed.
  [[nodiscard]] virtual std::optional<Vec3> propose(Random& random, double radius,
                                                    const Bounds& bounds) const = 0;
  /// Sets a new particle going.
  virtual void launch(const Scene& scene, Index i);

  /// What centres are drawn from, if that is a region.
  [[nodiscard]] virtual const Region* region() const { return nullptr; }

 private:
  /// This rank's stretch of the places for each kind.
  using Berths = std::vector<std::vector<Berth>>;

  std::int64_t insert(const Scene& scene, std::int64_t count, double effort);
  [[nodiscard]] double radius_of(const ParticleKind& kind, std::int64_t candidate) const;
  [[nodiscard]] Berths place_one_by_one(const Scene& scene, const std::vector<std::int64_t>& counts,
                                        double tries) const;
  [[nodiscard]] Berths pack_densely(const Scene& scene,
                                    const std::vector<std::int64_t>& counts) const;
  /// Returns how many all ranks have added.
  std::int64_t add(const Scene& scene, const ParticleKind& kind, const std::vector<Berth>& berths);
  Index add_sphere(const Scene& scene, const ParticleKind& kind, const Berth& berth,
                   ParticleId first_id, std::size_t number);

  InsertionSettings settings_;
  Step next_step_;
  std::int64_t events_ = 0;
  bool repeats_ = false;
  std::int64_t inserted_ = 0;
  double inserted_mass_ = 0;
  double rehearsed_ = 0;
};

}  // namespace scree
