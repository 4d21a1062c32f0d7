#include "insert/placement.hpp"

#include <algorithm>
#include <numeric>

#include "core/loops.hpp"
#include "parallel/ranks.hpp"
#include "search/ball_table.hpp"

namespace scree {
namespace {

struct Proposal {
  Berth berth;
  /// The rank that made it, and the candidate's place among that rank's.
  int rank;
  Index candidate;

  /// Lower for an earlier candidate.
  [[nodiscard]] std::int64_t seniority() const { return (std::int64_t{rank} << 32U) + candidate; }
};

}  // namespace

/// Rules on the places for candidates of one kind.
class Placement::Judge {
 public:
  Judge(Placement& owner, double radius, std::span<const Ball> cluster, std::size_t expected)
      : owner_(owner),
        radius_(radius),
        cluster_(cluster),
        present_(table_for(expected, owner.balls_.size())) {
    for (const Ball& ball : owner.balls_) present_.add(ball);
  }

  /// Those of this rank's proposals that stand.
  std::vector<Proposal> review(const std::vector<Proposal>& own) {
    std::vector<Proposal> proposals = with_rivals(own);
    drop(proposals, [&](const Proposal& /*proposal*/, const Ball& ball) {
      return present_.any_overlap(ball, [](const BallTable::Entry&) { return true; });
    });

    BallTable rivals = table_for(proposals.size(), 0);
    for (const Proposal& proposal : proposals) {
      for_each_ball(proposal, [&](const Ball& ball) { rivals.add(ball, proposal.seniority()); });
    }
    drop(proposals, [&](const Proposal& proposal, const Ball& ball) {
      return owner_.parts_.owner(proposal.berth.centre) != ranks::own() ||
             rivals.any_overlap(ball, [&](const BallTable::Entry& rival) {
               return rival.tag < proposal.seniority();
             });
    });

    ranks::Mail<Proposal> verdicts(ranks::count());
    std::vector<Ball> accepted;
    for (const Proposal& proposal : proposals) {
      verdicts[proposal.rank].push_back(proposal);
      for_each_ball(proposal, [&](const Ball& ball) { accepted.push_back(ball); });
    }
    for (const Ball& ball : owner_.hand_out(accepted)) {
      present_.add(ball);
      owner_.balls_.push_back(ball);
    }
    return ranks::deliver(std::move(verdicts));
  }

 private:
  [[nodiscard]] BallTable table_for(std::size_t candidates, std::size_t further_balls) const {
    return {owner_.settings_.bounds,
            cluster_.empty() ? radius_ : std::ranges::max(cluster_, {}, &Ball::radius).radius,
            candidates * std::max<std::size_t>(1, cluster_.size()) + further_balls};
  }

  template <class Visit>
  void for_each_ball(const Proposal& proposal, const Visit& visit) const {
    const Berth& berth = proposal.berth;
    if (cluster_.empty()) visit(Ball{berth.centre, berth.radius});
    for (const Ball& ball : cluster_) {
      visit(Ball{berth.centre + berth.orientation(ball.centre), ball.radius});
    }
  }

  /// The proposals in this rank's part and those that may overlap them, cell by cell.
  [[nodiscard]] std::vector<Proposal> with_rivals(const std::vector<Proposal>& own) const {
    ranks::Mail<Proposal> mail(ranks::count());
    for (const Proposal& proposal : own) {
      owner_.parts_.for_each_near(proposal.berth.centre, 2.01 * radius_,
                                  [&](int rank) { mail[rank].push_back(proposal); });
    }
    const std::vector<Proposal> received = ranks::deliver(std::move(mail));
    std::vector<std::uint64_t> cell_and_place(received.size());
    for (std::size_t k = 0; k < received.size(); ++k) {
      cell_and_place[k] = present_.cell_of(received[k].berth.centre) << 32U | k;
    }
    std::ranges::sort(cell_and_place);
    std::vector<Proposal> sorted(received.size());
    std::ranges::transform(cell_and_place, sorted.begin(),
                           [&](std::uint64_t key) { return received[key & 0xFFFFFFFFU]; });
    return sorted;
  }

  template <class Fails>
  void drop(std::vector<Proposal>& proposals, const Fails& fails) const {
    constexpr Index rejected = -1;
    for_each_index("test places", static_cast<Index>(proposals.size()), [&](Index k) {
      bool failed = false;
      for_each_ball(proposals[k],
                    [&](const Ball& ball) { failed = failed || fails(proposals[k], ball); });
      if (failed) proposals[k].candidate = rejected;
    });
    std::erase_if(proposals,
                  [](const Proposal& proposal) { return proposal.candidate == rejected; });
  }

  Placement& owner_;
  double radius_;
  std::span<const Ball> cluster_;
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

std::vector<Berth> Placement::place(std::int64_t count, double radius,
                                    std::span<const Ball> cluster, const Propose& propose) {
  if (count == 0) return {};
  const std::int64_t first = ranks::start_of_part(count, ranks::own());
  std::vector<std::optional<Berth>> places(ranks::start_of_part(count, ranks::own() + 1) - first);
  std::vector<Index> waiting(places.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  Judge judge(*this, radius, cluster, places.size());
  for (std::int64_t round = 0; settings_.tries > 0; ++round) {
    const ranks::Tally queue = ranks::tally(std::ssize(waiting));
    if (queue.total == 0) break;
    const double trying = std::min(std::ceil(settings_.tries), static_cast<double>(queue.total));
    settings_.tries -= trying;
    std::vector<std::optional<Berth>> tried(
        std::clamp<std::int64_t>(std::llround(trying) - queue.before, 0, std::ssize(waiting)));
    for_each_index("try places", static_cast<Index>(tried.size()),
                   [&](Index k) { tried[k] = propose(first + waiting[k], round); });
    std::vector<Proposal> proposals;
    for (std::size_t k = 0; k < tried.size(); ++k) {
      if (const std::optional<Berth>& place = tried[k]) {
        proposals.push_back({*place, ranks::own(), waiting[k]});
      }
    }
    if (settings_.avoid_overlap) proposals = judge.review(proposals);
    for (const Proposal& proposal : proposals) places[proposal.candidate] = proposal.berth;
    std::erase_if(waiting, [&](Index candidate) { return places[candidate].has_value(); });
  }
  std::vector<Berth> found;
  for (const std::optional<Berth>& place : places) {
    if (place) found.push_back(*place);
  }
  return found;
}

}  // namespace scree
