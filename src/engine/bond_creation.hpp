#pragma once

#include <span>
#include <vector>

#include "base/fix_list.hpp"
#include "interactions/bonds/bond_rule.hpp"

namespace scree {

class Bonds;
class Log;
class Neighbours;
class Particles;
class Wall;
struct Cell;

/// Makes the bonds that the rules of a run ask for. It finds the pairs in the neighbour list, which
/// reaches further for as long as a rule needs that.
class BondCreation {
 public:
  /// What it works on. The lists must be valid, and reach as far as `widest_gap` says.
  struct Scene {
    Particles& particles;
    Neighbours& neighbours;
    const Cell& cell;
    int type_count;
    Step step;
    /// Since the last evaluation.
    double elapsed;
    Log& log;
    /// Must be called after bonds have been added, by all ranks.
    std::function<void()> rebuild;
  };

  BondCreation(std::optional<BondRule> of_pair_model, std::vector<Named<BondMaker>> makers,
               const std::vector<Wall*>& walls);

  /// Notes the rules that act in this step, or at the start of a run there. The requests of
  /// `bonds` are among them. Returns whether there are any.
  bool choose_due(Step step, bool starts_run, Bonds& bonds);
  /// Whether those need wider lists than every step has.
  [[nodiscard]] bool needs_wider_lists() const;
  /// Between two surfaces, for the rules that are due and those that always are.
  [[nodiscard]] double widest_gap(double least_radius) const;
  /// Applies the rules that are due, after which none is. Returns whether any rank has made a bond.
  bool create(const Scene& scene);

  /// Whether the one step at which a rule acts has passed before this one.
  [[nodiscard]] std::optional<Step> missed_step(Step now) const;

 private:
  struct Source {
    const BondRule* rule;
    /// Null, or else the ID that errors are laid at.
    const Named<BondMaker>* maker = nullptr;
    /// Null for pairs.
    Wall* wall = nullptr;
  };

  std::optional<BondRule> of_pair_model_;
  std::vector<Named<BondMaker>> makers_;
  std::vector<BondRule> requests_;
  std::vector<Source> all_;
  std::vector<Source> due_;
  /// A contact model has acted at a step with the present number before.
  bool is_second_turn_ = false;
};

/// Offers a half to each end on this rank of each listed pair that the rule would bond, and adds
/// those whose other ends agree. Returns how many bonds all ranks have made.
std::int64_t bond_pairs(const BondRule& rule, const BondCreation::Scene& scene);

}  // namespace scree
