#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "analysis/gate.hpp"
#include "base/clock.hpp"
#include "particles/attributes.hpp"
#include "particles/field.hpp"
#include "particles/leap_limit.hpp"

namespace scree {

class Surface;
template <class Event>
class EventLog;

/// A particle as it was when its centre went through a gate.
struct Crossing {
  std::array<double, attribute_count> attributes;
  Groups groups;
  /// Of its body; negative on the way in.
  double share;
  Step step;
  /// Only in that step.
  Index particle;

  [[nodiscard]] double operator[](Attribute attribute) const {
    return attributes[static_cast<int>(attribute)];
  }
};

/// The kernels of a flow meter. They note crossings for the host, which need not wait for them.
class CrossingFinder {
 public:
  struct Rules {
    Groups group;
    bool counts_once;
    bool counts_returns;
    bool removes;
  };
  struct Pass {
    Particles& particles;
    const Gate& gate;
    /// Null if the gate stands in the laboratory's frame.
    const Surface* carrier;
    Clock clock;
    /// Particles with higher IDs have not moved yet.
    ParticleId last_old_id;
    std::function<LeapLimit()> leap_limit;
  };

  /// `counted` marks the particles that have gone out.
  CrossingFinder(const Rules& rules, Field<double>& counted);
  CrossingFinder(const CrossingFinder&) = delete;
  CrossingFinder& operator=(const CrossingFinder&) = delete;
  ~CrossingFinder();

  /// The velocities must still be those of the drift.
  void find(const Pass& pass);
  /// After that: marks those that have gone out, and perhaps removes them.
  void mark(Particles& particles);
  /// This rank's since the last time.
  std::vector<Crossing> take(const Executor& exec);

 private:
  Rules rules_;
  Field<double>& counted_;
  /// For each particle, in this step.
  Mirrored<std::uint8_t> ways_{"ways through a gate"};
  std::unique_ptr<EventLog<Crossing>> log_;
};

}  // namespace scree
