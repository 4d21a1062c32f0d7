#pragma once

#include <deque>
#include <utility>

#include "base/clock.hpp"
#include "base/state.hpp"

namespace scree {

/// The mass and the number of particles that were counted in the last so many steps.
class RateWindow {
 public:
  /// Begins a step, and forgets all but the last `length` steps.
  void add_step(double dt, Step length);
  /// Counts in the present step.
  void add(double mass, double count);

  [[nodiscard]] bool empty() const { return stretches_.empty(); }
  /// Mass and number in unit time.
  [[nodiscard]] std::pair<double, double> rates() const;

  void save(State& state) const;
  void load(const State& state);

 private:
  /// Steps of one size, of which only the last has counted anything.
  struct Stretch {
    double steps;
    double dt;
    double mass = 0;
    double count = 0;

    template <class Self, class Visit>
    static void saved_columns(Self& self, Visit visit) {
      visit(self.steps, self.dt, self.mass, self.count);
    }
  };

  std::deque<Stretch> stretches_;
  double steps_ = 0;
};

}  // namespace scree
