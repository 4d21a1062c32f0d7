#pragma once

#include "dialects/session.hpp"
#include "interactions/bonds/bond.hpp"
#include "particles/particles.hpp"
#include "support/sandbox.hpp"

namespace scree {

/// Spheres of radius 0.01 in the box of `Sandbox::start`.
class BondSandbox : public Sandbox {
 protected:
  static constexpr double radius = 0.01;
  static constexpr double area = pi * radius * radius;
  static constexpr double mass = test_mass(radius);

  BondSandbox() { start(); }

  /// Gives both types each of these properties, as in "maxTauBond 1e6 maxSigmaBond 2e6".
  void set_properties(std::string_view names_and_values) {
    const std::vector<std::string_view> words = split_words(names_and_values);
    for (std::size_t k = 0; k < words.size(); k += 2) {
      run(fmt::format("fix {0} all property/global {0} peratomtypepair 2 {1} {1} {1} {1}", words[k],
                      words[k + 1]));
    }
  }

  /// The laws of `cohesion bond`, whose bonds are made at the start of the next run.
  std::string cement(const std::string& switches = "") {
    set_properties(
        "radiusMultiplierBond 1 normalBondStiffnessPerUnitArea 1e8 "
        "tangentialBondStiffnessPerUnitArea 4e7 createDistanceBond 0.035 maxDistanceBond 1");
    run("fix when all property/global tsCreateBond scalar $(step)");
    return "model hertz tangential history cohesion bond dampingBond off " + switches;
  }

  std::vector<BondReport> bonds() { return session().simulation.bond_reports(true, true); }
  const Particles& particles() { return session().simulation.particles(); }

  Vec3 momentum() {
    Vec3 sum{};
    for (const Index i : particles().in_id_order())
      sum += particles().mass[i] * particles().motion[i].velocity;
    return sum;
  }
  Vec3 angular_momentum() {
    Vec3 sum{};
    for (const Index i : particles().in_id_order()) {
      const auto& [centre, own] = particles().sphere[i];
      sum += particles().mass[i] * (cross(centre, particles().motion[i].velocity) +
                                    0.4 * own * own * particles().spin[i].omega);
    }
    return sum;
  }
};

}  // namespace scree
