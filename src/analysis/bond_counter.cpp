#include "analysis/bond_counter.hpp"

#include "base/text.hpp"
#include "engine/engine.hpp"
#include "interactions/bonds/bond_record.hpp"

namespace scree {
namespace {

class BondCounter final : public Fix {
 public:
  explicit BondCounter(const Engine& simulation) : simulation_(simulation), latest_(counts_now()) {}

  [[nodiscard]] std::vector<std::string> output_names() const override {
    const std::vector<std::string_view> names = split_words(bond_counter_outputs);
    return {names.begin(), names.end()};
  }
  [[nodiscard]] std::vector<double> outputs() const override {
    std::vector<double> values(output_names().size());
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = output(k);
    return values;
  }
  [[nodiscard]] double output(std::size_t number) const override {
    if (number < first_total) {
      const std::size_t kind = number / 3;
      return static_cast<double>(number % 3 == 2 ? simulation_.bond_count(kind == 1)
                                                 : since_last_read(2 * kind + number % 3));
    }
    BondTotals all = simulation_.bond_totals(false);
    all.merge(simulation_.bond_totals(true));
    std::vector<double> totals{static_cast<double>(all.created),
                               static_cast<double>(all.all_broken()), all.released_energy.value()};
    totals.insert(totals.end(), all.broken.begin(), all.broken.end());
    return totals[number - first_total];
  }

  void save(State& state) const override {
    state.put_rows<std::int64_t>("counts_at_last_reads", std::vector{earlier_, latest_});
    state.put_integer("step_of_last_read", read_at_);
  }
  void load(const State& state) override {
    const auto counts = state.rows<Counts, std::int64_t>("counts_at_last_reads", 2);
    earlier_ = counts[0];
    latest_ = counts[1];
    read_at_ = state.integer("step_of_last_read");
  }

 private:
  static constexpr std::size_t first_total = 6;
  /// Created and broken, between particles and at walls.
  using Counts = std::array<std::int64_t, 4>;

  [[nodiscard]] Counts counts_now() const {
    const BondTotals pairs = simulation_.bond_totals(false);
    const BondTotals walls = simulation_.bond_totals(true);
    return {pairs.created, pairs.all_broken(), walls.created, walls.all_broken()};
  }
  [[nodiscard]] std::int64_t since_last_read(std::size_t which) const {
    if (std::exchange(read_at_, simulation_.clock().step) != simulation_.clock().step)
      earlier_ = latest_;
    latest_ = counts_now();
    // A wall that is removed takes its counts along.
    return std::max<std::int64_t>(latest_[which] - earlier_[which], 0);
  }

  const Engine& simulation_;
  mutable Counts earlier_{};
  mutable Counts latest_;
  mutable Step read_at_ = -1;
};

}  // namespace

std::unique_ptr<Fix> make_bond_counter(const Engine& simulation) {
  return std::make_unique<BondCounter>(simulation);
}

}  // namespace scree
