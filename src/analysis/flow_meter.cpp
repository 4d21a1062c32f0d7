#include <bit>
#include <utility>

#include "analysis/crossings.hpp"
#include "analysis/meters.hpp"
#include "analysis/rate_window.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "dynamics/body_force.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "population/fingerprint.hpp"
#include "walls/mesh.hpp"

namespace scree {

namespace {

class FlowMeter : public ParticleModifier, public Tabulated {
 public:
  explicit FlowMeter(FlowMeterSettings settings, Particles& particles)
      : settings_(std::move(settings)),
        gate_(std::move(settings_.face), settings_.outside),
        totals_(fixed_outputs + settings_.quantities.size()),
        counted_(particles.extra_field("massflow_" + settings_.id)),
        finder_({settings_.group, settings_.counts_once, settings_.net, settings_.removes},
                *counted_) {
    if (settings_.residence) births_ = particles.extra_field("birth_for_" + settings_.id);
  }

  Edit begin_run(const EditContext& context) override {
    particles_ = &context.particles;
    carrier_ = mesh();
    // A file must have its rows even if the run fails.
    waits_each_step_ = !context.particles.executor().is_device() || settings_.report || births_;
    for (Expression& value : settings_.reported) value.compile();
    for (auto& [name, quantity] : settings_.quantities) {
      quantity.compile();
      waits_each_step_ = waits_each_step_ || quantity->has_inputs();
    }
    return Edit::none;
  }
  [[nodiscard]] bool is_a_kernel() const override { return true; }
  [[nodiscard]] bool needs_walls() const override {
    return waits_each_step_ || (carrier_ != nullptr && carrier_->is_moved());
  }

  Edit edit(const EditContext& context) override {
    finder_.find({context.particles, gate_, carrying_surface(), context.clock, context.last_old_id,
                  context.leap_limit});
    uncounted_.push_back(context.clock);
    if (births_) births_->initial += context.clock.dt;
    constexpr std::size_t most_uncounted = 1000;
    if (waits_each_step_ || uncounted_.size() == most_uncounted) catch_up();
    finder_.mark(context.particles);
    return Edit::none;
  }

  /// Few cross in a step, so every rank gets them all, and adds them in the order of their IDs.
  void catch_up() override {
    if (uncounted_.empty()) return;
    const std::vector<Crossing> crossings = finder_.take(particles_->executor());
    std::vector<double> all;
    if (ranks::any(!crossings.empty())) all = ranks::pool(rows_of(crossings));
    const std::size_t width = 1 + place_of_age() + 1 + settings_.reported.size();
    std::vector<std::span<const double>> rows;
    for (std::size_t k = 0; k < all.size(); k += width) rows.emplace_back(&all[k], width);
    std::ranges::sort(rows, {}, [](std::span<const double> row) {
      return std::tuple(row[0], row[1], row[1 + reported.size()]);
    });
    auto row = rows.begin();
    for (std::size_t k = 0; k < uncounted_.size(); ++k) {
      window_.add_step(uncounted_[k].dt, settings_.rate_window.steps());
      for (; row != rows.end() && (*row)[0] == static_cast<double>(k); ++row) {
        add(row->subspan(1), uncounted_[k].time());
      }
    }
    uncounted_.clear();
  }

  void write_output(Log& /*log*/) override {
    for (const auto& [time, row] : unreported_) settings_.report(time, row);
    unreported_.clear();
    if (settings_.residence && settings_.report_residence && std::exchange(has_new_ages_, false)) {
      settings_.report_residence(settings_.residence->csv());
    }
  }

  [[nodiscard]] const OutputTable* table() const override {
    return settings_.residence ? &settings_.residence->table() : nullptr;
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    // Counting what is noted changes nothing that can be seen.
    const_cast<FlowMeter*>(this)->catch_up();
    std::vector<double> values = totals_;
    if (!window_.empty()) std::tie(values[2], values[3]) = window_.rates();
    if (const auto& times = settings_.residence)
      values.insert(values.end(), {times->mean(), times->deviation()});
    return values;
  }

  [[nodiscard]] std::vector<std::string> output_names() const override {
    std::vector<std::string> names{"mass", "count", "mass_rate", "count_rate"};
    for (const auto& [name, quantity] : settings_.quantities) names.push_back(name);
    if (settings_.residence) names.insert(names.end(), {"residence_mean", "residence_deviation"});
    return names;
  }

  void save(State& state) const override {
    std::vector<double> totals = outputs();
    totals.resize(totals_.size());
    state.put_rows("totals", totals);
    if (settings_.residence) {
      settings_.residence->save(state);
      state.put("residence_clock", births_->initial);
    }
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
    load_clock(state);
    if (settings_.residence) has_all_ages_ = settings_.residence->load(state);
    gate_ = Gate(state.rows<Triangle>("face"), settings_.outside);
  }

