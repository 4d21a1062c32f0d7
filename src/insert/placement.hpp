#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "geometry/box.hpp"

namespace scree {

struct Ball {
  Vec3 centre;
  double radius;
};

/// Random sequential addition, in rounds. In each round every candidate that is left tries one
/// place, and keeps it if it is clear of all that is there and of that round's earlier candidates.
/// The outcome thus depends on the candidates' numbers, and not on who tests them.
class Placement {
 public:
  /// The place for a candidate in a round, or nothing if that try has failed.
  using Propose = std::function<std::optional<Vec3>(std::int64_t candidate, std::int64_t round)>;

  /// Centres will be proposed within `bounds`. `tries` is shared by all calls of `place`.
  Placement(std::vector<Ball> obstacles, const Bounds& bounds, bool avoid_overlap, double tries)
      : balls_(std::move(obstacles)),
        bounds_(bounds),
        avoid_overlap_(avoid_overlap),
        tries_(tries) {}

  /// The centres of those of `count` equal spheres that found a place, in the candidates' order.
  std::vector<Vec3> place(std::int64_t count, double radius, const Propose& propose);

 private:
  std::vector<Ball> balls_;
  Bounds bounds_;
  bool avoid_overlap_;
  double tries_;
};

}  // namespace scree
