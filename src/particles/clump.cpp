#include "particles/clump.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace scree {
namespace {

/// Evenly spread points of the unit ball. They come in sets with the symmetry of a cube, so a
/// symmetric cluster gets a symmetric answer.
class BallSamples {
 public:
  BallSamples() {
    constexpr int cells = 24;
    for (int k = 0; k < 8 * cells * cells * cells; ++k) {
      const auto place = [](int n) { return (n % (2 * cells) + 0.5) / cells - 1; };
      const Vec3 p{place(k), place(k / (2 * cells)), place(k / (4 * cells * cells))};
      if (norm_squared(p) > 1) continue;
      points_.push_back(p);
      spread_ += norm_squared(p);
    }
  }

  /// Calls `visit(point, volume)` for each, scaled to a ball.
  template <class Visit>
  void for_each(const Ball& ball, const Visit& visit) const {
    // With this scale, a ball that overlaps no other gets its exact volume and inertia.
    const auto count = static_cast<double>(points_.size());
    const double scale = ball.radius * std::sqrt(0.6 * count / spread_);
    for (const Vec3& p : points_) {
      visit(ball.centre + scale * p, sphere_volume(ball.radius) / count);
    }
  }

 private:
  std::vector<Vec3> points_;
  double spread_ = 0;
};

}  // namespace

Cluster Cluster::of(std::vector<Ball> balls) {
  Cluster cluster;
  const Vec3 origin = balls.at(0).centre;
  Vec3 moment{};
  const BallSamples samples;
  for (const Ball& ball : balls) {
    std::vector<Ball> others;
    for (const Ball& other : balls) {
      if (&other != &ball && norm(other.centre - ball.centre) < other.radius + ball.radius) {
        others.push_back(other);
      }
    }
    double& own = cluster.shares.emplace_back();
    samples.for_each(ball, [&](const Vec3& point, double volume) {
      const auto covers = [&](const Ball& other) {
        return norm_squared(point - other.centre) < other.radius * other.radius;
      };
      const double share = volume / static_cast<double>(1 + std::ranges::count_if(others, covers));
      own += share;
      moment += share * (point - origin);
      cluster.inertia.add_mass_at(point - origin, share);
    });
    cluster.volume += own;
  }
  const Vec3 centre = moment / cluster.volume;
  cluster.inertia.add_mass_at(centre, -cluster.volume);
  for (double& share : cluster.shares) share /= cluster.volume;
  for (Ball& ball : balls) ball.centre -= origin + centre;
  cluster.balls = std::move(balls);
  return cluster;
}

double Cluster::reach() const {
  double furthest = 0;
  for (const Ball& ball : balls) furthest = std::max(furthest, norm(ball.centre) + ball.radius);
  return furthest;
}

}  // namespace scree