  std::string inherit(const Restart& restart) override {
    const State& state = restart.state;
    if (!same_face(state.rows<Triangle>("face"), gate_.triangles()) ||
        differs(state, "group_and_side", group_and_side())) {
      reset_fields();
      load_clock(state);
      return "its totals and flow rates";
    }
    load(state);
    std::string anew = state.texts.contains(sum_text(0)) ? match_sums(state) : "";
    if (!has_all_ages_) anew += anew.empty() ? "residence times" : ", residence times";
    return anew;
  }

  void reset_fields() override { std::fill_n(counted_->data(), counted_->size(), 0); }

 protected:
  [[nodiscard]] const Mesh* mesh() const {
    return settings_.carrier ? &settings_.carrier() : nullptr;
  }
  [[nodiscard]] const Gate& gate() const { return gate_; }
  [[nodiscard]] const Surface* carrying_surface() const {
    return carrier_ != nullptr ? &carrier_->surface() : nullptr;
  }

 private:
  static constexpr std::size_t fixed_outputs = 4;
  static constexpr std::array reported{Attribute::id, Attribute::mass, Attribute::diameter,
                                       Attribute::x,  Attribute::y,    Attribute::z,
                                       Attribute::vx, Attribute::vy,   Attribute::vz};

  /// In a row without its step.
  [[nodiscard]] std::size_t place_of_age() const {
    return reported.size() + 1 + settings_.quantities.size();
  }

  void load_clock(const State& state) {
    if (births_ && state.tables.contains("residence_clock"))
      births_->initial = state.get("residence_clock");
  }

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

  /// For each: its place among the uncounted steps, what is reported, its share, the
  /// quantities, its age, and what else is reported.
  std::vector<double> rows_of(const std::vector<Crossing>& crossings) {
    // Inputs are those of this step, since the host then waits in each.
    for (auto& [name, quantity] : settings_.quantities) quantity->refresh();
    for (Expression& value : settings_.reported) value->refresh();
    std::vector<double> rows;
    for (const Crossing& crossing : crossings) {
      rows.push_back(static_cast<double>(crossing.step - uncounted_[0].step));
      for (const Attribute attribute : reported) rows.push_back(crossing[attribute]);
      rows.push_back(crossing.share);
      const auto read = [&](int number) {
        return number < attribute_count ? crossing.attributes[number]
                                        : membership(crossing.groups, number);
      };
      for (const auto& [name, quantity] : settings_.quantities) {
        rows.push_back((*quantity).evaluate(read, crossing.particle) *
                       (quantity.is_constant() ? std::abs(crossing.share) : 1));
      }
      rows.push_back(births_ ? births_->initial - std::as_const(*births_)[crossing.particle] : 0);
      for (const Expression& value : settings_.reported) {
        rows.push_back((*value).evaluate(read, crossing.particle));
      }
    }
    return rows;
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
    if (settings_.residence) settings_.residence->add(row[place_of_age()], row[1], bodies);
    has_new_ages_ = true;
    if (!settings_.report) return;
    std::vector<double> values(row.begin(), row.begin() + reported.size());
    std::ranges::copy(row.subspan(place_of_age() + 1), std::back_inserter(values));
    unreported_.emplace_back(time, std::move(values));
  }

  FlowMeterSettings settings_;
  Gate gate_;
  std::vector<double> totals_;
  RateWindow window_;
  /// Of this step: the time, and a row for `report`.
  std::vector<std::pair<double, std::vector<double>>> unreported_;
  std::shared_ptr<Field<double>> counted_;
  /// On a clock of its own, whose present time is what a new particle starts with.
  std::shared_ptr<Field<double>> births_;
  bool has_new_ages_ = true;
  bool has_all_ages_ = true;
  CrossingFinder finder_;
  const Particles* particles_ = nullptr;
  const Mesh* carrier_ = nullptr;
  bool waits_each_step_ = false;
  /// The steps whose crossings are not in the totals yet.
  std::vector<Clock> uncounted_;
};

/// It is saved and read as the meter that it is. As a body force it has no state but fields.
class SievingMeter final : public FlowMeter, public BodyForce, public Screening {
 public:
  SievingMeter(const FlowMeterSettings& settings, const SieveSettings& sieve, Particles& particles)
      : FlowMeter(settings, particles), screen_(sieve, settings.id, settings.group, particles) {}

  [[nodiscard]] const Mesh* screen_mesh() const override { return mesh(); }
  [[nodiscard]] double damping() const override { return screen_.settings().damping; }
  [[nodiscard]] double frequency(double mobility) const override {
    return std::sqrt(screen_.settings().stiffness * mobility);
  }
  ParticleOperation operation(const Pass& /*pass*/) override {
    return screen_.operation(gate(), carrying_surface());
  }

 private:
  Screen screen_;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_flow_meter(FlowMeterSettings settings,
                                                  Particles& particles) {
  if (settings.sieve) return std::make_unique<SievingMeter>(settings, *settings.sieve, particles);
  return std::make_unique<FlowMeter>(std::move(settings), particles);
}

}  // namespace scree
