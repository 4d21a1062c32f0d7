#include <bit>
#include <utility>

#include "analysis/meters.hpp"
#include "analysis/rate_window.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "dynamics/clump_integrator.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"
#include "population/fingerprint.hpp"

namespace scree {

namespace {

class FlowMeter final : public ParticleModifier {
 public:
  explicit FlowMeter(FlowMeterSettings settings, Particles& particles)
      : settings_(std::move(settings)),
        gate_(std::move(settings_.face), settings_.outside),
        totals_(fixed_outputs + settings_.quantities.size()),
        counted_(particles.extra_field("massflow_" + settings_.id)) {}

  Edit begin_run(const EditContext& /*context*/) override {
    settings_.rate_window.refresh();
    for (auto& [name, quantity] : settings_.quantities) quantity.compile();
    return Edit::none;
  }

  [[nodiscard]] bool watches_every_step() const override { return true; }

  Edit edit(const EditContext& context) override {
    window_.add_step(context.clock.dt, settings_.rate_window.steps());
    std::vector<std::pair<Index, bool>> crossings = find_crossings(context);
    if (!ranks::any(!crossings.empty())) return Edit::none;
    if (settings_.removes) add_rest_of_clumps(crossings, context.particles);
    count(crossings, context);
    return settings_.removes ? Edit::removal : Edit::none;
  }

  void write_output(Log& /*log*/) override {
    for (const auto& [time, row] : unreported_) settings_.report(time, row);
    unreported_.clear();
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    std::vector<double> values = totals_;
    if (!window_.empty()) std::tie(values[2], values[3]) = window_.rates();
    return values;
  }

  [[nodiscard]] std::vector<std::string> output_names() const override {
    std::vector<std::string> names{"mass", "count", "mass_rate", "count_rate"};
    for (const auto& [name, quantity] : settings_.quantities) names.push_back(name);
    return names;
  }

  void save(State& state) const override {
    state.put_rows("totals", outputs());
    for (std::size_t k = 0; k < settings_.quantities.size(); ++k) {
      state.texts[sum_text(k)] = settings_.quantities[k].first;
    }
    window_.save(state);
    state.put_rows("face", gate_.triangles());
    state.put_rows("group_and_side", group_and_side());
  }

  void load(const State& state) override {
    totals_ = state.rows<double>("totals");
    totals_.resize(fixed_outputs + settings_.quantities.size());
    window_.load(state);
    gate_ = Gate(state.rows<Triangle>("face"), settings_.outside);
  }

  std::string inherit(const Restart& restart) override {
    const State& state = restart.state;
    if (!same_face(state.rows<Triangle>("face"), gate_.triangles()) ||
        differs(state, "group_and_side", group_and_side())) {
      reset_fields();
      return "its totals and rates";
    }
    load(state);
    return state.texts.contains(sum_text(0)) ? match_sums(state) : "";
  }

  void reset_fields() override { std::fill_n(counted_->data(), counted_->size(), 0); }

 private:
  static constexpr std::size_t fixed_outputs = 4;
  static constexpr std::array reported{Attribute::id, Attribute::mass, Attribute::diameter,
                                       Attribute::x,  Attribute::y,    Attribute::z,
                                       Attribute::vx, Attribute::vy,   Attribute::vz};

  static std::string sum_text(std::size_t k) { return fmt::format("sum_{}", k + 1); }

  [[nodiscard]] Fingerprint group_and_side() const {
    const auto& [hint, is_a_point, reversed] = settings_.outside;
    const Vec3 side = is_a_point ? hint : unit_or_zero(hint);
    // The bit's number, since a fingerprint has a tolerance.
    return {static_cast<double>(std::countr_zero(settings_.group)),
            side.x,
            side.y,
            side.z,
            is_a_point ? 1.0 : 0.0,
            reversed ? 1.0 : 0.0};
  }

  /// Gives each further sum the saved value of its name, and names those that have none.
  std::string match_sums(const State& state) {
    const std::vector<double> totals = state.rows<double>("totals");
    std::map<std::string, double> saved;
    for (std::size_t k = 0; fixed_outputs + k < totals.size(); ++k) {
      saved[state.text(sum_text(k))] = totals[fixed_outputs + k];
    }
    std::vector<std::string> anew;
    for (std::size_t k = 0; k < settings_.quantities.size(); ++k) {
      const std::string& name = settings_.quantities[k].first;
      if (!saved.contains(name)) anew.push_back(name);
      totals_[fixed_outputs + k] = saved[name];
    }
    return join(anew, ", ");
  }

