#include "analysis/energy_budget.hpp"

#include <numeric>

#include "analysis/energy_terms.hpp"
#include "engine/engine.hpp"
#include "particles/particles.hpp"
#include "population/particle_modifier.hpp"

namespace scree {
namespace {

class EnergyBudget : public Fix, public ContactReader, public Observer {
 public:
  EnergyBudget(const Engine& simulation, Groups group) : simulation_(simulation), group_(group) {}

  /// A step that replaces particles loses the energy of their contacts. The engine asks before that
  /// step is known, so this looks after every step.
  [[nodiscard]] bool due(Step /*step*/) const override { return !breakers_.empty(); }
  void observe(const Engine& simulation) override {
    if (breakage_.is_under_way != 0) {
      const double lost = breakage_.residual_before - residual_now();
      breakage_ = {breakage_.energy + lost};
    }
    const auto acts = [&](const ParticleModifier* own) {
      return own->is_due(simulation.clock().step + 1);
    };
    if (std::ranges::any_of(breakers_, acts)) breakage_ = {breakage_.energy, 1, residual_now()};
  }
  void prepare(const Engine& simulation) override {
    breakers_.clear();
    for (const Named<ParticleModifier>& named : simulation.fixes().all<ParticleModifier>()) {
      if (named.fix->replaces()) breakers_.push_back(named.fix);
    }
  }

  /// What has changed since the last run counts as the work of other forces.
  void begin_run(const Engine& simulation) override {
    const HeldEnergy now = HeldEnergy::of(simulation, group_);
    if (!start_) start_ = held_ = now;
    start_->inelastic += now.inelastic - held_.inelastic;
    start_->tangential += now.tangential - held_.tangential;
    start_->rolling += now.rolling - held_.rolling;
    start_->bonds += now.bonds - held_.bonds;
    // Those four are in the start, so this keeps its total.
    start_->elastic -= (now.stored() - now.elastic) - (held_.stored() - held_.elastic);
    work_[Work::other] += (now.kinetic - held_.kinetic) + (now.stored() - held_.stored());
    held_ = now;
    last_.kinetic_energy = now.kinetic;
    last_.drift = now.drift;
    last_.flow = Powers::flow_of(simulation.setup().cell);
  }
  void end_run(const Engine& simulation) override { held_ = HeldEnergy::of(simulation, group_); }

  [[nodiscard]] bool reads_at(Step /*step*/) const override { return true; }

  /// The trapezoidal rule, which is what velocity Verlet does to the kinetic energy.
  void read(const Pass& pass) override {
    const Powers now = Powers::of(pass, group_, last_.flow);
    const auto spheres = static_cast<double>(now.spheres);
    const auto ids = static_cast<double>(simulation_.ids_given());
    const LastStep before = std::exchange(last_, {now.powers, now.kinetic_energy, now.drift,
                                                  spheres, ids, Powers::flow_of(pass.cell)});
    if (!pass.advances) return;
    // A run may start from forces that were found before there was a budget.
    const bool is_first = before.spheres < 0;
    Works step;
    for (int k = 0; k < Works::count; ++k) {
      const double power = now.powers.values[k];
      step.values[k] = pass.clock.dt * (power + (is_first ? power : before.powers.values[k])) / 2;
    }
    // Particles bring their kinetic energy along, and take it away.
    if (!is_first && (spheres != before.spheres || ids != before.ids_given)) {
      step[Work::other] += now.kinetic_energy - before.kinetic_energy -
                           std::accumulate(step.values.begin(), step.values.end(), 0.0);
    } else {
      step[Work::cell] += now.gain_by_flow - (now.drift - before.drift);
    }
    for (int k = 0; k < Works::count; ++k) work_.values[k] += step.values[k];
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    const HeldEnergy now = held_now();
    const HeldEnergy start = start_.value_or(now);
    const double sliding = -work_[Work::tangential] - (now.tangential - start.tangential);
    const double rolling = -work_[Work::rolling] - (now.rolling - start.rolling);
    const double plastic = -work_[Work::inelastic] - (now.inelastic - start.inelastic);
    const double damping =
        plastic - work_[Work::damping] - (now.bonds - start.bonds) + breakage_.energy;
    const double boundaries = work_[Work::walls] + work_[Work::cell];
    const double gained = (now.kinetic - start.kinetic) + (now.stored() - start.stored());
    const double residual = gained + damping + sliding + rolling - boundaries - work_[Work::other];
    std::vector values{
        now.kinetic,        now.stored(),      damping,   sliding + rolling, boundaries,
        work_[Work::other], residual,          sliding,   rolling,           plastic,
        work_[Work::walls], work_[Work::cell], now.bonds, breakage_.energy};
    // No output is minus zero.
    for (double& value : values) value += 0.0;
    return values;
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"kinetic", "elastic", "damping", "friction", "boundaries", "other", "residual",
            "sliding", "rolling", "plastic", "walls",    "cell",       "bonds", "breakage"};
  }

