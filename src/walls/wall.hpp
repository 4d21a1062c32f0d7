#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fix.hpp"
#include "domain/cell.hpp"
#include "interactions/conduction.hpp"
#include "interactions/friction_state.hpp"
#include "particles/chunk.hpp"
#include "particles/step_reduction.hpp"
#include "walls/wall_bonds.hpp"
#include "walls/wall_partition.hpp"

namespace scree {

class Migration;

/// Who feels a wall, and by which laws.
struct WallSettings {
  Groups group = all_particles;
  ModelSettings model;
  HeatArea heat_area;
};

/// The contacts between particles and one surface, from step to step.
class Wall {
 public:
  /// What one evaluation of the contacts works on.
  struct Pass {
    const Particles& particles;
    /// Null if no wall or pair is wet.
    LiquidFilm* liquid;
    Evaluation evaluation;
  };

  /// Only particles in the group `only` can ever feel it.
  Wall(Surface& surface, int type, Groups only = all_particles)
      : surface_(surface), type_(type), only_(only) {}

  [[nodiscard]] int type() const { return type_; }
  /// Without one, no heat passes.
  std::optional<double> temperature;
  /// Without one, it is dry. It belongs to a module.
  WallFilm* film = nullptr;
  [[nodiscard]] WallFilm::View film_on(const Executor& exec) const {
    return film != nullptr ? film->on(exec) : WallFilm::View{};
  }
  [[nodiscard]] const HeatArea& heat_area() const { return heat_area_; }
  /// Its place among the walls that act, from 1, and among such meshes, from 0. For reports.
  int number = 0;
  int mesh_number = -1;

  void prepare(const WallSettings& settings, const Materials& materials, const Cell& cell,
               const Particles& particles, Precision precision);
  /// After that.
  [[nodiscard]] const ContactModel& model() const { return *model_; }
  [[nodiscard]] bool is_wet() const { return model_ != nullptr && model_->is_wet(); }
  /// Whether its normal force is in proportion to the overlap.
  [[nodiscard]] bool is_linear() const { return model_->is_linear(); }
  /// For a box that has changed.
  void follow_cell(const Executor& control, const Cell& cell, Mirrored<StepReduction>& reduction);
  void renumber(const Renumbering& new_id);
  /// For a surface that no longer acts on particles.
  void forget_contacts();
  [[nodiscard]] bool acts() const { return acts_; }

  // A rebuild, in this order.

  /// Takes the contacts out of the lists.
  void carry(const Executor& exec);
  void pack(Migration& migration) const;
  void unpack(Migration& migration);
  /// Lists what is within a skin of each particle. If the particles have been reordered,
  /// `new_index` says where each went, or has -1.
  void rebuild(const Particles& particles, const ThreadPartitions& partitions, double skin,
               double dt, const Mirrored<Index>* new_index);

  // A step. The host's threads each take their partition; a device has one.

  /// Finds the contacts and evaluates them.
  void meet(const Executor& exec, const Pass& pass, int partition);
  /// The same in three parts, so that each contact knows at how many points its whole body
  /// touches.
  void find_contacts(const Executor& exec, const Pass& pass, int partition);
  void count_points_of_bodies(const Executor& exec, const Particles& particles);
  void evaluate(const Executor& exec, const Pass& pass, int partition);
  void add_loads(const Chunk& chunk) const;

  /// All contacts of this rank are in these.
  [[nodiscard]] std::span<const WallPartition> partitions() const {
    return is_carrying_ ? std::span(&carried_, 1) : std::span(partitions_);
  }
  /// The same within a step, for a change to their history.
  std::span<WallPartition> edit_partitions() { return partitions_; }
  [[nodiscard]] std::int64_t near_count() const;
  /// These two are for the host.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (const WallPartition& partition : partitions()) {
      const WallContacts contacts = partition.contacts(Executor());
      for (Index k = 0; k < *contacts.count; ++k) visit(std::as_const(contacts[k]));
    }
  }
  /// Calls `visit(i)` for the particles that the last rebuild found near.
  template <class Visit>
  void for_each_near(const Visit& visit) const {
    for (const WallPartition& partition : partitions_) {
      for (const NearWall& near : partition.near.span()) visit(near.particle);
    }
  }
  /// The host changes all contacts, and removes those for which this returns false. A rebuild must
  /// follow.
  void edit_contacts(const std::function<bool(WallContact&)>& edit);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const WallImages& images() const { return surface_.state().value().images; }
  WallBonds& bonds() { return bonds_; }
  [[nodiscard]] const WallBonds& bonds() const { return bonds_; }
  [[nodiscard]] Groups groups() const { return groups_; }
  [[nodiscard]] FrictionReader friction_reader() const { return FrictionReader(history_names_); }
  /// Appends this rank's contacts, with what its bonds carry.
  void report(const Particles& particles, double dt, std::vector<ContactReport>& reports) const;

  void save(State& state) const;
  void load(const State& state);

 private:
  void silence_bonded(const Executor& exec, int partition);
  [[nodiscard]] std::vector<WallContact> all_contacts() const;
  void replace_contacts(std::span<const WallContact> contacts);
  [[nodiscard]] WallScene scene(const Executor& exec, const Particles& particles, double dt) const;
  [[nodiscard]] WallEvaluation evaluation_of(const Executor& exec, const Pass& pass) const;

  Surface& surface_;
  WallBonds bonds_{surface_};
  int type_;
  Groups only_;
  /// A particle must be in all of these.
  Groups groups_ = all_particles;
  std::unique_ptr<ContactModel> model_;
  HeatArea heat_area_;
  bool acts_ = false;
  bool meets_shapes_ = false;
  std::string history_names_;
  /// It acts up to this many radii from a centre.
  double range_ = 1;

  std::vector<WallPartition> partitions_;
  std::vector<HostWallTraversal> traversals_;
  std::int64_t evaluations_ = 0;
  Mirrored<Index> body_points_{"points at which each clump touches"};

  /// Between two lists, the contacts are here.
  WallPartition carried_;
  Mirrored<Index> first_carried_{"first carried contact of each particle"};
  bool is_carrying_ = false;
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
