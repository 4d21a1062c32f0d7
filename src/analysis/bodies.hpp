#pragma once

#include <vector>

#include "base/range.hpp"
#include "domain/cell.hpp"
#include "particles/groups.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Engine;
class Particles;

/// A free sphere, or a whole clump.
struct Body {
  /// That of its first sphere.
  ParticleId id;
  /// Those of any of its spheres.
  Groups groups;
  double mass, volume;
  /// Of mass, within the box.
  Vec3 centre;
  /// Less the cell's own flow.
  Vec3 velocity;
  Vec3 force;
  /// That of its first sphere.
  int type;

  /// Of the sphere, or the disc, that has its volume.
  [[nodiscard]] double diameter(int dimension) const {
    return dimension == 3 ? std::cbrt(6 / pi * volume) : std::sqrt(4 / pi * volume);
  }
};

/// Those of this rank, in no particular order.
struct Bodies {
  Bodies(const Particles& particles, const Cell& cell);

  std::vector<Body> all;
  /// For each sphere, where its body is in that list; -1 if it has been removed.
  std::vector<Index> of_sphere;
  /// On any rank.
  bool has_bodies;
};

/// A contact as one of its bodies meets it.
struct ContactEnd {
  Index body;
  /// The other body's ID, or minus the number of a wall.
  std::int64_t partner;
  Vec3 normal;
  /// From the centre of mass to that of the other body, or to the point of a wall.
  Vec3 branch;
  /// On this body.
  Vec3 force;
  /// Or is bonded. If not, only a liquid bridge joins the two.
  bool touches;

  [[nodiscard]] bool is_at_wall() const { return partner < 0; }
};

/// Those of this rank's bodies, in no particular order. All ranks must call this.
std::vector<ContactEnd> contact_ends(const Engine& simulation, const Bodies& bodies, bool walls);

}  // namespace scree