  void save(State& state) const override {
    if (!start_) return;
    state.put("start", *start_);
    state.put("held", held_now());
    state.put("work", work_);
    state.put("last_step", last_);
    state.put("breakage", breakage_);
  }
  void load(const State& state) override {
    if (!state.tables.contains("start")) return;
    start_ = state.get<HeldEnergy>("start");
    held_ = state.get<HeldEnergy>("held");
    work_ = state.get<Works>("work");
    last_ = state.get<LastStep>("last_step");
    breakage_ = state.get<BreakageLoss>("breakage");
  }

 private:
  struct LastStep {
    Works powers;
    double kinetic_energy = 0;
    double drift = 0;
    /// Less than zero before the first step.
    double spheres = -1;
    double ids_given = 0;
    Cell::Rate flow;

    template <class Self, class Visit>
    static void saved_columns(Self& self, Visit visit) {
      visit(self.powers, self.kinetic_energy, self.drift, self.spheres, self.ids_given, self.flow);
    }
  };

  /// What replacement has taken, and the residual before a step that replaces particles.
  struct BreakageLoss {
    double energy = 0;
    double is_under_way = 0;
    double residual_before = 0;

    template <class Self, class Visit>
    static void saved_columns(Self& self, Visit visit) {
      visit(self.energy, self.is_under_way, self.residual_before);
    }
  };

  [[nodiscard]] double residual_now() const { return EnergyBudget::outputs()[6]; }

  /// Between runs, it is as the last one left it.
  [[nodiscard]] HeldEnergy held_now() const {
    const std::optional<std::int64_t> moment = simulation_.moment();
    if (!moment || !start_) return held_;
    if (std::exchange(seen_at_, moment) != moment) seen_ = HeldEnergy::of(simulation_, group_);
    return seen_;
  }

  const Engine& simulation_;
  Groups group_;
  std::optional<HeldEnergy> start_;
  /// At the start or the end of the last run.
  HeldEnergy held_;
  Works work_;
  LastStep last_;
  BreakageLoss breakage_;
  std::vector<const ParticleModifier*> breakers_;
  mutable std::optional<std::int64_t> seen_at_;
  mutable HeldEnergy seen_;
};

class DissipationMeter final : public EnergyBudget {
 public:
  using EnergyBudget::EnergyBudget;

  [[nodiscard]] std::vector<double> outputs() const override {
    const std::vector<double> all = EnergyBudget::outputs();
    return {all[2] + all[3]};
  }
  [[nodiscard]] std::vector<std::string> output_names() const override { return {"energy"}; }
};

}  // namespace

std::unique_ptr<Fix> make_energy_budget(const Engine& simulation, Groups group) {
  return std::make_unique<EnergyBudget>(simulation, group);
}

std::unique_ptr<Fix> make_dissipation_meter(const Engine& simulation, Groups group) {
  return std::make_unique<DissipationMeter>(simulation, group);
}

}  // namespace scree
