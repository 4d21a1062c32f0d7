#pragma once

#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "particles/body_list.hpp"
#include "particles/field.hpp"
#include "particles/particle_view.hpp"
#include "particles/polyhedron_table.hpp"

namespace scree {

/// The particles of this rank. Their order means nothing, and changes only in `reorder`: a removed
/// particle keeps its place until then, so lists of indices stay valid. Ghosts follow them in the
/// fields that have them, until particles are added or reordered.
///
/// The fields live where the `executor` runs kernels, which use a `view`. On the host, the use of
/// a field fetches that field alone.
class Particles : public ParticleProperties<Particles> {
 public:
  Particles();

  /// Half of all indices are kept for ghosts.
  static constexpr Index most = std::numeric_limits<Index>::max() / 2;

  Field<ParticleId, std::int64_t> id{"id"};
  Field<Groups, std::int64_t> groups{"groups"};
  Field<Sphere> sphere{"position_radius"};
  Field<Motion> motion{"velocity_inverse_mass"};
  Field<Spin> spin{"omega_type"};
  Field<ForceTorque> load{"force_torque"};
  Field<double> mass{"mass"};
  Field<double> density{"density"};
  Field<Image, std::int64_t> image{"image"};
  bool are_discs = false;

  [[nodiscard]] const Executor& executor() const { return exec_; }
  void set_executor(const Executor& exec) { exec_ = exec; }
  /// `written` consists of `writes`.
  ParticleView view(const Executor& exec, unsigned written);
  [[nodiscard]] ParticleView view(const Executor& exec) const;

  [[nodiscard]] bool has_bodies() const { return members_ != nullptr; }
  /// All ranks must call this before any has a body.
  void allow_bodies();
  /// Only for a particle that is `in_a_body`.
  BodyMember& member(Index i) { return (*members_)[i]; }
  [[nodiscard]] const BodyMember& member(Index i) const { return (*members_)[i]; }
  [[nodiscard]] const BodyState& body_state(Index i) const { return (*body_states_)[i]; }
  /// Makes a particle a member, with a share of the body's mass.
  void join_body(Index i, const BodyMember& as, const BodyState& of, double share);
  /// Makes it a free sphere again, which keeps its share of the mass.
  void leave_body(Index i);
  /// Within a task, the list must be up to date already.
  [[nodiscard]] const BodyList& bodies() const {
    body_list_.update(*this);
    return body_list_;
  }
  /// Moves a sphere as its body moves.
  void set_body_motion(Index i, const Vec3& velocity, const Vec3& omega);

  [[nodiscard]] bool has_shapes() const { return shapes_ != nullptr; }
  /// All ranks must call this before any particle has a shape. A rebuild must follow.
  void allow_shapes();
  [[nodiscard]] const ParticleShape& shape(Index i) const { return std::as_const(*shapes_)[i]; }
  /// The particle must be in a body, or be about to join one.
  void set_shape(Index i, const ParticleShape& shape) { (*shapes_)[i] = shape; }
  PolyhedronTable polyhedra;

  /// Numbers that only some scripts give, and that are zero otherwise: the molecule of a sphere,
  /// and its clump code. All ranks must ask for a field before any writes to it.
  Field<double>& molecule_field();
  Field<double>& clump_code_field();
  [[nodiscard]] double molecule(Index i) const { return molecules_ ? molecules_->span()[i] : 0; }
  /// The highest of all ranks, which all must ask.
  [[nodiscard]] double last_molecule() const;
  [[nodiscard]] double clump_code(Index i) const {
    return clump_codes_ ? clump_codes_->span()[i] : 0;
  }

  void set_dimension(int dimension) { are_discs = dimension == 2; }

  /// The number of places, those of removed particles included.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index size_with_ghosts() const { return static_cast<Index>(id.size()); }
  [[nodiscard]] Index count() const {
    // Fetching that may let a device sort the particles.
    const Index vacant = vacancies();
    return size() - vacant;
  }
  /// How many particles have been added or removed since the last `reorder`.
  [[nodiscard]] Index disorder() const { return added_ + vacancies(); }

  /// Changes whenever the particles get new IDs.
  [[nodiscard]] std::int64_t renumberings() const { return renumberings_; }
  /// Changes whenever a particle is added or moves to another index.
  [[nodiscard]] std::int64_t revision() const { return revision_; }

