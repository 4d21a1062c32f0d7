#include "walls/modules/mesh_module.kokkos.hpp"

namespace scree {

const Complaint& runaway_complaint() {
  static const Complaint complaint = [](const std::array<double, 3>& /*numbers*/) {
    throw Error("the motion of this mesh is no longer finite");
  };
  return complaint;
}

const Complaint& tilt_complaint() {
  static const Complaint complaint = [](const std::array<double, 3>& /*numbers*/) {
    throw Error(
        "an infinite wall can rotate only about its own normal or axis; to tilt a wall, use a "
        "rectangle, a disk, a cylinder with ends, or a mesh");
  };
  return complaint;
}

namespace {

struct Rest {
  KOKKOS_INLINE_FUNCTION void operator()(WallState& /*wall*/) const {}
};

}  // namespace

void bring_to_rest(const MeshMove& move) {
  move_mesh(move, "stop mesh", [](const Executor& /*task*/) { return Rest{}; });
}

}  // namespace scree
