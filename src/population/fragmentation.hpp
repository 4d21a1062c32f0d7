#pragma once

#include <vector>

#include "population/distribution.hpp"

namespace scree {

/// The spheres that take the place of one that breaks.
class Fragmentation {
 public:
  struct Fragment {
    /// From the centre of the broken sphere.
    Vec3 offset;
    double radius;
    const ParticleKind* kind;
  };

  /// If the `sizes` are relative, their radii are shares of the broken sphere's.
  Fragmentation(Mixture sizes, bool are_relative);

  /// A smaller sphere cannot be made into two fragments.
  [[nodiscard]] double least_radius_to_break() const;
  /// Of any fragment of a sphere that has at least this radius.
  [[nodiscard]] double least_fragment(double radius) const;
  [[nodiscard]] const Mixture& sizes() const { return sizes_; }

  /// They have the sphere's volume and its centre of mass, so they overlap each other. As far as
  /// their sizes allow, they keep `margin` from its surface.
  [[nodiscard]] std::vector<Fragment> operator()(double radius, double margin,
                                                 Random& random) const;

 private:
  [[nodiscard]] std::vector<Fragment> draw(double radius, Random& random) const;

  Mixture sizes_;
  bool are_relative_;
  /// Of any kind.
  double least_radius_ = infinity;
};

}  // namespace scree
