#include "base/state.hpp"
#include "exec/loops.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"
#include "population/particle_modifier.hpp"

namespace scree {
namespace {

class AdaptDiameter final : public ParticleModifier {
 public:
  AdaptDiameter(AdaptSettings settings, Particles& particles) : settings_(std::move(settings)) {
    if (settings_.scales || settings_.resets) {
      originals_ = particles.extra_field("diameter_before_" + settings_.id);
      originals_->inheritance = Inheritance::none;
    }
  }

  Edit begin_run(const EditContext& context) override {
    settings_.diameter.compile();
    // Resizing at the start of every run would make a result depend on how a run is split.
    if (std::exchange(started_, true) && (settings_.every > 0 || context.resumed))
      return Edit::none;
    resize(context.particles);
    return Edit::change;
  }

  [[nodiscard]] bool is_due(Step step) const override {
    return settings_.every != 0 && step % settings_.every == 0;
  }

  Edit edit(const EditContext& context) override {
    resize(context.particles);
    return Edit::change;
  }

  Edit end_run(Particles& particles) override {
    if (!settings_.resets) return Edit::none;
    particles.executor().wait();
    for (Index i = 0; i < particles.size(); ++i) {
      const double original = std::exchange((*originals_)[i], 0);
      if (original > 0 && particles.in(i, all_particles)) set_diameter(particles, i, original);
    }
    started_ = false;
    return Edit::change;
  }

  void save(State& state) const override {
    state.put_integer("started", started_ ? 1 : 0);
    save_definition(state);
  }
  void load(const State& state) override { started_ = state.integer("started") != 0; }

  std::string inherit(const Restart& restart) override {
    if (is_redefined(restart.state)) return "the resizing";
    load(restart.state);
    return {};
  }

  /// A fix that takes the place of another scales the diameters that it finds.
  void reset_fields() override {
    if (originals_) std::fill_n(originals_->data(), originals_->size(), 0);
  }

 private:
  static void set_diameter(Particles& particles, Index i, double diameter) {
    // The mass may have been set apart from the density.
    const double mass_per_volume =
        particles.mass[i] / particles.volume_for(particles.sphere[i].radius);
    write(particles, i, Attribute::diameter, diameter);
    const double radius = particles.sphere[i].radius;
    particles.resize(i, radius, mass_per_volume * particles.volume_for(radius));
  }

  void resize(Particles& particles) {
    settings_.diameter->refresh();
    for_each_index(
        "resize", particles.executor().host().partitions_of(particles.size()), [&](Index i) {
          if (!particles.in(i, settings_.group)) return;
          if (originals_ && (*originals_)[i] == 0)
            (*originals_)[i] = 2 * particles.sphere[i].radius;
          const double value = evaluate(*settings_.diameter, particles, i);
          set_diameter(particles, i, settings_.scales ? value * (*originals_)[i] : value);
        });
  }

  AdaptSettings settings_;
  /// Zero for a particle that it has not resized.
  std::shared_ptr<Field<double>> originals_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_adapt_diameter(AdaptSettings settings,
                                                      Particles& particles) {
  return std::make_unique<AdaptDiameter>(std::move(settings), particles);
}

}  // namespace scree
