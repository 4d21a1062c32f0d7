#include <bit>

#include "analysis/meters.hpp"
#include "base/text.hpp"
#include "math/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/body_velocity.hpp"
#include "particles/totals.hpp"
#include "population/fingerprint.hpp"

namespace scree {

namespace {

class ResidenceMeter final : public ParticleModifier {
 public:
  ResidenceMeter(ResidenceSettings settings, Particles& particles)
      : settings_(std::move(settings)), particles_(particles) {
    for (std::size_t k = 0; k <= settings_.regions.size(); ++k) {
      fields_.push_back(particles.extra_field(fmt::format("{}_{}", settings_.id, k + 1)));
    }
    if (!settings_.regions.empty()) unchecked_ = particles.extra_field(settings_.id + "_unchecked");
  }

  Edit begin_run(const EditContext& /*context*/) override {
    settings_.every.refresh();
    return Edit::none;
  }

  [[nodiscard]] bool watches_every_step() const override { return true; }

  Edit edit(const EditContext& context) override {
    const double time = context.clock.dt + std::exchange(uncounted_time_, 0);
    const bool checks = settings_.every.is_due(context.clock.step);
    for_each_index("add residence", particles_.size(), [&](Index i) {
      if (!particles_.in(i, settings_.group) || particles_.id[i] > context.last_old_id) return;
      const double gain = settings_.distance ? time * norm(body_velocity(particles_, i)) : time;
      (*fields_[0])[i] += gain;
      if (!unchecked_) return;
      (*unchecked_)[i] += gain;
      if (checks) check_regions(i);
    });
    return Edit::none;
  }

  /// A clump weighs as much in a mean as a free sphere.
  [[nodiscard]] std::vector<double> outputs() const override {
    const double bodies = count_bodies(particles_, {settings_.group});
    std::vector<double> means;
    for (const std::shared_ptr<Field<double>>& field : fields_) {
      ExactSum sum;
      for (Index i = 0; i < particles_.size(); ++i) {
        if (particles_.in(i, settings_.group)) sum.add(particles_.share_of_body(i) * (*field)[i]);
      }
      const double total = ranks::merged(sum).value();
      means.push_back(bodies > 0 ? total / bodies : 0);
    }
    return means;
  }

  void save(State& state) const override {
    state.put("elapsed", uncounted_time_);
    state.put_rows("group", group());
    for (std::size_t k = 0; k < settings_.regions.size(); ++k) {
      state.put_rows(region_table(k), fingerprint_of(settings_.regions[k]));
    }
  }

  void load(const State& state) override { uncounted_time_ = state.get("elapsed"); }

  std::string inherit(const Restart& restart) override {
    if (differs(restart.state, "group", group())) {
      reset_fields();
      return "all its sums";
    }
    load(restart.state);
    std::vector<std::string> anew;
    for (std::size_t k = 0; k < settings_.regions.size(); ++k) {
      if (!differs(restart.state, region_table(k), fingerprint_of(settings_.regions[k]))) continue;
      std::fill_n(fields_[k + 1]->data(), fields_[k + 1]->size(), 0);
      anew.push_back(fmt::format("the sums in region {}", k + 1));
    }
    return join(anew, ", ");
  }

  void reset_fields() override {
    for (const std::shared_ptr<Field<double>>& field : fields_)
      std::fill_n(field->data(), field->size(), 0);
    if (unchecked_) std::fill_n(unchecked_->data(), unchecked_->size(), 0);
  }

 private:
  static std::string region_table(std::size_t k) { return fmt::format("region_{}", k + 1); }

  [[nodiscard]] Fingerprint group() const {
    return {static_cast<double>(std::countr_zero(settings_.group))};
  }

  void check_regions(Index i) {
    const double gain = std::exchange((*unchecked_)[i], 0);
    for (std::size_t k = 0; k < settings_.regions.size(); ++k) {
      if (settings_.regions[k].contains(particles_.sphere[i].centre)) (*fields_[k + 1])[i] += gain;
    }
  }

  ResidenceSettings settings_;
  const Particles& particles_;
  /// For the whole box, and then for each region.
  std::vector<std::shared_ptr<Field<double>>> fields_;
  /// What each particle has gained since the regions were last looked at.
  std::shared_ptr<Field<double>> unchecked_;
  /// A restart file of format 1 may have time that is not in the fields yet.
  double uncounted_time_ = 0;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_residence_meter(ResidenceSettings settings,
                                                       Particles& particles) {
  return std::make_unique<ResidenceMeter>(std::move(settings), particles);
}

}  // namespace scree
