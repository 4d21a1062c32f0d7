#include <algorithm>

#include "base/state.hpp"
#include "dynamics/cell_motion.hpp"
#include "dynamics/cell_stress.hpp"
#include "dynamics/deformation.hpp"
#include "dynamics/friction_reduction.hpp"
#include "dynamics/integrator.hpp"
#include "interactions/contact_model.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

using Component = StressControlSettings::Component;
using Mode = Component::Mode;

constexpr Step steps_between_controls = 5;
/// A cell whose grains cannot give way removes an error of stress in so many steps. With twice the
/// interval, it never overshoots.
constexpr double steps_to_respond = 2 * steps_between_controls;
/// At each control, the drift takes this share of the rate that an error asks for.
constexpr double drift_gain = 0.05;
/// Contacts that open may close again at once, so their stiffness is forgotten slowly.
constexpr double memory_of_stiffness = 0.98;
/// That of the default `max_rate`.
constexpr double inertial_number = 0.01;
/// A sample is at rest if its stresses are this near their targets, and its kinetic pressure and
/// the square of its inertial number are as small a share of them as the second says.
constexpr double stress_tolerance = 0.005;
constexpr double quiet = 1e-6;

class StressControl final : public Fix, public Integrator, public ContactReader {
 public:
  explicit StressControl(StressControlSettings settings) : settings_(std::move(settings)) {
    if (settings_.void_ratio) reduction_.emplace(*settings_.void_ratio);
  }

  [[nodiscard]] CellChange cell_change() const override {
    return {(1U << Edges::components) - 1, Flow::carried, settings_.group};
  }

  void prepare(const MoveContext& context) override {
    Cell& cell = context.cell;
    for (int k = 0; k < Edges::components; ++k) {
      if (k < cell.dimension && !cell.periodic(k)) {
        throw Error("stress control needs a box that is periodic along each axis, and {} is not",
                    "xyz"[k]);
      }
      Component& component = settings_.components[k];
      if (component.mode == Mode::held) continue;
      if (cell.dimension == 2 && across(k) == 2) {
        throw Error("a box in two dimensions has no component {}", Edges::name(k));
      }
      component.target.compile();
      cell.is_triclinic = cell.is_triclinic || k >= 3;
    }
  }

  void move(const MoveContext& context) override {
    Cell& cell = context.cell;
    const double dt = context.clock.dt;
    const Edges before = cell.strain_rate();
    const Vec3 lengths = cell.bounds.size();
    cell.bounds.low += dt * cell.rate.corner;
    cell.bounds.high += dt * (cell.rate.corner + cell.rate.edges.length);
    if (!(cell.bounds.volume() > 0) || !std::isfinite(cell.bounds.volume())) {
      throw Error("at step {} the box would have no volume", context.clock.step);
    }
    for (int k = 0; k < 3; ++k) {
      cell.tilt[k] += dt * cell.rate.edges.tilt[k];
      strain_.length[k] += std::log(cell.bounds.size()[k] / lengths[k]);
    }
    const Edges after = cell.strain_rate();
    for (int k = 0; k < 3; ++k) strain_.tilt[k] += dt * (before.tilt[k] + after.tilt[k]) / 2;
    if (const Flips flips = cell.flips_needed(); flips.count.any()) {
      flip_cell(context.exec, context.particles, cell, flips);
    }
  }

  [[nodiscard]] bool reads_at(Step step) const override {
    return step % steps_between_controls == 0;
  }
  [[nodiscard]] bool only_looks() const override { return false; }
  [[nodiscard]] double friction_factor() const override {
    return reduction_ ? reduction_->factor() : 1;
  }

