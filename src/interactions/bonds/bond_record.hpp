#pragma once

#include <limits>
#include <vector>

#include "interactions/bonds/bond.hpp"
#include "math/exact_sum.hpp"

namespace scree {

struct State;

/// What has become of bonds since the start of a simulation.
struct BondTotals {
  std::int64_t created = 0;
  /// In the order of `break_mode_names`.
  std::array<std::int64_t, break_mode_names.size()> broken{};
  /// What their springs held when they broke.
  ExactSum released_energy;

  void merge(const BondTotals& other);
  [[nodiscard]] std::int64_t all_broken() const;
};

/// One rank's part of those totals, and of the breaks that some output has yet to write.
class BondRecord {
 public:
  static constexpr Step keeps_none = std::numeric_limits<Step>::max();
  static constexpr Step keeps_all = std::numeric_limits<Step>::min();

  void note_creation() { ++totals_.created; }
  void note(const BondBreak& event);
  /// Gives up the breaks until this step, and any that are noted for it later.
  void keep_only_after(Step step);
  void shift_steps(Step change);
  /// The second ID of each of its breaks becomes minus that number.
  void add_those_of_wall(const BondRecord& wall, int number);

  [[nodiscard]] const BondTotals& totals() const { return totals_; }
  [[nodiscard]] const std::vector<BondBreak>& breaks() const { return breaks_; }
  /// A copy that has the totals, and the breaks only if they are asked for.
  [[nodiscard]] BondRecord copy(bool with_breaks) const;

  /// All ranks must call these.
  void save(State& state) const;
  void load(const State& state);

 private:
  BondTotals totals_;
  std::vector<BondBreak> breaks_;
  Step horizon_ = keeps_none;
};

/// Sends each break to the rank that the first number of its key picks, and sorts them there.
std::vector<BondBreak> sorted_on_holders(const std::vector<BondBreak>& breaks,
                                         std::array<std::int64_t, 3> (*key_of)(const BondBreak&));

/// Both keep the rows of this rank, in any order.
void save_bonds(std::vector<Bond> bonds, State& state);
std::vector<Bond> load_bonds(const State& state);

}  // namespace scree
