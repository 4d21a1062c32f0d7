#pragma once

#include <functional>
#include <span>
#include <vector>

#include "walls/wall_contact.hpp"
#include "walls/wall_images.hpp"

namespace scree {

/// One thread's particles at one wall: those that are near it, and their contacts. It is aligned so
/// that two threads never write to one cache line.
class alignas(64) WallPartition {
 public:
  /// The wall in this step.
  struct Scene {
    const Particles& particles;
    const Surface& surface;
    const WallFrame& frame;
    const WallImages& images;
    /// It acts up to this many radii from a centre.
    double range;
    /// Zero if no time has passed.
    double dt;
  };

  /// Lists the pieces within a skin of those `particles` that are in all `groups`, and takes over
  /// their contacts from a list in the order of the particles.
  void rebuild(const Scene& scene, Range particles, Groups groups, double skin,
               std::span<const WallContact> contacts);
  /// Until the next `rebuild`, the contacts may be in any order.
  void adopt(std::span<const WallContact> contacts);

  /// Carries the contacts into this step. Each time that some are ready, and still in the cache,
  /// they go to `evaluate`.
  using Evaluate = std::function<void(std::span<WallContact* const>)>;
  void find_contacts(const Scene& scene, const Evaluate& evaluate);
  void add_loads(Particles& particles, Range chunk) const;

  /// In the order of their particles.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (const Seat& seat : seats_) visit(pool_[seat.slot]);
  }
  template <class Visit>
  void for_each_contact(const Visit& visit) {
    for (const Seat& seat : seats_) visit(pool_[seat.slot]);
  }
  template <class Visit>
  void for_each_near(const Visit& visit) const {
    for (const Near& near : near_) visit(near.particle);
  }

 private:
  struct Near {
    /// While the centre stays this near to the anchor, in the wall's frame, only its `close` first
    /// pieces can touch.
    Vec3 anchor;
    double slack_squared;
    Index particle;
    /// Its places in `pieces_`.
    Range pieces;
    Index close;
    /// The pieces are all that are within this reach of this point of the frame, or the reach is
    /// zero.
    Vec3 listed_at;
    double listed_reach;
  };

  /// A contact stays in its slot of the pool for as long as it lasts.
  struct Seat {
    Index particle;
    Index slot;
  };

  template <class Shape>
  void find_contacts(const Shape& shape, const Scene& scene, const Evaluate& evaluate);
  template <class Shape>
  void prefetch(const Shape& shape, const Scene& scene, std::size_t k,
                std::span<const Seat> rest) const;
  /// Returns false, and leaves the contacts as they are, if the case is not a simple one.
  template <class Shape>
  bool meet_quickly(const Shape& shape, const Scene& scene, Near& near, std::span<Seat> earlier);
  template <class Shape>
  void seat(const Shape& shape, const Scene& scene, Index i, const ContactMatcher& matcher,
            std::span<Touch> touches, std::span<Seat> earlier);
  template <class Shape>
  void meet(const Shape& shape, const Scene& scene, Near& near, std::span<Seat> earlier);
  template <class Shape>
  void narrow(const Shape& shape, Near& near, const Probe& probe);
  template <class Shape>
  void touch(const Shape& shape, std::span<const Index> pieces, const Probe& probe);
  Index vacant_slot();
  /// Appends to `pieces_`, and returns the point and the reach that they are listed for.
  Record list_pieces(const Scene& scene, const Vec3& centre, double reach, double skin,
                     std::span<const Near> earlier);

  std::vector<Near> near_;
  std::vector<Index> pieces_;
  std::vector<WallContact> pool_;
  std::vector<Index> vacant_;
  std::vector<Seat> seats_;
  /// For each chunk of the particles, from the first, where its seats begin.
  std::vector<Index> first_seats_;
  Range particles_;

  std::vector<Near> earlier_near_;
  std::vector<Seat> earlier_seats_;
  std::vector<WallContactState> imprints_;
  std::vector<Index> further_pieces_;
  /// Only the first `touch_count_` count.
  std::vector<Touch> touches_;
  std::size_t touch_count_ = 0;
  std::vector<WallContact*> ready_;
};

}  // namespace scree
