#pragma once

#include <memory>
#include <vector>

#include "interactions/materials.hpp"
#include "math/exact_sum.hpp"
#include "particles/particles.hpp"

namespace scree {

class Halo;

/// The liquid on the particles' surfaces, which bridges pass from one to another.
class LiquidFilm {
 public:
  /// Gives the particles their films, if they have none.
  static std::shared_ptr<Field<double>> field_in(Particles& particles, const Materials& materials);

  LiquidFilm(Particles& particles, const Materials& materials)
      : field_(field_in(particles, materials)) {}

  void begin_step(const Particles& particles, const Halo& halo);
  /// Over the particle's volume. Ghosts have one too.
  [[nodiscard]] double content(Index i) const { return contents_[i]; }
  /// Only the thread that owns the particle may call this.
  void add(Index i, double radius, double volume) {
    gains_[i].add(volume / sphere_volume(radius), 1024);
  }
  void end_step();

 private:
  std::shared_ptr<Field<double>> field_;
  std::vector<double> contents_;
  std::vector<BoundedSum> gains_;
};

}  // namespace scree
