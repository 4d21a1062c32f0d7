#include "base/state.hpp"
#include "dynamics/integrator.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

class LimitedIntegrator final : public Fix, public Integrator {
 public:
  LimitedIntegrator(Groups group, double limit, bool in_radii)
      : group_(group), limit_(limit), in_radii_(in_radii) {}

  [[nodiscard]] Groups moved() const override { return group_; }

  void move(const Scene& scene) override { kick(scene, scene.clock.dt); }
  void finish(const Scene& scene) override { kick(scene, 0); }

  [[nodiscard]] std::vector<double> outputs() const override {
    return {static_cast<double>(ranks::sum(limited_))};
  }
  void save(State& state) const override { state.put_integer("limited", ranks::sum(limited_)); }
  void load(const State& state) override {
    limited_ = ranks::is_root() ? state.integer("limited") : 0;
  }

 private:
  struct Count {
    std::int64_t value = 0;
    void merge(const Count& other) { value += other.value; }
  };

  void kick(const Scene& scene, double drift_time) {
    Particles& particles = scene.particles;
    const double dt = scene.clock.dt;
    limited_ += reduce<Count>("limited kick", particles.size(), [&](Count& count, Index i) {
                  if (!particles.in(i, group_) || particles.in(i, in_a_clump)) return;
                  Vec3& velocity = particles.motion[i].velocity;
                  velocity += (dt / 2 / particles.mass[i]) * particles.load[i].force.vector;
                  const double top_speed =
                      limit_ * (in_radii_ ? particles.sphere[i].radius : 1) / dt;
                  if (norm(velocity) > top_speed) {
                    velocity = top_speed * unit_or_zero(velocity);
                    ++count.value;
                  }
                  particles.sphere[i].centre += drift_time * velocity;
                }).value;
  }

  Groups group_;
  double limit_;
  bool in_radii_;
  std::int64_t limited_ = 0;
};

}  // namespace

std::unique_ptr<Fix> make_limited_integrator(Groups group, double limit, bool in_radii) {
  return std::make_unique<LimitedIntegrator>(group, limit, in_radii);
}

}  // namespace scree
