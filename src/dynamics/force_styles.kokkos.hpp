#pragma once

#include "dynamics/force_styles.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {

/// Calls `force(particles, i)` for each particle of a group. `Force::written` says what it changes.
template <class Force>
class FunctorForce final : public BodyForce {
 public:
  FunctorForce(Groups group, const Force& force) : group_(group), force_(force) {}

  struct Kernel {
    ParticleView particles;
    Groups group;
    Force force;

    KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
      if (particles.in(i, group)) force(particles, i);
    }
  };

  ParticleOperation operation(const Pass& /*pass*/) override {
    return {[this](const Chunk& chunk) {
      for_each(chunk, "body force", Kernel{chunk.particles(Force::written), group_, force_});
    }};
  }

 private:
  Groups group_;
  Force force_;
};

template <class Force>
std::unique_ptr<BodyForce> make_body_force(Groups group, const Force& force) {
  return std::make_unique<FunctorForce<Force>>(group, force);
}

}  // namespace scree
