#include "engine/bond_creation.hpp"

#include "base/log.hpp"
#include "engine/neighbours.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

std::int64_t bond_to_wall(Wall& wall, const BondCreation::Scene& scene) {
  std::vector<Index> near;
  wall.for_each_near([&](Index i) { near.push_back(i); });
  std::int64_t made = 0;
  ranks::fail_together([&] { made = wall.bonds().create(scene.particles, near, scene.elapsed); });
  return ranks::sum(made);
}

void warn_of_healing(const BondCreation::Scene& scene) {
  if (!ranks::any(scene.neighbours.bonds().record(false).totals().all_broken() > 0)) return;
  scene.log.warn_once(
      "tsCreateBond again",
      fmt::format(
          "step {}, which is tsCreateBond, has come a second time, so broken bonds are made anew",
          scene.step));
}

}  // namespace

BondCreation::BondCreation(std::optional<BondRule> of_pair_model,
                           std::vector<Named<BondMaker>> makers, const std::vector<Wall*>& walls)
    : of_pair_model_(std::move(of_pair_model)), makers_(std::move(makers)) {
  for (const Named<BondMaker>& maker : makers_) all_.push_back({&maker.fix->rule, &maker});
  if (of_pair_model_) all_.push_back({&*of_pair_model_});
  for (Wall* wall : walls) {
    if (const std::optional<BondRule>& rule = wall->bonds().rule())
      all_.push_back({&*rule, nullptr, wall});
  }
}

bool BondCreation::choose_due(Step step, bool starts_run, Bonds& bonds) {
  due_.clear();
  requests_ = std::exchange(bonds.requests, {});
  is_second_turn_ = bonds.model_turn.step == step;
  const bool is_spent = is_second_turn_ && bonds.model_turn.is_spent;
  for (const BondRule& request : requests_) due_.push_back({&request});
  for (const Source& source : all_) {
    const bool is_waiting = source.maker != nullptr && source.maker->fix->is_waiting;
    const bool has_its_turn = source.rule->only_at == step && !(starts_run && is_spent);
    if (has_its_turn) bonds.model_turn = {step};
    if (has_its_turn || (starts_run ? is_waiting : source.rule->recurs_at(step)))
      due_.push_back(source);
  }
  return !due_.empty();
}

bool BondCreation::needs_wider_lists() const {
  return std::ranges::any_of(due_, [](const Source& source) {
    return source.rule->every != 1 && source.rule->widest_gap(0) > 0;
  });
}

double BondCreation::widest_gap(double least_radius) const {
  double widest = 0;
  const auto include = [&](const Source& source) {
    widest =
        std::max(widest, source.rule->widest_gap((source.wall != nullptr ? 1 : 2) * least_radius));
  };
  std::ranges::for_each(due_, include);
  for (const Source& source : all_) {
    if (source.rule->every == 1) include(source);
  }
  return widest;
}

bool BondCreation::create(const Scene& scene) {
  bool has_made_any = false;
  bool lists_are_wide = needs_wider_lists();
  while (!due_.empty()) {
    const auto [rule, maker, wall] = due_.front();
    const std::int64_t made =
        on_behalf_of(maker != nullptr ? maker->id : "", [&, own = due_.front()] {
          return own.wall != nullptr ? bond_to_wall(*own.wall, scene)
                                     : bond_pairs(*own.rule, scene);
        });
    if (maker != nullptr) {
      maker->fix->total += maker->fix->latest = made;
      if (std::exchange(maker->fix->is_waiting, false))
        scene.log.line(fmt::format("Created {} bonds", made));
    }
    if (rule->only_at && is_second_turn_ && made > 0) warn_of_healing(scene);
    due_.erase(due_.begin());
    has_made_any = has_made_any || made > 0;
    // The next rule must know of these bonds, and the steps that follow need no wide lists.
    if (made > 0 || (due_.empty() && lists_are_wide)) {
      scene.rebuild();
      lists_are_wide = needs_wider_lists();
    }
  }
  return has_made_any;
}

std::optional<Step> BondCreation::missed_step(Step now) const {
  for (const Source& source : all_) {
    if (source.rule->only_at.value_or(now) < now) return source.rule->only_at;
  }
  return std::nullopt;
}

}  // namespace scree
