#pragma once

#include "base/fix.hpp"
#include "dynamics/integrator.hpp"

namespace scree {

/// Moves all clumps as rigid bodies, by velocity Verlet.
class ClumpIntegrator final : public Fix, public Integrator {
 public:
  /// For all clumps, on top of their own flags.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};

  [[nodiscard]] bool moves_clumps() const override { return true; }
  void move(const MoveContext& context) override { advance(context, context.clock.dt); }
  void prepare_contacts(const MoveContext& context) override;
  void finish(const MoveContext& context) override { advance(context, 0); }

 private:
  /// Half a kick, and then a drift for this long.
  void advance(const MoveContext& context, double drift_time);
};

}  // namespace scree
