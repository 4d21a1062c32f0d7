#pragma once

#include <vector>

#include "math/matrix.hpp"
#include "particles/new_particle.hpp"

namespace scree {

struct Ball {
  Vec3 centre;
  double radius;
};

/// What all spheres of a rigid clump have in common.
struct ClumpBody {
  double spheres = 0;
  double mass = 0;
  /// About the centre of mass, in the clump's own frame.
  SymmetricMatrix inertia;
  /// A zero leaves out that component of the force or the torque.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.spheres, self.mass, self.inertia, self.may_move, self.may_turn);
  }
};

/// What a sphere of a clump carries. A clump's spheres have consecutive IDs, and stay on one rank.
/// The clump's place and motion are those that its first sphere implies.
struct ClumpMember {
  /// The ID of the first sphere; zero for a free particle.
  double clump = 0;
  /// From the centre of mass to this sphere, in the clump's frame and in the laboratory's.
  Vec3 offset{};
  Vec3 arm{};
  /// A point near the clump, with the same bits in all its spheres. It decides their rank.
  Vec3 home{};
  /// Only the first sphere's is up to date.
  Rotation orientation;
  ClumpBody body;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.clump, self.offset, self.arm, self.home, self.orientation, self.body);
  }
};

/// Several spheres that are inserted together.
struct Cluster {
  /// About the centre of mass.
  std::vector<Ball> balls;
  /// Each ball's share of the volume, in which overlaps count once.
  std::vector<double> shares;
  double volume = 0;
  /// For unit density.
  SymmetricMatrix inertia;

  /// Of the smallest ball about the centre of mass that holds them all.
  [[nodiscard]] double reach() const;
};

}  // namespace scree
