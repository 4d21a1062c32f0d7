#pragma once

#include <span>
#include <vector>

#include "forces/mover.hpp"
#include "insert/editor.hpp"
#include "particles/clump.hpp"
#include "particles/clump_list.hpp"

namespace scree {

/// Moves all clumps as rigid bodies, by velocity Verlet. What is left of a clump that has lost a
/// sphere is removed.
class Clumps final : public Editor, public Mover {
 public:
  /// For all clumps, on top of their own flags.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};

  Edit begin_run(const Editor::Scene& /*scene*/) override { return Edit::none; }
  Edit edit(const Editor::Scene& scene) override;
  void move(const Mover::Scene& scene) override;
  void finish(const Mover::Scene& scene) override;

 private:
  using Members = std::span<const Index>;

  /// Half a kick, and then a drift for this long.
  void advance(const Mover::Scene& scene, double drift_time);
  void advance(const Mover::Scene& scene, Members spheres, double drift_time) const;

  ClumpList clumps_;
};

}  // namespace scree
