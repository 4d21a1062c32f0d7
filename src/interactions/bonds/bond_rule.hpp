#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <vector>

#include "base/clock.hpp"
#include "base/fix.hpp"
#include "interactions/bonds/bond_law.hpp"
#include "particles/groups.hpp"
#include "particles/new_particle.hpp"

namespace scree {

/// When bonds are made, and between which particles.
struct BondRule {
  static constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

  std::int64_t type = bond_of_contact_model;
  /// Both particles must be in it.
  Groups group = all_particles;
  /// One of the two must have a higher ID than this.
  ParticleId after_id = 0;
  /// For each `material_row`, or one for all. Pairs that are nearer get a bond, and with minus
  /// infinity none does.
  std::vector<double> distances;
  /// The distances are between the surfaces, and otherwise between the centres.
  bool spans_surfaces = false;

  /// At each multiple of so many steps, or at one step. That may be the start of a run.
  Step every = 0;
  std::optional<Step> only_at;

  /// The most bonds that a particle gets at once. It chooses its nearest partners, and a bond needs
  /// the choice of both.
  std::int64_t most_new = no_limit;
  /// A material, and the most bonds of this type that its particles may have.
  std::vector<std::pair<int, std::int64_t>> most_in_all;
  double probability = 1;
  std::int64_t seed = 0;

  [[nodiscard]] bool recurs_at(Step step) const { return every > 0 && step % every == 0; }
  /// The widest gap between two surfaces that it may bridge.
  [[nodiscard]] double widest_gap(double least_sum_of_radii) const {
    return std::max(0.0, std::ranges::max(distances) - (spans_surfaces ? 0 : least_sum_of_radii));
  }
};

/// The last step at which a contact model has made its bonds once. A run that starts there makes
/// them again, for any new particles, unless the script has removed bonds since.
struct ModelTurn {
  Step step = -1;
  bool is_spent = false;
};

/// A rule that a script has defined.
class BondMaker final : public Fix {
 public:
  /// Without an interval, it acts once, at the start of the next run.
  explicit BondMaker(BondRule own) : rule(std::move(own)), is_waiting(rule.every == 0) {}

  /// The bonds that it has made at its last turn, and in all.
  [[nodiscard]] std::vector<double> outputs() const override {
    return {static_cast<double>(latest), static_cast<double>(total)};
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"latest", "count"};
  }
  void save(State& state) const override;
  void load(const State& state) override;
  std::string inherit(const Restart& restart) override;

  BondRule rule;
  bool is_waiting;
  std::int64_t latest = 0;
  std::int64_t total = 0;
};

}  // namespace scree
