#pragma once

#include <vector>

#include "walls/modules/mesh_module.hpp"

namespace scree {

struct WearSettings {
  /// Erosion by impacts, or abrasion by sliding.
  enum class Law : std::uint8_t { finnie, archard };

  Law law = Law::finnie;
  /// Of the wall, for the mass that it has lost.
  std::optional<double> density;
};

/// The depth that particles have worn from each triangle.
class Wear : public MeshModule {
 public:
  /// From all ranks.
  [[nodiscard]] virtual std::vector<double> depths() const = 0;
};

/// Its outputs are the volume that has worn away, and with a density the mass.
std::unique_ptr<MeshModule> make_wear(const WearSettings& settings);

}  // namespace scree
