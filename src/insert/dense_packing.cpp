#include "insert/dense_packing.hpp"

#include <algorithm>
#include <utility>

#include "core/loops.hpp"
#include "search/ball_table.hpp"

namespace scree {
namespace {

/// Balls push as if they were this much larger, so they part in a finite time.
constexpr double swelling = 1.004;
constexpr double momentum = 0.95;
constexpr double mobility = 0.3;
constexpr int rounds_between_reviews = 200;

/// Damped descent on the sum of the squared overlaps. Each ball adds up its own pushes in a fixed
/// order.
class Relaxation {
 public:
  Relaxation(std::vector<Ball>& balls, const PackingRoom& room)
      : balls_(balls), room_(room), states_(balls.size()) {
    for (const Ball& ball : balls) skin_ = std::min(skin_, 0.6 * ball.radius);
    list_neighbours();
  }

  /// Returns the root mean square of each ball's worst overlap in radii; zero if there is none.
  double relax() {
    const auto count = static_cast<Index>(balls_.size());
    for_each_index("push apart", count, [&](Index i) { push(i); });
    double squares = 0;
    for (const State& state : states_) squares += state.worst * state.worst;
    if (squares == 0) return 0;
    bool stale = false;
    for (Index i = 0; i < count; ++i) {
      balls_[i].centre += states_[i].move;
      stale = stale || 2 * norm(balls_[i].centre - states_[i].anchor) > skin_;
    }
    if (stale) list_neighbours();
    return std::sqrt(squares / count);
  }

  void list_neighbours() {
    double largest = 0;
    for (const Ball& ball : balls_) largest = std::max(largest, reach(ball).radius);
    BallTable table(room_.region.bounds().clipped(room_.box), std::max(largest, skin_),
                    balls_.size() + room_.obstacles.size());
    for (std::int64_t i = 0; i < std::ssize(balls_); ++i) {
      if (balls_[i].radius > 0) table.add(reach(balls_[i]), i);
    }
    for (std::int64_t k = 0; k < std::ssize(room_.obstacles); ++k) {
      table.add(reach(room_.obstacles[k]), ~k);
    }
    for_each_index("list neighbours", static_cast<Index>(balls_.size()), [&](Index i) {
      State& state = states_[i];
      state.anchor = balls_[i].centre;
      state.near_surface = room_.region.depth(state.anchor) < reach(balls_[i]).radius;
      state.neighbours.clear();
      table.for_each_overlap(reach(balls_[i]), [&](const BallTable::Entry& entry) {
        if (entry.tag != i) {
          state.neighbours.push_back(entry.tag >= 0 ? &balls_[entry.tag]
                                                    : &room_.obstacles[~entry.tag]);
        }
      });
    });
  }

 private:
  struct State {
    std::vector<const Ball*> neighbours;
    Vec3 anchor{};
    Vec3 move{};
    double worst = 0;
    bool near_surface = false;
  };

  [[nodiscard]] Ball reach(const Ball& ball) const {
    return {ball.centre, swelling * ball.radius + skin_ / 2};
  }

  void push(Index i) {
    const auto& [centre, radius] = balls_[i];
    State& state = states_[i];
    state.worst = 0;
    if (radius == 0) {
      state.move = {};
      return;
    }
    Vec3 sum{};
    double contacts = 0;
    const auto press = [&, own = radius](double overlap, double margin, const Vec3& direction) {
      if (overlap + margin <= 0) return;
      sum += (overlap + margin) * direction;
      contacts += 1;
      state.worst = std::max(state.worst, overlap / own);
    };
    for (const Ball* other : state.neighbours) {
      const Vec3 apart = centre - other->centre;
      const double touch = radius + other->radius;
      if (norm_squared(apart) < swelling * swelling * touch * touch) {
        press(touch - norm(apart), (swelling - 1) * touch, unit_or_zero(apart));
      }
    }
    const double margin = 2 * (swelling - 1) * radius;
    for (int k = 0; k < 3; ++k) {
      press(room_.box.low[k] + radius - centre[k], margin, unit_along(k));
      press(centre[k] + radius - room_.box.high[k], margin, -unit_along(k));
    }
    if (state.near_surface) {
      press((room_.all_in ? radius : 0) - room_.region.depth(centre), margin,
            inwards(centre, margin));
    }
    // A large ball among small ones is stiff, and must take smaller steps.
    state.move = momentum * state.move + (mobility * 6 / std::max(contacts, 6.0)) * sum;
    if (contacts == 0) state.move = 0.5 * state.move;
  }

  [[nodiscard]] Vec3 inwards(const Vec3& point, double step) const {
    Vec3 slope{};
    for (int k = 0; k < 3; ++k) {
      slope[k] = room_.region.depth(point + step * unit_along(k)) -
                 room_.region.depth(point - step * unit_along(k));
    }
    return unit_or_zero(slope);
  }

  std::vector<Ball>& balls_;
  const PackingRoom& room_;
  std::vector<State> states_;
  double skin_ = infinity;
};

}  // namespace

void spread_out(std::vector<Ball>& balls, const PackingRoom& room, Random random) {
  if (balls.empty()) return;
  Relaxation relaxation(balls, room);
  double at_last_review = infinity;
  for (std::int64_t round = 1;; ++round) {
    const double overlap = relaxation.relax();
    if (overlap == 0) return;
    if (round % rounds_between_reviews != 0 ||
        overlap < 0.8 * std::exchange(at_last_review, overlap)) {
      continue;
    }
    // The volume that overlaps shows how far beyond jamming they are.
    const double share = std::clamp(0.5 * overlap, 0.004, 0.3);
    for (Ball& ball : balls) {
      if (random.uniform() < share) ball.radius = 0;
    }
    relaxation.list_neighbours();
  }
}

}  // namespace scree
