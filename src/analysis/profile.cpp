#include "analysis/averages.hpp"
#include "analysis/binned_sums.hpp"
#include "analysis/output_table.hpp"
#include "base/memory_limit.hpp"
#include "engine/engine.hpp"
#include "math/rounding.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

using Kind = ProfileSettings::Value::Kind;

class Profile final : public PeriodicAverage, public Tabulated {
 public:
  Profile(Settings common, ProfileSettings settings, const Engine& simulation)
      : PeriodicAverage(std::move(common)), settings_(std::move(settings)) {
    lay_out(simulation.bounds());
    table_.columns = settings_.layers.size() + width();
    fill_table({std::vector<double>(bins() * width()), 1});
  }

  void prepare(const Engine& /*simulation*/) override {
    for (ProfileSettings::Value& value : settings_.values) value.formula.compile();
  }
  [[nodiscard]] const OutputTable* table() const override { return &table_; }

 private:
  /// Where the first layer begins, and how many there are.
  using Extent = std::array<double, 2>;

  /// The count, and the values.
  [[nodiscard]] std::size_t width() const { return 1 + settings_.values.size(); }
  [[nodiscard]] std::size_t bins() const {
    double count = 1;
    for (const auto& [start, layers] : extents_) count *= std::max(layers, 1.0);
    if (!(count <= most_bins))
      throw Error("there would be more than {:g} bins; use wider bins", most_bins);
    return static_cast<std::size_t>(count);
  }
  [[nodiscard]] std::size_t size_of_sums() const override { return bins() * width(); }

  void lay_out(const Bounds& box) {
    using From = ProfileSettings::Layers::From;
    extents_.clear();
    for (const auto& [axis, from, given_origin, thickness] : settings_.layers) {
      const double low = settings_.is_reduced ? 0 : box.low[axis];
      const double high = settings_.is_reduced ? 1 : box.high[axis];
      double origin = given_origin;
      if (from != From::coordinate) origin = std::lerp(low, high, 0.5 * static_cast<int>(from));
      // Rounding must not add a layer.
      constexpr double slack = 1e-9;
      const double start = origin + thickness * std::floor((low - origin) / thickness + slack);
      extents_.push_back({start, std::max(1.0, std::ceil((high - start) / thickness - slack))});
    }
    require_memory(6.0 * sizeof(double) * static_cast<double>(bins() * width()), "the bins");
  }

  std::vector<double> begin_period(const Engine& simulation, bool is_alone) override {
    if (is_alone) lay_out(simulation.bounds());
    return std::vector<double>(size_of_sums());
  }

  [[nodiscard]] std::size_t bin_of(const Cell& cell, const Vec3& centre) const {
    const Vec3 point = settings_.is_reduced ? cell.fractions_of(centre) : cell.upright(centre);
    std::size_t bin = 0;
    for (std::size_t k = 0; k < extents_.size(); ++k) {
      const auto& [start, count] = extents_[k];
      const ProfileSettings::Layers& layers = settings_.layers[k];
      bin = bin * static_cast<std::size_t>(count) +
            floor_within((point[layers.axis] - start) / layers.thickness, 0, count - 1);
    }
    return bin;
  }

  [[nodiscard]] double bin_volume(const Cell& cell) const {
    double volume = cell.volume();
    for (const ProfileSettings::Layers& layers : settings_.layers) {
      volume *= layers.thickness / (settings_.is_reduced ? 1 : cell.bounds.size()[layers.axis]);
    }
    return volume;
  }

  void add_sample(const Engine& simulation, double weight, std::vector<double>& sums) override {
    const Particles& particles = simulation.particles();
    Cell cell = simulation.setup().cell;
    cell.bounds = simulation.bounds();
    const double volume = bin_volume(cell);
    for (ProfileSettings::Value& value : settings_.values) value.formula->refresh();
    const ParticleView p = particles.view(Executor());
    const Selection::View chosen = settings_.selection.on(Executor());
    std::vector<std::size_t> places;
    std::vector<double> items;
    for (Index i = 0; i < p.size; ++i) {
      if (!chosen.holds(p, i)) continue;
      places.push_back(bin_of(cell, p.sphere[i].centre));
      items.push_back(1);
      for (const auto& [kind, formula] : settings_.values) {
        if (kind == Kind::mean) items.push_back(evaluate(*formula, particles, i));
        if (kind == Kind::mass_density) items.push_back(p.mass[i] / volume);
        if (kind == Kind::number_density) items.push_back(p.share_of_body(i) / volume);
      }
    }
    BinnedSums binned(bins(), width(), items);
    for (std::size_t k = 0; k < places.size(); ++k) binned.add(places[k], &items[k * width()]);
    std::vector<double> sample = std::move(binned).values();
    if (settings_.averages_samples) divide_by_counts(sample, 1);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += weight * sample[k];
  }

  void divide_by_counts(std::vector<double>& sums, double factor) const {
    for (std::size_t row = 0; row < sums.size(); row += width()) {
      for (std::size_t k = 1; k < width() && sums[row] > 0; ++k) {
        if (settings_.values[k - 1].kind == Kind::mean) sums[row + k] *= factor / sums[row];
      }
    }
  }

  void end_period(Sums& period) override {
    if (!settings_.averages_samples) divide_by_counts(period.values, period.weight);
  }

  void set_result(const Sums& window) override { fill_table(window); }

  void fill_table(const Sums& window) {
    const std::size_t rows = bins();
    table_.values.resize(rows * table_.columns);
    for (std::size_t bin = 0; bin < rows; ++bin) {
      double* row = &table_.values[bin * table_.columns];
      for (std::size_t k = extents_.size(), rest = bin; k-- > 0;) {
        const auto count = static_cast<std::size_t>(extents_[k][1]);
        row[k] = extents_[k][0] +
                 (static_cast<double>(rest % count) + 0.5) * settings_.layers[k].thickness;
        rest /= count;
      }
      for (std::size_t k = 0; k < width(); ++k) {
        row[extents_.size() + k] = window.values[bin * width() + k] / window.weight;
      }
    }
  }

  void save_layout(State& state) const override {
    state.put_rows("start_layers", extents_);
    state.put_rows("result", table_.values);
  }
  void load_layout(const State& state) override {
    extents_ = state.rows<Extent>("start_layers", extents_.size());
    for (auto& [start, layers] : extents_) layers = static_cast<double>(floor_within(layers, 1));
    table_.values = state.rows<double>("result");
  }

  ProfileSettings settings_;
  std::vector<Extent> extents_;
  OutputTable table_;
};

}  // namespace

std::unique_ptr<PeriodicAverage> make_profile(PeriodicAverage::Settings common,
                                              ProfileSettings settings, const Engine& simulation) {
  return std::make_unique<Profile>(std::move(common), std::move(settings), simulation);
}

}  // namespace scree
