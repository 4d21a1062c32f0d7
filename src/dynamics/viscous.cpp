#include "dynamics/body_force.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

class Viscous final : public BodyForce {
 public:
  explicit Viscous(ViscousSettings settings) : settings_(std::move(settings)) {}

  void prepare(int type_count) override {
    damping_by_type_.assign(type_count + 1, settings_.damping);
    for (const auto& [type, scale] : settings_.scales) {
      damping_by_type_.at(type) = scale * settings_.damping;
    }
  }

  [[nodiscard]] std::optional<PlainForce> plain() const override {
    if (!settings_.scales.empty()) return std::nullopt;
    return PlainForce{PlainForce::Kind::drag, settings_.group, {settings_.damping, 0, 0}};
  }

  void apply(Particles& particles, int /*partition*/, Range chunk) override {
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      if (!particles.in(i, settings_.group)) continue;
      particles.load[i].force.vector -=
          damping_by_type_[particles.type(i)] * particles.motion[i].velocity;
    }
  }

 private:
  ViscousSettings settings_;
  std::vector<double> damping_by_type_;
};

}  // namespace

std::unique_ptr<BodyForce> make_viscous(ViscousSettings settings) {
  return std::make_unique<Viscous>(std::move(settings));
}

}  // namespace scree
