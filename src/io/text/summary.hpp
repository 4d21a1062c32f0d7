#pragma once

#include <string>
#include <vector>

#include "analysis/overlap.hpp"
#include "base/clock.hpp"
#include "base/log.hpp"
#include "engine/observer.hpp"

namespace scree {

/// Keeps count over all runs of a script, for a report at its end.
class Summary final : public Observer {
 public:
  void begin_run(const Engine& simulation) override;
  [[nodiscard]] bool due(Step step) const override;
  void observe(const Engine& simulation) override;
  void end_run(const Engine& simulation) override;

  /// Writes nothing if there was no run. `seconds` are those of this process.
  void report(const Engine& simulation, double seconds, const std::vector<std::string>& files,
              Log& log) const;

  void save(State& state) const;
  void load(const State& state);

 private:
  struct Counts {
    std::int64_t runs = 0;
    Step steps = 0;
    std::int64_t inserted = 0;
    std::int64_t lost = 0;
    /// As the present run began.
    ParticleId last_id = 0;
    ParticleId deepest_particle = 0;
    Step deepest_step = 0;

    template <class Self, class Visit>
    static void saved_columns(Self& self, Visit visit) {
      visit(self.runs, self.steps, self.inserted, self.lost, self.last_id, self.deepest_particle,
            self.deepest_step);
    }
  };

  Counts counts_;
  /// As a share of the smaller radius.
  double deepest_overlap_ = 0;
};

}  // namespace scree
