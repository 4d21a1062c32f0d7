#include "base/state.hpp"
#include "exec/loops.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"
#include "population/particle_modifier.hpp"

namespace scree {
namespace {

class AdaptDiameter final : public ParticleModifier {
 public:
  AdaptDiameter(Groups group, Step every, Expression diameter)
      : group_(group), every_(every), diameter_(std::move(diameter)) {}

  Edit begin_run(const EditContext& context) override {
    diameter_.compile();
    // Resizing at the start of every run would make a result depend on how a run is split.
    if (std::exchange(started_, true) && (every_ > 0 || context.resumed)) return Edit::none;
    resize(context.particles);
    return Edit::change;
  }

  [[nodiscard]] bool is_due(Step step) const override { return every_ != 0 && step % every_ == 0; }

  Edit edit(const EditContext& context) override {
    resize(context.particles);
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

 private:
  void resize(Particles& particles) {
    diameter_->refresh();
    for_each_index(
        "resize", particles.executor().host().partitions_of(particles.size()), [&](Index i) {
          if (!particles.in(i, group_)) return;
          // The mass may have been set apart from the density.
          const double mass_per_volume =
              particles.mass[i] / particles.volume_for(particles.sphere[i].radius);
          write(particles, i, Attribute::diameter, evaluate(*diameter_, particles, i));
          particles.set_mass(i, mass_per_volume * particles.volume_for(particles.sphere[i].radius));
        });
  }

  Groups group_;
  Step every_;
  Expression diameter_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_adapt_diameter(Groups group, Step every,
                                                      Expression diameter) {
  return std::make_unique<AdaptDiameter>(group, every, std::move(diameter));
}

}  // namespace scree
