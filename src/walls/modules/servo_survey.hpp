#pragma once

#include "walls/modules/controller.hpp"
#include "walls/modules/mesh_module.hpp"

namespace scree {

/// Looks at this rank's particles for a servo in automatic mode, but only when the answer may have
/// changed. Kernels decide that, so the host does not wait.
class ServoSurvey {
 public:
  struct Findings {
    ServoSurroundings surroundings;
    /// How many particles each of the two searches has to look at in this step.
    Index near_search = 0;
    Index radius_search = 0;
    std::int64_t removed = 0;
  };

  void prepare(const MeshSurroundings& surroundings);
  void look(const MeshFeedback& feedback, const MeshSurface& surface);
  [[nodiscard]] const Mirrored<Findings>& findings() const { return findings_; }

 private:
  double near_gap_ = 0;
  double planned_radius_ = infinity;
  /// The revision of the particles and the edits, as of the last look.
  std::pair<std::int64_t, std::int64_t> seen_{-1, -1};
  Mirrored<Findings> findings_{"surroundings of a servo", {}};
};

}  // namespace scree
