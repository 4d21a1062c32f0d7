#include "analysis/overlap_watch.hpp"

#include "analysis/overlap.hpp"
#include "engine/crushing.hpp"
#include "engine/engine.hpp"

namespace scree {

bool OverlapWatch::due(Step step) const { return step % Engine::steps_between_looks == 0; }

void OverlapWatch::observe(const Engine& simulation) {
  // Softened grains reach a fifth of a radius in ordinary impacts.
  constexpr double deep = 0.3;
  const auto [overlap, particle] = deepest_overlap(simulation);
  if (overlap < deep) return;
  log_.warn_once("deep overlap",
                 fmt::format("at step {}, particle {} has an overlap of {:.0f}% of a radius, far "
                             "beyond the valid range of the contact laws; the particle is too soft "
                             "for its load or impact speed, or was created with this overlap",
                             simulation.clock().step, particle, 100 * overlap));
  check_none_is_crushed(simulation.particles(), simulation.walls(), simulation.setup().cell,
                        simulation.clock().step);
}

}  // namespace scree
