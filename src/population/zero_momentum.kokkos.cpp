#include "exec/kernels.kokkos.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"
#include "population/particle_modifier.hpp"

namespace scree {
namespace {

class ZeroMomentum final : public ParticleModifier {
 public:
  ZeroMomentum(Groups group, Step every, const Vec3& axes)
      : group_(group), every_(every), axes_(axes) {}

  Edit begin_run(const EditContext& /*context*/) override { return Edit::none; }
  [[nodiscard]] bool is_due(Step step) const override { return step % every_ == 0; }

  Edit edit(const EditContext& context) override {
    clear_momentum(context.particles, context.box, group_, axes_);
    return Edit::none;
  }

 private:
  Groups group_;
  Step every_;
  Vec3 axes_;
};

}  // namespace

void clear_momentum(Particles& particles, const Box& box, Groups group, const Vec3& axes) {
  Vec3 drift{};
  for (int k = 0; k < 3; ++k) {
    drift[k] = axes[k] * mass_weighted_mean(particles, {group}, component(Attribute::vx, k), box);
  }
  const ParticleView p = particles.view(particles.executor(), writes::motion);
  for_each(
      particles.executor(), "clear momentum", p.size, KOKKOS_LAMBDA(Index i) {
        if (p.in(i, group)) p.motion[i].velocity -= drift;
      });
}

std::unique_ptr<ParticleModifier> make_zero_momentum(Groups group, Step every, const Vec3& axes) {
  return std::make_unique<ZeroMomentum>(group, every, axes);
}

}  // namespace scree
