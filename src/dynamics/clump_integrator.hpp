#pragma once

#include <span>
#include <vector>

#include "base/fix.hpp"
#include "dynamics/integrator.hpp"
#include "particles/clump.hpp"
#include "particles/clump_list.hpp"

namespace scree {

/// Moves all clumps as rigid bodies, by velocity Verlet.
class ClumpIntegrator final : public Fix, public Integrator {
 public:
  /// For all clumps, on top of their own flags.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};

  void move(const Integrator::Scene& scene) override;
  void prepare_contacts(const Integrator::Scene& scene) override;
  void finish(const Integrator::Scene& scene) override;

 private:
  using Members = std::span<const Index>;

  /// Half a kick, and then a drift for this long.
  void advance(const Integrator::Scene& scene, double drift_time);
  void advance(const Integrator::Scene& scene, Members spheres, double drift_time) const;

  ClumpList clumps_;
};

/// Removes what is left of this rank's clumps that have lost a sphere, and counts those spheres.
std::int64_t remove_broken_clumps(Particles& particles);

/// Some of this rank's particles, and its other spheres of the clumps that any rank has named.
std::vector<Index> with_whole_clumps(const Particles& particles, std::vector<Index> chosen);

}  // namespace scree
