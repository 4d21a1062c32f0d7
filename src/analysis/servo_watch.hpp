#pragma once

#include <map>
#include <string>

#include "base/log.hpp"
#include "engine/observer.hpp"

namespace scree {

class Mesh;
struct State;

/// Looks at the servos now and then, and warns once of each that cannot settle.
class ServoWatch final : public Observer {
 public:
  explicit ServoWatch(Log& log) : log_(log) {}

  [[nodiscard]] bool due(Step step) const override;
  void observe(const Engine& simulation) override;

  void forget() { swings_.clear(); }
  void save(State& state) const;
  void load(const State& state);

 private:
  /// Of a load through its target.
  struct Swings {
    double target = 0;
    /// Where it was last far off: 1 above, -1 below.
    double side = 0;
    /// Older ones count for less.
    double count = 0;

    template <class Self, class Visit>
    static void saved_columns(Self& self, Visit visit) {
      visit(self.target, self.side, self.count);
    }
  };

  /// What is wrong, or nothing.
  std::string fault_of(const Engine& simulation, const std::string& id, Mesh& mesh);

  Log& log_;
  std::map<std::string, Swings> swings_;
};

}  // namespace scree
