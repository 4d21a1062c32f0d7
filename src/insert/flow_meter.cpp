#include "core/state.hpp"
#include "insert/meters.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace {

class FlowMeter final : public Editor {
 public:
  explicit FlowMeter(FlowMeterSettings settings, Particles& particles)
      : settings_(std::move(settings)),
        gate_(std::move(settings_.face), settings_.outside),
        totals_(fixed_outputs + settings_.quantities.size()),
        counted_(particles.extra_field("massflow_" + settings_.id)) {}

  Edit begin_run(const Scene& /*scene*/) override {
    if (settings_.rate_interval) settings_.rate_interval->refresh();
    for (auto& [name, quantity] : settings_.quantities) quantity.compile();
    return Edit::none;
  }

  [[nodiscard]] bool watches_every_step() const override { return true; }

  Edit edit(const Scene& scene) override {
    const std::vector<std::pair<Index, bool>> crossings = find_crossings(scene);
    const bool any = ranks::any(!crossings.empty());
    if (any) count(crossings, scene);
    window_.time += scene.clock.dt;
    if (settings_.rate_interval && settings_.rate_interval->is_due(scene.clock.step)) {
      close_window();
    }
    return any && settings_.removes ? Edit::removal : Edit::none;
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    if (!settings_.rate_interval && window_.time > 0) close_window();
    return totals_;
  }

  [[nodiscard]] std::vector<std::string> output_names() const override {
    std::vector<std::string> names{"mass", "count", "mass_rate", "count_rate"};
    for (const auto& [name, quantity] : settings_.quantities) names.push_back(name);
    return names;
  }

  void save(State& state) const override {
    state.put_rows("totals", totals_);
    state.put("window_time_mass_count", window_);
    state.put_rows("face", gate_.triangles());
  }

  void load(const State& state) override {
    totals_ = state.rows<double>("totals");
    totals_.resize(fixed_outputs + settings_.quantities.size());
    window_ = state.get<Window>("window_time_mass_count");
    gate_ = Gate(state.rows<Triangle>("face"), settings_.outside);
  }

 private:
  static constexpr std::size_t fixed_outputs = 4;
  static constexpr std::array reported{Attribute::id, Attribute::mass, Attribute::diameter,
                                       Attribute::x,  Attribute::y,    Attribute::z,
                                       Attribute::vx, Attribute::vy,   Attribute::vz};

  /// Each with whether it went outwards. The velocities are still those of the drift.
  [[nodiscard]] std::vector<std::pair<Index, bool>> find_crossings(const Scene& scene) const {
    const Particles& particles = scene.particles;

    std::vector<std::pair<Index, bool>> crossings;
    const RigidBody face = settings_.placement ? settings_.placement() : RigidBody{};
    const bool has_moved = face.pose != Pose{};
    const double dt = scene.clock.dt;
    for (Index i = 0; i < particles.size(); ++i) {
      const Vec3& centre = particles.sphere[i].centre;
      const Vec3& velocity = particles.motion[i].velocity;
      const int way =
          has_moved ? gate_.crossing(
                          face.pose.to_body(centre),
                          dt * face.pose.rotation.inverse()(velocity - face.velocity_at(centre)))
                    : gate_.crossing(centre, dt * velocity);
      if (way == 0 || !particles.in(i, settings_.group)) continue;
      if (way > 0 ? !settings_.counts_once || (*counted_)[i] == 0 : settings_.net) {
        crossings.emplace_back(i, way > 0);
      }
    }
    return crossings;
  }

  /// Few cross in a step, so every rank gets them all, and adds them in the order of their IDs.
  void count(const std::vector<std::pair<Index, bool>>& crossings, const Scene& scene) {
    for (auto& [name, quantity] : settings_.quantities) quantity->refresh();
    std::vector<double> own;
    for (const auto& [i, outwards] : crossings) {
      for (const Attribute attribute : reported) own.push_back(read(scene.particles, i, attribute));
      own.push_back((outwards ? 1 : -1) * scene.particles.share_of_body(i));
      for (const auto& [name, quantity] : settings_.quantities) {
        own.push_back(evaluate(*quantity, scene.particles, i));
      }
      if (outwards) (*counted_)[i] = 1;
      if (outwards && settings_.removes) scene.particles.remove(i);
    }
    const std::vector<double> all = ranks::pool(own);
    const std::size_t width = reported.size() + 1 + settings_.quantities.size();
    std::vector<std::span<const double>> rows;
    for (std::size_t k = 0; k < all.size(); k += width) rows.emplace_back(&all[k], width);
    std::ranges::sort(rows, {}, [](std::span<const double> row) { return row[0]; });
    for (const std::span<const double> row : rows) add(row, scene.clock.time());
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
    window_.mass += row[1];
    window_.count += bodies;
    if (settings_.report) settings_.report(time, row.first(reported.size()));
  }

  void close_window() const {
    totals_[2] = window_.mass / window_.time;
    totals_[3] = window_.count / window_.time;
    window_ = {};
  }

  struct Window {
    double time = 0;
    double mass = 0;
    double count = 0;
  };

  FlowMeterSettings settings_;
  Gate gate_;
  mutable std::vector<double> totals_;
  mutable Window window_;
  std::shared_ptr<Field<double>> counted_;
};

}  // namespace

std::unique_ptr<Editor> make_flow_meter(FlowMeterSettings settings, Particles& particles) {
  return std::make_unique<FlowMeter>(std::move(settings), particles);
}

}  // namespace scree
