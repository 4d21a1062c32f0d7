#pragma once

#include "walls/modules/mesh_module.hpp"

namespace scree {

/// A surface that runs over a mesh which itself stays put: a conveyor belt or a turntable.
struct BeltSettings {
  std::array<Expression, 3> velocity;
  Expression angular_velocity;
  Vec3 axis{};
  Vec3 origin{};
};

std::unique_ptr<MeshModule> make_belt(BeltSettings settings);

}  // namespace scree
