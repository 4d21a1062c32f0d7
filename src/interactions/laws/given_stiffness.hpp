#pragma once

#include "interactions/laws/law.hpp"

namespace scree {

/// Hertz's dependence on the overlap, with coefficients that the user gives.
struct HertzStiffness {
  static constexpr std::string_view name = "hertz/stiffness";

  template <class Real>
  using Constants = Stiffness<Real>;

  static Constants<double> constants(const MaterialPair& m) {
    return {m.coefficient("kn"), m.coefficient("kt"), m.coefficient("gamman"),
            m.coefficient("gammat")};
  }

  static ForceScale force_scale(const MaterialPair& m) { return {.per_area = m.coefficient("kn")}; }

  template <class Real>
  SCREE_PORTABLE Stiffness<Real> operator()(const Contact<Real>& c,
                                            const Constants<Real>& k) const {
    const Real patch_radius = sqrt(c.radius * c.overlap);
    return {.normal = k.normal * patch_radius,
            .tangential = k.tangential * patch_radius,
            .normal_damping = k.normal_damping * c.mass * patch_radius,
            .tangential_damping = k.tangential_damping * c.mass * patch_radius};
  }
};

/// A linear spring and damper with coefficients that the user gives.
class HookeStiffness {
 public:
  static constexpr std::string_view name = "hooke/stiffness";
  static constexpr bool is_linear = true;

  explicit HookeStiffness(Switches& switches) : absolute_(switches.on("absolute_damping")) {}

  template <class Real>
  using Constants = Stiffness<Real>;

  [[nodiscard]] Constants<double> constants(const MaterialPair& m) const {
    return {m.coefficient("kn"), m.coefficient("kt"),
            m.coefficient(absolute_ ? "gamman_abs" : "gamman"),
            m.coefficient(absolute_ ? "gammat_abs" : "gammat")};
  }

  static ForceScale force_scale(const MaterialPair& m) {
    return {.per_length = m.coefficient("kn")};
  }

  template <class Real>
  SCREE_PORTABLE Stiffness<Real> operator()(const Contact<Real>& c,
                                            const Constants<Real>& k) const {
    const Real scale = absolute_ ? Real(1) : c.mass;
    return {.normal = k.normal,
            .tangential = k.tangential,
            .normal_damping = k.normal_damping * scale,
            .tangential_damping = k.tangential_damping * scale};
  }

 private:
  bool absolute_;
};

}  // namespace scree
