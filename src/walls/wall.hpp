#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "interactions/friction_state.hpp"
#include "particles/migration.hpp"
#include "walls/heat_area.hpp"
#include "walls/wall_partition.hpp"

namespace scree {

/// Who feels a wall, and by which laws.
struct WallSettings {
  Groups group = all_particles;
  ModelSettings model;
  HeatArea heat_area;
};

/// The contacts between particles and one surface, from step to step.
class Wall {
 public:
  /// Only particles in the group `only` can ever feel it.
  Wall(const Surface& surface, int type, Groups only = all_particles)
      : surface_(surface), type_(type), only_(only) {}

  [[nodiscard]] int type() const { return type_; }
  /// Without one, no heat passes.
  std::optional<double> temperature;
  [[nodiscard]] const HeatArea& heat_area() const { return heat_area_; }
  /// Its place among the walls that act, from 1, and among such meshes, from 0. For reports.
  int number = 0;
  int mesh_number = -1;

  void prepare(const WallSettings& settings, const Materials& materials, const Box& box,
               const Particles& particles);
  [[nodiscard]] bool is_wet() const { return range_ > 1; }
  /// Whether its normal force is in proportion to the overlap.
  [[nodiscard]] bool is_linear() const { return is_linear_; }
  void follow_box(const Box& box) { images_ = WallImages(surface_, box); }
  void renumber(const Renumbering& new_id);
  /// For a surface that no longer acts on particles.
  void forget_contacts();
  [[nodiscard]] bool acts() const { return !partitions_.empty(); }

  /// Sends contacts after their particles.
  void pack(Migration& migration) const;
  void unpack(std::vector<Migration::Arrival>& arrivals);

  /// Lists what is within a skin of each particle. If the particles have been reordered since the
  /// last time, `new_index` says where each went, or has -1.
  void rebuild(const Particles& particles, const ThreadPartitions& partitions, double skin,
               double dt, std::span<const Index> new_index);
  /// Takes note of the surface's pose, and says how far any part has moved since the rebuild.
  double follow_surface();

  /// Finds a share's contacts and evaluates them.
  void meet(const Particles& particles, int partition, const Evaluation& evaluation);
  /// The same in three parts, so that each contact knows at how many points its whole clump
  /// touches.
  void find_contacts(const Particles& particles, int partition, const Evaluation& evaluation);
  void count_points_of_clumps(const Particles& particles);
  void evaluate(const Particles& particles, int partition, const Evaluation& evaluation);
  void add_loads(Particles& particles, int partition, Range chunk) const {
    partitions_[partition].add_loads(particles, chunk);
  }

  [[nodiscard]] const WallPartition& partition(int number_of_share) const {
    return partitions_[number_of_share];
  }

  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (const WallPartition& partition : partitions_) partition.for_each_contact(visit);
  }
  /// Calls `visit(i)` for the particles that the last rebuild found near.
  template <class Visit>
  void for_each_near(const Visit& visit) const {
    for (const WallPartition& partition : partitions_) partition.for_each_near(visit);
  }
  [[nodiscard]] std::vector<WallContact> all_contacts() const;
  /// They may be in any order. A rebuild must follow.
  void replace_contacts(std::span<const WallContact> contacts);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const ContactModel& model() const { return *model_; }
  [[nodiscard]] const WallImages& images() const { return images_; }
  [[nodiscard]] Groups groups() const { return groups_; }

  /// Whether the surface of any particle, on any rank, is within `gap` of the wall.
  [[nodiscard]] bool any_particle_within(const Particles& particles, double gap) const;

  [[nodiscard]] FrictionReader friction_reader() const { return FrictionReader(history_names_); }
  /// Appends this rank's contacts.
  void report(const Particles& particles, std::vector<ContactReport>& reports) const;

  void save(State& state) const;
  void load(const State& state);

 private:
  [[nodiscard]] WallPartition::Scene scene(const Particles& particles, double dt) const {
    return {particles, surface_, frame_, images_, range_, dt};
  }

  const Surface& surface_;
  int type_;
  Groups only_;
  /// A particle must be in all of these.
  Groups groups_ = all_particles;
  std::unique_ptr<ContactModel> model_;
  HeatArea heat_area_;
  bool is_linear_ = false;
  std::string history_names_;
  /// It acts up to this many radii from a centre.
  double range_ = 1;
  WallFrame frame_;
  WallImages images_;
  Pose pose_at_rebuild_;
  /// The lists hold only the images of these axes.
  std::array<bool, 3> repeats_at_rebuild_{};
  std::vector<WallPartition> partitions_;
  /// True from `load` until the contacts have found their particles.
  bool unresolved_ = false;
};

/// The laws of all walls that have none of their own: solid meshes, and some primitives.
class CommonWallModel final : public Fix {
 public:
  explicit CommonWallModel(WallSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const WallSettings& settings() const { return settings_; }

 private:
  WallSettings settings_;
};

}  // namespace scree
