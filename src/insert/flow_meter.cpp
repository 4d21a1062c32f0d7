#include "core/state.hpp"
#include "geometry/flat_face.hpp"
#include "insert/meters.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace {

class FlowMeter final : public Editor {
 public:
  explicit FlowMeter(FlowMeterSettings settings)
      : settings_(std::move(settings)),
        face_(std::move(settings_.face)),
        totals_(fixed_outputs + settings_.quantities.size()) {}

  Edit begin_run(const Scene& scene) override {
    const double along = settings_.side_is_a_point ? face_.height_of(settings_.side)
                                                   : dot(settings_.side, face_.normal());
    if (std::abs(along) <= 1e-9 * norm(settings_.side))
      throw Error("this does not say which side of the face is outside");
    side_ = (along < 0) != settings_.reversed ? -1 : 1;
    counted_ = scene.particles.extra_field("counted_by_" + settings_.id);
    settings_.rate_interval.refresh();
    for (auto& [name, quantity] : settings_.quantities) quantity.compile();
    return Edit::none;
  }

  Edit edit(const Scene& scene) override {
    const std::vector<std::pair<Index, bool>> crossings = find_crossings(scene);
    const bool any = ranks::any(!crossings.empty());
    if (any) count(crossings, scene);
    window_.time += scene.clock.dt;
    if (settings_.rate_interval.is_due(scene.clock.step)) {
      totals_[2] = window_.mass / window_.time;
      totals_[3] = window_.count / window_.time;
      window_ = {};
    }
    return any && settings_.removes ? Edit::removal : Edit::none;
  }

  [[nodiscard]] std::string resting_mesh() const override { return settings_.mesh; }
  [[nodiscard]] std::vector<double> outputs() const override { return totals_; }

  [[nodiscard]] std::vector<std::string> output_names() const override {
    std::vector<std::string> names{"mass", "count", "mass_rate", "count_rate"};
    for (const auto& [name, quantity] : settings_.quantities) names.push_back(name);
    return names;
  }

  void save(State& state) const override {
    state.put_rows("totals", totals_);
    state.put("window_time_mass_count", window_);
    state.put_rows("face", face_.triangles());
  }

  void load(const State& state) override {
    totals_ = state.rows<double>("totals");
    totals_.resize(fixed_outputs + settings_.quantities.size());
    window_ = state.get<Window>("window_time_mass_count");
    face_ = FlatFace(state.rows<Triangle>("face"));
  }

 private:
  static constexpr std::size_t fixed_outputs = 4;
  static constexpr std::array reported{Attribute::id, Attribute::mass, Attribute::diameter,
                                       Attribute::x,  Attribute::y,    Attribute::z,
                                       Attribute::vx, Attribute::vy,   Attribute::vz};

  /// Each with whether it went outwards. The velocities are still those of the drift.
  [[nodiscard]] std::vector<std::pair<Index, bool>> find_crossings(const Scene& scene) const {
    const Particles& particles = scene.particles;
    const Vec3 normal = side_ * face_.normal();
    const double level = dot(face_.triangles()[0].corners[0], normal);
    std::vector<std::pair<Index, bool>> crossings;
    for (Index i = 0; i < particles.size(); ++i) {
      const Vec3 move = scene.clock.dt * particles.motion[i].velocity;
      const double height = dot(particles.sphere[i].centre, normal) - level;
      const double rise = dot(move, normal);
      const bool outwards = height > 0;
      if (outwards == (height > rise) || !particles.in(i, settings_.group)) continue;
      if (outwards ? settings_.counts_once && (*counted_)[i] != 0 : !settings_.net) continue;
      if (face_.covers(particles.sphere[i].centre - (height / rise) * move))
        crossings.emplace_back(i, outwards);
    }
    return crossings;
  }

  /// Few cross in a step, so every rank gets them all, and adds them in the order of their IDs.
  void count(const std::vector<std::pair<Index, bool>>& crossings, const Scene& scene) {
    for (auto& [name, quantity] : settings_.quantities) quantity->refresh();
    std::vector<double> own;
    for (const auto& [i, outwards] : crossings) {
      for (const Attribute attribute : reported) own.push_back(read(scene.particles, i, attribute));
      own.push_back(outwards ? 1 : -1);
      for (const auto& [name, quantity] : settings_.quantities)
        own.push_back(evaluate(*quantity, scene.particles, i));
      if (outwards) (*counted_)[i] = 1;
      if (outwards && settings_.removes) scene.particles.remove(i);
    }
    const std::vector<double> all = ranks::deliver(ranks::Mail<double>(ranks::count(), own));
    const std::size_t width = reported.size() + 1 + settings_.quantities.size();
    std::vector<std::span<const double>> rows;
    for (std::size_t k = 0; k < all.size(); k += width) rows.emplace_back(&all[k], width);
    std::ranges::sort(rows, {}, [](std::span<const double> row) { return row[0]; });
    for (const std::span<const double> row : rows) add(row, scene.clock.time());
  }

  void add(std::span<const double> row, double time) {
    const double sign = row[reported.size()];
    for (std::size_t k = 0; k < settings_.quantities.size(); ++k)
      totals_[fixed_outputs + k] += sign * row[reported.size() + 1 + k];
    if (sign < 0) return;
    totals_[0] += row[1];
    totals_[1] += 1;
    window_.mass += row[1];
    window_.count += 1;
    if (!settings_.file) return;
    std::string line = fmt::format("{:.10g} {:.0f}", time, row[0]);
    for (const double value : row.subspan(1, reported.size() - 1))
      line += fmt::format(" {:g}", value);
    settings_.file->write(line + '\n');
    settings_.file->flush();
  }

  struct Window {
    double time = 0;
    double mass = 0;
    double count = 0;
  };

  FlowMeterSettings settings_;
  FlatFace face_;
  double side_ = 1;
  std::vector<double> totals_;
  Window window_;
  std::shared_ptr<Field<double>> counted_;
};

}  // namespace

std::unique_ptr<Editor> make_flow_meter(FlowMeterSettings settings) {
  return std::make_unique<FlowMeter>(std::move(settings));
}

}  // namespace scree
