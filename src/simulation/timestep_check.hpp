#pragma once

#include <array>

#include "core/log.hpp"
#include "core/part.hpp"
#include "particles/groups.hpp"
#include "simulation/observer.hpp"

namespace scree {

/// Holds the time step against the Rayleigh and Hertz times.
class TimestepCheck final : public Part, public Observer {
 public:
  struct Settings {
    Groups group;
    Step every;
    double rayleigh_fraction;
    double hertz_fraction;
    bool warns;
    bool fails;
    /// Particles are taken to be at least this fast.
    double least_speed;
  };

  TimestepCheck(const Settings& settings, Log& log) : settings_(settings), log_(log) {}

  [[nodiscard]] bool due(Step step) const override { return step % settings_.every == 0; }
  void observe(const Simulation& simulation) override;

  /// The step as a fraction of the two times, and the distance closed in a step in skins.
  [[nodiscard]] std::vector<double> outputs() const override {
    return {fractions_.begin(), fractions_.end()};
  }
  void save(State& state) const override;
  void load(const State& state) override;

 private:
  Settings settings_;
  Log& log_;
  std::array<double, 3> fractions_{};
};

}  // namespace scree