  /// The highest ID that any rank has given. All ranks must keep it in step.
  [[nodiscard]] ParticleId last_id() const { return last_id_; }
  void use_ids_to(ParticleId last) { last_id_ = std::max(last_id_, last); }

  /// Adds a particle, which must have its ID, and returns its index.
  Index add(const NewParticle& particle);
  void remove(Index i);
  void set_mass(Index i, double value);
  /// Not for a part of a body. A shape is scaled, and its inertia follows.
  void resize(Index i, double radius, double new_mass);
  /// Gives every particle, ghosts too, a new ID. Their order must not change.
  void renumber(const Renumbering& new_id, ParticleId last);
  /// Tells the contact laws which particles are frozen.
  void mark_frozen(Groups frozen);

  /// A further field. It is sorted and saved with the others for as long as
  /// somebody holds it.
  std::shared_ptr<Field<double>> extra_field(const std::string& name, double initial = 0);
  Field<double>* find_extra_field(const std::string& name);
  [[nodiscard]] const Field<double>* find_extra_field(const std::string& name) const;
  /// For a copy that becomes a fragment, with this share of the mass and this offset.
  void inherit_extra_fields(Index i, double share, const Vec3& offset);
  /// Those from a restart that nobody has claimed may be spared.
  void drop_unheld_fields(bool spare_unclaimed = false);

  /// The extra fields that ghosts have.
  [[nodiscard]] std::vector<Field<double>*> ghost_scalars() const;
  /// The fields that ghosts have of some particles, for another rank to add with `unpack_ghosts`.
  void pack_ghosts(std::span<const Index> indices, MessageBuffer& buffer) const;
  void unpack_ghosts(MessageBuffer& buffer);
  void drop_ghosts();
  /// All fields of some particles, for another rank to add with `unpack`.
  void pack(std::span<const Index> indices, MessageBuffer& buffer) const;
  void unpack(MessageBuffer& buffer);

  /// Gives the threads their particles: see `ThreadPartitions`. That holds for as long as there are
  /// so many.
  void set_partitions(std::vector<Index> starts) { partition_starts_ = std::move(starts); }
  [[nodiscard]] ThreadPartitions partitions() const { return partitions_of(size_); }

  /// `order` lists the index of every particle that has not been removed.
  void reorder(const Mirrored<Index>& order);

  [[nodiscard]] std::vector<Index> in_id_order(Groups any_of = all_particles) const;
  [[nodiscard]] std::unordered_map<ParticleId, Index> index_by_id() const;

  void save(State& state) const;
  void restore(const State& state);

 private:
  template <class Self, class Action>
  static void for_each_field(Self& self, const Action& action);
  [[nodiscard]] Index vacancies() const {
    return static_cast<Index>(removed_.value() - removed_before_reorder_);
  }
  [[nodiscard]] ThreadPartitions partitions_of(Index count) const {
    return partition_starts_.back() == count ? ThreadPartitions(partition_starts_)
                                             : exec_.partitions_of(count);
  }
  /// Before the fields grow by `count`.
  void make_room(std::size_t count);

  std::map<std::string, std::shared_ptr<Field<double>>> extra_fields_;
  std::unique_ptr<Field<BodyMember>> members_;
  std::unique_ptr<Field<BodyState>> body_states_;
  std::unique_ptr<Field<ParticleShape>> shapes_;
  std::shared_ptr<Field<double>> molecules_;
  std::shared_ptr<Field<double>> clump_codes_;
  mutable BodyList body_list_;
  Executor exec_;
  std::vector<Index> partition_starts_{0, 0};
  std::set<std::string> unclaimed_fields_;
  Mirrored<Word64> scratch_{"sorting scratch"};
  /// IDs are never used twice, so that a track in the output is always one particle's.
  ParticleId last_id_ = 0;
  std::int64_t revision_ = 0;
  std::int64_t renumberings_ = 0;
  Index size_ = 0;
  Index added_ = 0;
  Mirrored<std::int64_t> removed_{"number removed", 0};
  std::int64_t removed_before_reorder_ = 0;
};

}  // namespace scree
