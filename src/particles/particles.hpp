#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/record.hpp"
#include "particles/field.hpp"
#include "particles/new_particle.hpp"

namespace scree {

struct alignas(Record) Sphere {
  Vec3 centre;
  /// Not a number once the particle is removed, so that it touches nothing.
  double radius;
};

struct alignas(Record) Motion {
  Vec3 velocity;
  /// Negative for a frozen particle, which its partners meet as if it were infinitely heavy.
  double signed_inverse_mass;
};

struct alignas(Record) Spin {
  Vec3 omega;
  double type;
};

/// The scalars of both records are always zero.
struct Load {
  Record force;
  Record torque;
};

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
  Field<ParticleId, std::int64_t> id{"id"};
  Field<Groups, std::int64_t> groups{"groups"};
  Field<Sphere> sphere{"position_radius"};
  Field<Motion> motion{"velocity_inverse_mass"};
  Field<Spin> spin{"omega_type"};
  Field<Load> load{"force_torque"};
  Field<double> mass{"mass"};
  Field<double> density{"density"};
  Field<Image, std::int64_t> image{"image"};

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
  /// Tells the contact laws which particles are frozen.
  void mark_frozen(Groups frozen);

  /// A further field, which starts at zero. It is sorted and saved with the others for as long as
  /// somebody holds it.
  std::shared_ptr<Field<double>> extra_field(const std::string& name);
  [[nodiscard]] const Field<double>* find_extra_field(const std::string& name) const;
  void drop_unheld_fields();

  [[nodiscard]] Ghost as_ghost(Index i) const {
    return {sphere[i], motion[i], spin[i], id[i], groups[i]};
  }
  void add_ghosts(std::span<const Ghost> ghosts);
  void drop_ghosts() { resize_ghost_fields(size_); }

  /// All fields of some particles, for another rank to add with `unpack`.
  void pack(std::span<const Index> indices, Parcel& parcel) const;
  void unpack(Parcel& parcel);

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
  Array<std::byte> scratch_{"sorting scratch"};
  /// IDs are never used twice, so that a track in the output is always one particle's.
  ParticleId last_id_ = 0;
  std::int64_t revision_ = 0;
  Index size_ = 0;
  Index added_ = 0;
  Index removed_ = 0;
};

}  // namespace scree