  void read(const Pass& pass) override {
    // A run may start with a flow that an edit has paused.
    if (std::exchange(has_started_, true) && !pass.advances && pass.cell.rate.edges.any()) return;
    const double interval =
        static_cast<double>(steps_between_controls - pass.clock.step % steps_between_controls) *
        pass.clock.dt;
    Edges targets;
    for (int k = 0; k < Edges::components; ++k) {
      targets[k] = settings_.components[k].target->value();
      if (!std::isfinite(targets[k])) {
        throw Error("at step {} the target for {} is {}, which is not a finite number",
                    pass.clock.step, Edges::name(k), targets[k]);
      }
    }
    refuse_tension(pass, targets);
    Edges rates = given_rates(targets, interval);
    if (std::ranges::any_of(settings_.components, &Component::follows_stress)) {
      follow_stresses(pass, targets, rates);
    }
    keep_volume(rates);
    set_rate(pass, rates, interval);
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    const bool is_ready = is_at_rest_ && (!reduction_ || reduction_->is_done());
    return {strain_[0], strain_[1], strain_[2],         strain_[3],
            strain_[4], strain_[5], is_ready ? 1.0 : 0, friction_factor()};
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"xx", "yy", "zz", "xy", "xz", "yz", "ready", "friction"};
  }

  void save(State& state) const override {
    save_definition(state);
    state.put_integer("has_started", has_started_ ? 1 : 0);
    state.put_integer("is_at_rest", is_at_rest_ ? 1 : 0);
    state.put("strain", strain_);
    state.put("drift", drift_);
    state.put("viscosity", viscosity_);
    if (reduction_) reduction_->save(state);
  }

  void load(const State& state) override {
    has_started_ = state.integer("has_started") != 0;
    is_at_rest_ = state.integer("is_at_rest") != 0;
    strain_ = state.get<Edges>("strain");
    drift_ = state.get<Edges>("drift");
    viscosity_ = state.get<Vec3>("viscosity");
    if (reduction_) reduction_->load(state);
  }

  std::string inherit(const Restart& restart) override {
    return is_redefined(restart.state) ? "its strains (from the current box)"
                                       : Fix::inherit(restart);
  }

 private:
  /// The axis of the faces that a component moves.
  static int across(int k) { return k < 3 ? k : Tilt::across(k - 3); }

  /// The box would grow without end.
  void refuse_tension(const Pass& pass, const Edges& targets) const {
    if (pass.pair_model != nullptr && !pass.pair_model->is_elastic()) return;
    for (int k = 0; k < 3; ++k) {
      const Component& component = settings_.components[k];
      if ((component.mode == Mode::stress || component.mode == Mode::mean) &&
          component.target.is_constant() && targets[k] < 0) {
        throw Error(
            "compression is positive, and particles without cohesion cannot carry a tensile stress "
            "of {:g} in {}",
            targets[k], Edges::name(k));
      }
    }
  }

  [[nodiscard]] Edges given_rates(const Edges& targets, double interval) const {
    Edges rates;
    for (int k = 0; k < Edges::components; ++k) {
      const Mode mode = settings_.components[k].mode;
      if (mode == Mode::rate) rates[k] = targets[k];
      if (mode == Mode::engineering_rate) {
        rates[k] = std::log1p(targets[k] * interval / std::exp(strain_[k])) / interval;
      }
    }
    return rates;
  }

  /// By how much a component's stress is above its target, and the viscosity that goes with that.
  [[nodiscard]] std::pair<double, double> error_of(int k, const Edges& stress, double target,
                                                   int dimension) const {
    const double sum = stress[0] + stress[1] + (dimension == 3 ? stress[2] : 0);
    const Mode mode = settings_.components[k].mode;
    if (mode == Mode::stress) return {stress[k] - target, viscosity_[across(k)]};
    const double stiffest = std::max({viscosity_.x, viscosity_.y, viscosity_.z});
    if (mode == Mode::mean) return {sum / dimension - target, stiffest};
    return {stress[k] - (sum - stress[k]) / (dimension - 1) - target, 2 * stiffest};
  }

  void follow_stresses(const Pass& pass, const Edges& targets, Edges& rates) {
    const CellStress sample = CellStress::of(pass, steps_to_respond * pass.clock.dt);
    if (sample.solid_volume == 0) return;
    double fastest_given = 0;
    double level = 0;
    for (int k = 0; k < Edges::components; ++k) {
      fastest_given = std::max(fastest_given, std::abs(rates[k]));
      if (settings_.components[k].follows_stress()) level = std::max(level, std::abs(targets[k]));
      if (k >= 3) continue;
      level = std::max(level, sample.stress[k]);
      viscosity_[k] = std::max(sample.viscosity[k], memory_of_stiffness * viscosity_[k]);
    }
    // The rate at which the inertial number is 1.
    const double inertial_rate =
        std::sqrt(level * sample.solid_volume / sample.mass) / sample.mean_diameter;
    const double limit =
        settings_.max_rate.value_or(std::max(inertial_number * inertial_rate, 10 * fastest_given));

    is_at_rest_ = fastest_given == 0 && sample.kinetic_pressure < quiet * level;
    for (int k = 0; k < Edges::components; ++k) {
      if (!settings_.components[k].follows_stress()) continue;
      const auto [error, viscosity] = error_of(k, sample.stress, targets[k], pass.cell.dimension);
      const double asked = error == 0 ? 0 : std::clamp(error / viscosity, -2 * limit, 2 * limit);
      // A sample that is strained dilates or contracts at a like rate. The drift takes that over,
      // so that it needs no error of stress.
      if (std::abs(drift_[k] + asked) < limit) drift_[k] += drift_gain * asked;
      drift_[k] = std::clamp(drift_[k], -2 * fastest_given, 2 * fastest_given);
      rates[k] = std::clamp(drift_[k] + asked, -limit, limit);
      is_at_rest_ = is_at_rest_ && std::abs(error) < stress_tolerance * level &&
                    std::abs(rates[k]) < std::sqrt(quiet) * inertial_rate;
    }
    if (reduction_) reduction_->follow(pass.cell.volume() / sample.solid_volume - 1, is_at_rest_);
  }

  void keep_volume(Edges& rates) const {
    const auto sharing = std::ranges::count(settings_.components, Mode::volume, &Component::mode);
    const double growth = rates[0] + rates[1] + rates[2];
    for (int k = 0; k < 3; ++k) {
      if (settings_.components[k].mode == Mode::volume) {
        rates[k] = -growth / static_cast<double>(sharing);
      }
    }
  }

  /// The edges move at constant velocities, which give these rates of strain over the interval.
  static void set_rate(const Pass& pass, Edges rates, double interval) {
    const Vec3 growth = interval * rates.length;
    for (int k = 0; k < 3; ++k) rates.length[k] = std::expm1(growth[k]) / interval;
    const Edges velocities = rates * pass.cell.edges();
    change_flow(pass.particles.executor(), pass.particles, pass.cell,
                {.corner = -0.5 * velocities.length, .edges = velocities});
  }

  StressControlSettings settings_;
  std::optional<FrictionReduction> reduction_;
  bool has_started_ = false;
  bool is_at_rest_ = false;
  /// Since the fix's first step.
  Edges strain_;
  Edges drift_;
  Vec3 viscosity_{};
};

}  // namespace

std::unique_ptr<Fix> make_stress_control(StressControlSettings settings) {
  return std::make_unique<StressControl>(std::move(settings));
}

}  // namespace scree