  /// A clump that is removed goes as a whole, so all of it must be counted now.
  static void add_rest_of_clumps(std::vector<std::pair<Index, bool>>& crossings,
                                 const Particles& particles) {
    std::vector<Index> leaving;
    for (const auto& [i, outwards] : crossings) {
      if (outwards) leaving.push_back(i);
    }
    std::erase_if(crossings, [](const auto& crossing) { return crossing.second; });
    for (const Index i : with_whole_clumps(particles, leaving)) crossings.emplace_back(i, true);
  }

  /// Each with whether it went outwards. The velocities are still those of the drift.
  [[nodiscard]] std::vector<std::pair<Index, bool>> find_crossings(
      const EditContext& context) const {
    const Particles& particles = context.particles;

    std::vector<std::pair<Index, bool>> crossings;
    const RigidBody face = settings_.placement ? settings_.placement() : RigidBody{};
    const bool has_moved = face.pose != Pose{};
    const double dt = context.clock.dt;
    for (Index i = 0; i < particles.size(); ++i) {
      const Vec3& centre = particles.sphere[i].centre;
      const Vec3& velocity = particles.motion[i].velocity;
      const int way =
          has_moved ? gate_.crossing(
                          face.pose.to_body(centre),
                          dt * face.pose.rotation.inverse()(velocity - face.velocity_at(centre)))
                    : gate_.crossing(centre, dt * velocity);
      if (way == 0 || !particles.in(i, settings_.group) || particles.id[i] > context.last_old_id)
        continue;
      if (way > 0 ? !settings_.counts_once || (*counted_)[i] == 0 : settings_.net) {
        crossings.emplace_back(i, way > 0);
      }
    }
    return crossings;
  }

  /// Few cross in a step, so every rank gets them all, and adds them in the order of their IDs.
  void count(const std::vector<std::pair<Index, bool>>& crossings, const EditContext& context) {
    for (auto& [name, quantity] : settings_.quantities) quantity->refresh();
    std::vector<double> own;
    for (const auto& [i, outwards] : crossings) {
      for (const Attribute attribute : reported)
        own.push_back(read(context.particles, i, attribute));
      const double share = context.particles.share_of_body(i);
      own.push_back(outwards ? share : -share);
      for (const auto& [name, quantity] : settings_.quantities) {
        own.push_back(evaluate(*quantity, context.particles, i) *
                      (quantity.is_constant() ? share : 1));
      }
      if (outwards) (*counted_)[i] = 1;
      if (outwards && settings_.removes) context.particles.remove(i);
    }
    const std::vector<double> all = ranks::pool(own);
    const std::size_t width = reported.size() + 1 + settings_.quantities.size();
    std::vector<std::span<const double>> rows;
    for (std::size_t k = 0; k < all.size(); k += width) rows.emplace_back(&all[k], width);
    std::ranges::sort(rows, {}, [](std::span<const double> row) { return row[0]; });
    for (const std::span<const double> row : rows) add(row, context.clock.time());
  }

  void add(std::span<const double> row, double time) {
    const double bodies = row[reported.size()];
    const double sign = std::copysign(1, bodies);
    for (std::size_t k = 0; k < settings_.quantities.size(); ++k) {
      totals_[fixed_outputs + k] += sign * row[reported.size() + 1 + k];
    }
    if (sign < 0) return;
    totals_[0] += row[1];
    totals_[1] += bodies;
    window_.add(row[1], bodies);
    if (!settings_.report) return;
    unreported_.emplace_back(time, std::vector(row.begin(), row.begin() + reported.size()));
  }

  FlowMeterSettings settings_;
  Gate gate_;
  std::vector<double> totals_;
  RateWindow window_;
  /// Of this step: the time, and a row for `report`.
  std::vector<std::pair<double, std::vector<double>>> unreported_;
  std::shared_ptr<Field<double>> counted_;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_flow_meter(FlowMeterSettings settings,
                                                  Particles& particles) {
  return std::make_unique<FlowMeter>(std::move(settings), particles);
}

}  // namespace scree
