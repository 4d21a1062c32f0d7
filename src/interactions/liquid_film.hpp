#pragma once

#include <memory>

#include "interactions/contact.hpp"
#include "interactions/materials.hpp"
#include "math/exact_sum.hpp"
#include "particles/particles.hpp"

namespace scree {

/// The films as a traversal sees them.
struct LiquidView {
  /// Over each particle's volume. Ghosts have one too.
  const double* contents = nullptr;
  BoundedSum* gains = nullptr;

  template <class Increase = PlainIncrease>
  SCREE_PORTABLE void add(Index i, double radius, double volume,
                          const Increase& increase = {}) const {
    gains[i].add(BoundedSum::split(volume / sphere_volume(radius), 1024.0), increase);
  }
};

/// The liquid on the particles' surfaces, which bridges pass from one to another.
class LiquidFilm {
 public:
  /// Gives the particles their films, if they have none.
  static std::shared_ptr<Field<double>> field_in(Particles& particles, const Materials& materials);

  LiquidFilm(Particles& particles, const Materials& materials);

  /// Before and after a step's contacts.
  void begin_step(const Executor& exec);
  void end_step(const Executor& exec);
  /// Between those.
  LiquidView on(const Executor& exec) { return {field_->read(exec), gains_.write(exec)}; }
  [[nodiscard]] const double* contents(const Executor& exec) const { return field_->read(exec); }

 private:
  const Particles& particles_;
  std::shared_ptr<Field<double>> field_;
  Mirrored<BoundedSum> gains_{"gains of liquid"};
};

}  // namespace scree
