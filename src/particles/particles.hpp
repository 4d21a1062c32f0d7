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

#include "particles/clump.hpp"
#include "particles/field.hpp"
#include "particles/new_particle.hpp"
#include "particles/records.hpp"

namespace scree {

/// What a contact needs to know of a particle that another rank owns.
struct Ghost {
  Sphere sphere;
  Motion motion;
  Spin spin;
  ParticleId id;
  Groups groups;
};

/// The particles of this rank. Their order means nothing, and changes only in `reorder`: a removed
/// particle keeps its place until then, so lists of indices stay valid. Ghosts follow them in the
/// fields that a `Ghost` has, until particles are added or reordered.
class Particles {
 public:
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

  [[nodiscard]] bool has_clumps() const { return clumps_ != nullptr; }
  /// All ranks must call this before any has a clump.
  void allow_clumps();
  /// Only for a particle that is `in_a_clump`.
  ClumpMember& member(Index i) { return (*clumps_)[i]; }
  [[nodiscard]] const ClumpMember& member(Index i) const { return (*clumps_)[i]; }
  /// Makes a sphere a member, with a share of the clump's mass.
  void join_clump(Index i, const ClumpMember& as, double share);
  /// From the centre of mass of the body that a sphere belongs to.
  [[nodiscard]] Vec3 arm(Index i) const { return in(i, in_a_clump) ? member(i).arm : Vec3{}; }
  /// The point that decides which rank owns that body.
  [[nodiscard]] Vec3 home(Index i) const {
    return in(i, in_a_clump) ? member(i).home : sphere[i].centre;
  }
  /// The ID of that body's first sphere.
  [[nodiscard]] ParticleId body_id(Index i) const {
    return in(i, in_a_clump) ? static_cast<ParticleId>(member(i).clump) : id[i];
  }
  [[nodiscard]] double share_of_body(Index i) const {
    return in(i, in_a_clump) ? mass[i] / member(i).body.mass : 1;
  }
  /// Moves a sphere as its body moves.
  void set_body_motion(Index i, const Vec3& velocity, const Vec3& omega);

  void set_dimension(int dimension) { discs_ = dimension == 2; }
  [[nodiscard]] double volume_for(double radius) const {
    return discs_ ? pi * radius * radius : sphere_volume(radius);
  }
  /// In a clump, where spheres overlap, this is a share of the whole.
  [[nodiscard]] double solid_volume(Index i) const {
    return in(i, in_a_clump) ? mass[i] / density[i] : volume_for(sphere[i].radius);
  }
  /// A particle's moment of inertia is this times m r^2.
  [[nodiscard]] double inertia_factor() const { return discs_ ? 0.5 : 0.4; }

  /// The number of places, those of removed particles included.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index size_with_ghosts() const { return static_cast<Index>(id.size()); }
  [[nodiscard]] Index count() const { return size() - removed_; }
  /// How many particles have been added or removed since the last `reorder`.
  [[nodiscard]] Index disorder() const { return added_ + removed_; }

  /// Changes whenever a particle is added or moves to another index.
  [[nodiscard]] std::int64_t revision() const { return revision_; }

  [[nodiscard]] bool in(Index i, Groups any_of) const { return (groups[i] & any_of) != 0; }
  [[nodiscard]] bool in_all(Index i, Groups all_of) const { return (groups[i] & all_of) == all_of; }
  [[nodiscard]] int type(Index i) const { return static_cast<int>(spin[i].type); }

  /// The highest ID that any rank has given. All ranks must keep it in step.
  [[nodiscard]] ParticleId last_id() const { return last_id_; }
  void use_ids_to(ParticleId last) { last_id_ = std::max(last_id_, last); }

  /// Adds a particle, which must have its ID, and returns its index.
  Index add(const NewParticle& particle);
  void remove(Index i);
  void set_mass(Index i, double value);
  /// Gives every particle, ghosts too, a new ID. Their order must not change.
  void renumber(const Renumbering& new_id, ParticleId last);
  /// Tells the contact laws which particles are frozen.
  void mark_frozen(Groups frozen);

  /// A further field. It is sorted and saved with the others for as long as
  /// somebody holds it.
  std::shared_ptr<Field<double>> extra_field(const std::string& name, double initial = 0);
  Field<double>* find_extra_field(const std::string& name);
  [[nodiscard]] const Field<double>* find_extra_field(const std::string& name) const;
  /// Those from a restart that nobody has claimed may be spared.
  void drop_unheld_fields(bool spare_unclaimed = false);

  [[nodiscard]] Ghost as_ghost(Index i) const {
    return {sphere[i], motion[i], spin[i], id[i], groups[i]};
  }
  void add_ghosts(std::span<const Ghost> ghosts);
  void drop_ghosts() { resize_ghost_fields(size_); }

  /// All fields of some particles, for another rank to add with `unpack`.
  void pack(std::span<const Index> indices, MessageBuffer& buffer) const;
  void unpack(MessageBuffer& buffer);

  /// `order` lists the index of every particle that has not been removed.
  void reorder(std::span<const Index> order);

  [[nodiscard]] std::vector<Index> in_id_order(Groups any_of = all_particles) const;
  [[nodiscard]] std::unordered_map<ParticleId, Index> index_by_id() const;

  void save(State& state) const;
  void restore(const State& state);

 private:
  template <class Self, class Action>
  static void for_each_field(Self& self, const Action& action);
  void resize_ghost_fields(Index size);
  /// Before the fields grow by `count`.
  void make_room(std::size_t count);

  std::map<std::string, std::shared_ptr<Field<double>>> extra_fields_;
  std::unique_ptr<Field<ClumpMember>> clumps_;
  bool discs_ = false;
  std::set<std::string> unclaimed_fields_;
  Array<std::byte> scratch_{"sorting scratch"};
  /// IDs are never used twice, so that a track in the output is always one particle's.
  ParticleId last_id_ = 0;
  std::int64_t revision_ = 0;
  Index size_ = 0;
  Index added_ = 0;
  Index removed_ = 0;
};

}  // namespace scree
