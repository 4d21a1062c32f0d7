#include "insert/placement.hpp"

#include <bit>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/loops.hpp"

namespace scree {
namespace {

/// Balls, entered in the hashed cells that they reach into. It is asked about spheres of one size.
class BallTable {
 public:
  BallTable(const Bounds& bounds, double radius, std::size_t expected)
      : bounds_(bounds.grown(radius)),
        radius_(radius),
        latest_(std::bit_ceil(4 * expected + 4), none) {}

  void add(const Ball& ball) {
    if (ball.radius > largest_in_cells * radius_) {
      giants_.push_back(ball);
      return;
    }
    std::ignore = any_cell(ball, [&](std::size_t cell) {
      entries_.push_back({ball, std::exchange(latest_[cell], entries_.size())});
      return false;
    });
  }

  [[nodiscard]] bool overlaps(const Vec3& centre) const {
    const auto hits = [&](const Ball& ball) {
      const double reach = ball.radius + radius_;
      return norm_squared(ball.centre - centre) < reach * reach;
    };
    return std::ranges::any_of(giants_, hits) || any_cell({centre, radius_}, [&](std::size_t cell) {
             for (std::size_t k = latest_[cell]; k != none; k = entries_[k].earlier) {
               if (hits(entries_[k].ball)) return true;
             }
             return false;
           });
  }

 private:
  struct Entry {
    Ball ball;
    std::size_t earlier;
  };
  /// A ball with more than this many radii would fill too many cells.
  static constexpr double largest_in_cells = 40;
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  template <class Test>
  [[nodiscard]] bool any_cell(const Ball& ball, const Test& test) const {
    const Bounds box = Bounds{ball.centre, ball.centre}.grown(ball.radius).clipped(bounds_);
    if (box.empty()) return false;
    const auto cell = [&](const Vec3& corner, int k) {
      return static_cast<std::uint64_t>((corner[k] - bounds_.low[k]) / (5 * radius_));
    };
    for (auto z = cell(box.low, 2), last_z = cell(box.high, 2); z <= last_z; ++z) {
      for (auto y = cell(box.low, 1), last_y = cell(box.high, 1); y <= last_y; ++y) {
        for (auto x = cell(box.low, 0), last_x = cell(box.high, 0); x <= last_x; ++x) {
          if (test((x + y * 19'349'663 + z * 83'492'791) & (latest_.size() - 1))) return true;
        }
      }
    }
    return false;
  }

  Bounds bounds_;
  double radius_;
  std::vector<std::size_t> latest_;
  std::vector<Entry> entries_;
  std::vector<Ball> giants_;
};

}  // namespace

std::vector<Vec3> Placement::place(std::int64_t count, double radius, const Propose& propose) {
  if (count == 0) return {};
  BallTable present(bounds_, radius, balls_.size() + count);
  for (const Ball& ball : balls_) present.add(ball);

  std::vector<std::optional<Vec3>> places(count);
  std::vector<std::int64_t> waiting(count);
  std::iota(waiting.begin(), waiting.end(), 0);
  for (std::int64_t round = 0; !waiting.empty() && tries_ > 0; ++round) {
    const auto trying =
        static_cast<Index>(std::min(std::ceil(tries_), static_cast<double>(waiting.size())));
    tries_ -= trying;
    for_each_index("try places", trying, [&](Index k) {
      std::optional<Vec3>& place = places[waiting[k]];
      place = propose(waiting[k], round);
      if (place && avoid_overlap_ && present.overlaps(*place)) place.reset();
    });
    const auto is_placed = [&](std::int64_t candidate) { return places[candidate].has_value(); };
    BallTable rivals(bounds_, radius, std::ranges::count_if(waiting, is_placed));
    for (const std::int64_t candidate : waiting) {
      std::optional<Vec3>& place = places[candidate];
      if (!place || !avoid_overlap_) continue;
      const Ball ball{*place, radius};
      if (rivals.overlaps(ball.centre)) {
        place.reset();
      } else {
        present.add(ball);
        balls_.push_back(ball);
      }
      rivals.add(ball);
    }
    std::erase_if(waiting, is_placed);
  }

  std::vector<Vec3> centres;
  for (const std::optional<Vec3>& place : places) {
    if (place) centres.push_back(*place);
  }
  return centres;
}

}  // namespace scree
