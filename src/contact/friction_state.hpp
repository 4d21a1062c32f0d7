#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/record.hpp"
#include "core/text.hpp"

namespace scree {

/// What a contact keeps beside its tangential spring: the share of its static friction that the
/// spring uses while it sticks, or -1 while it slides.
struct FrictionState {
  static constexpr std::string_view memory = "shear";
  static constexpr double sliding = -1;

  double code = 0;

  [[nodiscard]] bool slides() const { return code < 0; }
  [[nodiscard]] double mobilised() const { return slides() ? 1 : code; }
};

/// Finds that state among a contact's records. Without a spring, a contact counts as sliding.
class FrictionReader {
 public:
  /// With blanks between them.
  explicit FrictionReader(std::string_view memory_names)
      : has_spring_(memory_names.starts_with(FrictionState::memory)) {}

  FrictionState operator()(const Record* memory) const {
    return {has_spring_ ? memory[0].scalar : FrictionState::sliding};
  }

 private:
  bool has_spring_;
};

/// A contact as an observer sees it.
struct ContactReport {
  std::int64_t first;
  /// An ID, or at a wall the number of the triangle.
  std::int64_t second;
  /// Zero for a pair. Walls count from 1, in the order in which they act.
  std::int64_t wall;
  /// The groups that both particles are in.
  std::uint64_t groups;
  /// The first centre; and the nearest image of the second, or the point of the wall.
  Vec3 from;
  Vec3 to;
  /// Towards the first particle, and the force on it.
  Vec3 normal;
  Vec3 force;
  double overlap;
  double smaller_radius;
  FrictionState friction;
};

}  // namespace scree
