#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.hpp"
#include "base/text.hpp"
#include "math/record.hpp"

namespace scree {

/// What a contact keeps beside its tangential spring: the share of its static friction that the
/// spring uses while it sticks, or -1 while it slides.
struct FrictionState {
  static constexpr std::string_view history = "shear";
  static constexpr double sliding = -1;
  /// Only a liquid bridge joins the two.
  static constexpr double apart = 2;

  double code = 0;

  [[nodiscard]] constexpr bool slides() const { return code < 0; }
  [[nodiscard]] constexpr double mobilised() const { return slides() ? 1 : code; }
};

/// Finds that state among a contact's records. Without a spring, a contact counts as sliding.
class FrictionReader {
 public:
  /// With blanks between them.
  explicit FrictionReader(std::string_view history_names) {
    for (int slot = 0; !history_names.empty(); ++slot) {
      const std::string_view name = history_names.substr(0, history_names.find(' '));
      if (name == FrictionState::history) slot_ = slot;
      history_names.remove_prefix(std::min(name.size() + 1, history_names.size()));
    }
  }

  constexpr FrictionState operator()(const Record* history) const {
    return {slot_ >= 0 ? history[slot_].scalar : FrictionState::sliding};
  }

 private:
  std::ptrdiff_t slot_ = -1;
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
  /// On the first particle, about its centre.
  Vec3 torque{};
  /// Where the particles are in this rank's arrays. A wall has -1.
  std::array<Index, 2> index{-1, -1};
  /// Which of the two this report answers for. Each end of a contact is in one report only.
  std::array<bool, 2> owned{true, false};
  /// Meshes count from 0, in the order in which they act. Anything else has -1.
  int mesh = -1;
  Vec3 wall_velocity{};
  /// Valid until the next step.
  const Record* history = nullptr;
  std::string_view history_names;
  /// Where the force acts, if that need not be on the line from `from` to `to`.
  std::optional<Vec3> point;
  /// The force and the torque include those of a bond. Without a contact beside that, the overlap
  /// is at most zero.
  bool is_bonded = false;
};

}  // namespace scree
