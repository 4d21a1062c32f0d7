#pragma once

#include <span>

#include "dynamics/hold.hpp"
#include "dynamics/plain_force.hpp"
#include "dynamics/velocity_verlet.hpp"
#include "interactions/contact_model.hpp"
#include "interactions/exact_loads.hpp"
#include "interactions/law_table.hpp"
#include "neighbours/pair.hpp"
#include "particles/new_particle.hpp"
#include "walls/contact_matcher.hpp"
#include "walls/modules/controller.hpp"
#include "walls/modules/fence.hpp"
#include "walls/wall_images.hpp"

// All that the kernels work on. It is plain data, and every span points into the device's memory.
namespace scree::device {

/// Why the kernels have given up. The host still has the state that they started from.
enum class Trouble : std::uint8_t {
  none,
  too_many_pairs,
  too_many_wall_contacts,
  too_many_touches,
  too_large,
  needs_host
};

/// The little that the host reads while steps are being taken.
struct Status {
  /// The step for which the pairs have to be listed anew.
  std::int64_t stale_at = 0;
  /// Which of the two lists is in use.
  int list = 0;
  int trouble = static_cast<int>(Trouble::none);
};

struct ParticleArrays {
  std::span<Sphere> spheres;
  std::span<Motion> motions;
  std::span<Spin> spins;
  std::span<ForceTorque> loads;
  std::span<Groups> groups;
  std::span<Image> images;
  std::span<const ParticleId> ids;
  std::span<const double> masses;
  /// Where each was at the last search.
  std::span<Vec3> anchors;
};

struct Model {
  std::span<const LawData> kernels;
  int type_count = 0;
  /// How many records a contact keeps.
  int width = 0;
};

/// A flat half list. The pairs that one particle has found follow each other.
struct Pairs {
  std::span<Pair> pairs;
  std::span<std::uint8_t> touching;
  std::span<Record> memory;
  std::span<Range> found_by;
  /// It may exceed the room, which is trouble.
  unsigned long long count = 0;
};

/// The loads of this step that lie outside their particles' windows.
struct Outliers {
  std::span<OutlierLoad> loads;
  /// The end of each particle's chain.
  std::span<Index> latest;
  /// It may exceed the room, which is trouble.
  Index count = 0;
};

/// Cells in a hash table, with a level for each halving of the particles' size.
struct Grid {
  static constexpr int most_levels = 16;

  double skin = 0;
  /// Of the cells of level 0.
  double widest = 0;
  /// A bit for each level that has particles.
  unsigned levels = 0;
  /// Each bucket's last particle, and in the upper half the step at which that was so.
  std::span<unsigned long long> buckets;
  /// For each particle: its cell, and the one before it in its bucket.
  std::span<std::uint64_t> cells;
  std::span<Index> earlier;

  [[nodiscard]] constexpr int level_of(double radius) const {
    int level = 0;
    for (double width = widest / 2; level + 1 < most_levels && width >= 2 * radius + skin;
         width /= 2) {
      ++level;
    }
    return level;
  }

  /// A pair is listed by its finer particle, and within a level by the earlier one.
  [[nodiscard]] constexpr Index finder(const Pair& pair, double radius1, double radius2) const {
    const int finer = level_of(radius1) - level_of(radius2);
    return finer > 0 || (finer == 0 && pair.first < pair.second) ? pair.first : pair.second;
  }
};

struct ServoLoop {
  Controller controller;
  ServoState state;
  RigidBody body;
  /// In the mesh's own frame.
  Vec3 reference;
  Fence fence;
  WallLoadSum load;
  /// For the automatic mode: how far "near" is, whether any particle is, and their smallest radius.
  double near_gap;
  int is_near;
  double least_radius;

  [[nodiscard]] constexpr bool particles_near() const { return is_near != 0; }
  [[nodiscard]] constexpr double smallest_radius() const { return least_radius; }
};

struct WallData {
  /// No particle has more contacts with one wall here, or comes within reach of more triangles.
  static constexpr int most_contacts = 8;
  static constexpr int most_touches = 32;

  WallShape shape;
  WallFrame frame;
  WallImages images;
  Model model;
  int type;
  Groups groups;
  /// Each particle has this many places for contacts.
  int seats;
  std::span<std::uint8_t> counts;
  std::span<WallContactState> imprints;
  std::span<Record> memory;
  /// At a mesh: a point of its frame for each particle, and how far from there the particle touches
  /// nothing.
  std::span<Record> clearances;
  ServoLoop* servo;
};

/// What the host has worked out for a wall in one step.
struct WallPlan {
  RigidBody body;
  SurfaceMotion belt;
  double target = 0;
};

struct HoldData {
  Hold hold;
  std::span<double> ways_left;
  std::span<const Vec3> launch_velocities;
};

/// A wall or a body force, by its number.
struct LoadSource {
  bool is_wall;
  int number;
};

struct Scene {
  Status status;
  Box box;
  Periods periods;
  Evaluation evaluation;
  ParticleArrays particles;

  /// With no stages, particles do not meet.
  Model pair_model;
  std::span<const Record> force_scales;
  Outliers outliers;
  std::span<const std::pair<Groups, Groups>> excluded_groups;
  std::span<const std::pair<int, int>> excluded_types;
  Grid grid;
  std::array<Pairs, 2> lists;

  std::span<WallData> walls;
  /// In script order.
  std::span<const LoadSource> loads;
  std::span<const IntegrationRule> integrators;
  std::span<const HoldData> holds;

  /// A row for each step of a leg, with an item for each wall or each body force.
  std::span<WallPlan> wall_plans;
  std::span<PlainForce> forces;
  int force_count = 0;
};

/// Steps that are launched together. They count from 0 at the time that the scene was made.
struct Leg {
  std::int64_t first;
  int steps;
};

/// Launches the kernels of a leg, and does not wait for them. `scene` is on the device; `outline`
/// is its copy on the host.
void launch(Scene* scene, const Scene& outline, const Leg& leg);

}  // namespace scree::device
