#pragma once

#include <optional>

#include "domain/region.hpp"
#include "particles/particle_view.hpp"

namespace scree {

class Particles;

/// The particles of a group whose centres lie in a region.
struct Selection {
  Groups group = all_particles;
  std::optional<Region> region;

  struct View {
    Groups group;
    RegionView region;

    [[nodiscard]] SCREE_PORTABLE bool holds(const ParticleView& particles, Index i) const {
      return particles.in(i, group) && region.contains(particles.sphere[i].centre);
    }
  };

  [[nodiscard]] bool holds(const Particles& particles, Index i) const;
  [[nodiscard]] bool is_portable() const { return !region || region->is_portable(); }
  [[nodiscard]] View on(const Executor& exec) const {
    return {group, region ? region->on(exec) : RegionView{}};
  }
};

}  // namespace scree
