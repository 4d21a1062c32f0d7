#include "core/state.hpp"
#include "insert/meters.hpp"
#include "measure/totals.hpp"
#include "parallel/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace {

class ResidenceMeter final : public Editor {
 public:
  ResidenceMeter(ResidenceSettings settings, const Particles& particles)
      : settings_(std::move(settings)),
        particles_(particles),
        fields_(settings_.regions.size() + 1) {}

  Edit begin_run(const Scene& scene) override {
    settings_.every.refresh();
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      fields_[k] = scene.particles.extra_field(field_name(k));
    }
    return Edit::none;
  }

  [[nodiscard]] bool watches_every_step() const override { return true; }

  Edit edit(const Scene& scene) override {
    elapsed_ += scene.clock.dt;
    if (!settings_.every.is_due(scene.clock.step)) return Edit::none;
    for_each_index("add residence", particles_.size(), [&](Index i) {
      if (!particles_.in(i, settings_.group)) return;
      const double gain =
          settings_.distance ? elapsed_ * norm(particles_.motion[i].velocity) : elapsed_;
      for (std::size_t k = 0; k < fields_.size(); ++k) {
        if (k == 0 || settings_.regions[k - 1].contains(particles_.sphere[i].centre)) {
          (*fields_[k])[i] += gain;
        }
      }
    });
    elapsed_ = 0;
    return Edit::none;
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    const auto members =
        static_cast<double>(std::max<std::int64_t>(1, count(particles_, {settings_.group})));
    std::vector<double> means;
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      const Field<double>* field = particles_.find_extra_field(field_name(k));
      ExactSum sum;
      for (Index i = 0; field != nullptr && i < particles_.size(); ++i) {
        if (particles_.in(i, settings_.group)) sum.add((*field)[i]);
      }
      means.push_back(ranks::merged(sum).value() / members);
    }
    return means;
  }

  void save(State& state) const override { state.put("elapsed", elapsed_); }
  void load(const State& state) override { elapsed_ = state.get("elapsed"); }

 private:
  [[nodiscard]] std::string field_name(std::size_t k) const {
    return fmt::format("{}_{}", settings_.id, k + 1);
  }

  ResidenceSettings settings_;
  const Particles& particles_;
  std::vector<std::shared_ptr<Field<double>>> fields_;
  /// Since the last check.
  double elapsed_ = 0;
};

}  // namespace

std::unique_ptr<Editor> make_residence_meter(ResidenceSettings settings,
                                             const Particles& particles) {
  return std::make_unique<ResidenceMeter>(std::move(settings), particles);
}

}  // namespace scree
