#pragma once

#include "interactions/laws/law.hpp"

namespace scree {

/// A linear spring that overlaps as far as Hertz's in an impact at the characteristic velocity.
class Hooke {
 public:
  static constexpr std::string_view name = "hooke";
  static constexpr bool is_linear = true;

  explicit Hooke(Switches& switches)
      : tangential_share_(switches.on("ktToKnUser") ? 2.0 / 7.0 : 1.0),
        viscous_(switches.on("viscous")) {}

  template <class Real>
  struct Constants {
    Real stiffness, damping_ratio;
    /// In a liquid, -ln e = `dry_decay` + `viscous_decay` R^2 / (M |v|).
    Real dry_decay, viscous_decay;
  };

  [[nodiscard]] Constants<double> constants(const MaterialPair& m) const {
    using enum Materials::Must;
    const double speed = m.materials.scalar("characteristicVelocity", be_positive);
    const double modulus = 16.0 / 15.0 * m.young();
    const double stiffness = modulus * std::pow(speed * speed / modulus, 0.2);
    if (!viscous_) return {.stiffness = stiffness, .damping_ratio = m.damping_ratio()};
    return {.stiffness = stiffness,
            .dry_decay = -log(m.coefficient("MaximumRestitution", be_restitution)),
            .viscous_decay = 6 * pi * m.coefficient("FluidViscosity", be_positive) *
                             m.coefficient("CriticalStokes", be_positive)};
  }

  static ForceScale force_scale(const MaterialPair& m) { return {.per_area = m.young()}; }

  template <class Real>
  SCREE_PORTABLE Stiffness<Real> operator()(const Contact<Real>& c,
                                            const Constants<Real>& k) const {
    const Real stiffness = k.stiffness * power(c.radius * c.radius * c.mass, 0.2);
    const Real ratio = viscous_ ? damping_ratio_in_liquid(c, k) : k.damping_ratio;
    const Real damping = 2.0 * ratio * sqrt(c.mass * stiffness);
    return {.normal = stiffness,
            .tangential = tangential_share_ * stiffness,
            .normal_damping = damping,
            .tangential_damping = damping};
  }

 private:
  /// Written so that a contact at rest is damped critically.
  template <class Real>
  SCREE_PORTABLE static Real damping_ratio_in_liquid(const Contact<Real>& c,
                                                     const Constants<Real>& k) {
    const Real momentum = c.mass * abs(c.normal_speed);
    const Real decay = k.dry_decay * momentum + k.viscous_decay * c.radius * c.radius;
    return decay / sqrt(decay * decay + pi * pi * momentum * momentum);
  }

  double tangential_share_;
  bool viscous_;
};

}  // namespace scree
