#include "insert/placement.hpp"

#include <bit>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/loops.hpp"
#include "parallel/ranks.hpp"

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

struct Proposal {
  Vec3 centre;
  /// The rank that made it, and the candidate's place among that rank's.
  int rank;
  Index candidate;
};

}  // namespace

/// Rules on the places for spheres of one size.
class Placement::Judge {
 public:
  Judge(Placement& owner, double radius, std::size_t expected)
      : owner_(owner),
        radius_(radius),
        present_(owner.settings_.bounds, radius, owner.balls_.size() + expected) {
    for (const Ball& ball : owner.balls_) present_.add(ball);
  }

  /// Those of this rank's proposals that stand.
  std::vector<Proposal> review(const std::vector<Proposal>& own) {
    ranks::Mail<Proposal> verdicts(ranks::count());
    std::vector<Ball> accepted;
    const std::vector<Proposal> proposals = clear_of_balls(with_rivals(own));
    BallTable rivals(owner_.settings_.bounds, radius_, proposals.size());
    for (const Proposal& proposal : proposals) {
      if (owner_.parts_.owner(proposal.centre) == ranks::own() &&
          !rivals.overlaps(proposal.centre)) {
        verdicts[proposal.rank].push_back(proposal);
        accepted.push_back({proposal.centre, radius_});
      }
      rivals.add({proposal.centre, radius_});
    }
    for (const Ball& ball : owner_.hand_out(accepted)) {
      present_.add(ball);
      owner_.balls_.push_back(ball);
    }
    return ranks::deliver(std::move(verdicts));
  }

 private:
  /// The proposals in this rank's part and those that may overlap them, in the candidates' order.
  [[nodiscard]] std::vector<Proposal> with_rivals(const std::vector<Proposal>& own) const {
    ranks::Mail<Proposal> mail(ranks::count());
    for (const Proposal& proposal : own) {
      owner_.parts_.for_each_near(proposal.centre, 2.01 * radius_,
                                  [&](int rank) { mail[rank].push_back(proposal); });
    }
    return ranks::deliver(std::move(mail));
  }

  [[nodiscard]] std::vector<Proposal> clear_of_balls(std::vector<Proposal> proposals) const {
    constexpr Index rejected = -1;
    for_each_index("test places", static_cast<Index>(proposals.size()), [&](Index k) {
      if (present_.overlaps(proposals[k].centre)) proposals[k].candidate = rejected;
    });
    std::erase_if(proposals,
                  [](const Proposal& proposal) { return proposal.candidate == rejected; });
    return proposals;
  }

  Placement& owner_;
  double radius_;
  BallTable present_;
};

Placement::Placement(const Settings& settings, const std::vector<Ball>& obstacles)
    : settings_(settings), parts_(settings.bounds), balls_(hand_out(obstacles)) {}

std::vector<Ball> Placement::hand_out(const std::vector<Ball>& balls) const {
  ranks::Mail<Ball> mail(ranks::count());
  for (const Ball& ball : balls) {
    // It can reject a rival that is a diameter outside the part.
    const double reach = ball.radius + 3.02 * settings_.largest_radius;
    parts_.for_each_near(ball.centre, reach, [&](int rank) { mail[rank].push_back(ball); });
  }
  return ranks::deliver(std::move(mail));
}

std::vector<Vec3> Placement::place(std::int64_t count, double radius, const Propose& propose) {
  if (count == 0) return {};
  const std::int64_t first = ranks::start_of_part(count, ranks::own());
  std::vector<std::optional<Vec3>> places(ranks::start_of_part(count, ranks::own() + 1) - first);
  std::vector<Index> waiting(places.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  Judge judge(*this, radius, places.size());
  for (std::int64_t round = 0; settings_.tries > 0; ++round) {
    const ranks::Tally queue = ranks::tally(std::ssize(waiting));
    if (queue.total == 0) break;
    const double trying = std::min(std::ceil(settings_.tries), static_cast<double>(queue.total));
    settings_.tries -= trying;
    std::vector<std::optional<Vec3>> tried(
        std::clamp<std::int64_t>(std::llround(trying) - queue.before, 0, std::ssize(waiting)));
    for_each_index("try places", static_cast<Index>(tried.size()),
                   [&](Index k) { tried[k] = propose(first + waiting[k], round); });
    std::vector<Proposal> proposals;
    for (std::size_t k = 0; k < tried.size(); ++k) {
      if (const std::optional<Vec3>& place = tried[k])
        proposals.push_back({*place, ranks::own(), waiting[k]});
    }
    if (settings_.avoid_overlap) proposals = judge.review(proposals);
    for (const Proposal& proposal : proposals) places[proposal.candidate] = proposal.centre;
    std::erase_if(waiting, [&](Index candidate) { return places[candidate].has_value(); });
  }
  std::vector<Vec3> centres;
  for (const std::optional<Vec3>& place : places) {
    if (place) centres.push_back(*place);
  }
  return centres;
}

}  // namespace scree
