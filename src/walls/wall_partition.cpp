#include "walls/wall_partition.hpp"

#include <algorithm>

#include "interactions/contact_block.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// In radii. A wider margin keeps more pieces close; a narrower one has to be renewed more often.
constexpr double close_margin = 0.02;
/// In skins.
constexpr double spare_reach = 0.2;
constexpr std::size_t contacts_per_batch = ContactBlock::capacity;
constexpr std::size_t prefetch_distance = 8;
constexpr Index particles_in_cache = 2000;

/// Takes the items of `particle` from the front of a sorted list, and drops any before them.
template <class Item>
std::span<Item> take_those_of(Index particle, std::span<Item>& list) {
  while (!list.empty() && list.front().particle < particle) list = list.subspan(1);
  std::size_t count = 0;
  while (count < list.size() && list[count].particle == particle) ++count;
  return std::exchange(list, list.subspan(count)).first(count);
}

template <class T>
void prefetch_whole(const T& item) {
  constexpr std::size_t line = 64;
  for (std::size_t byte = 0; byte < sizeof(T); byte += line) {
    __builtin_prefetch(reinterpret_cast<const char*>(&item) + byte);
  }
}

Leap leap_of(const WallPartition::Scene& scene, Index i) {
  const auto& [centre, radius] = scene.particles.sphere[i];
  return {scene.particles.motion[i].velocity - scene.frame.velocity_at(centre), radius, scene.dt};
}

/// Appends what is within `reach` of any image of a centre, each piece once.
void find_near(const WallPartition::Scene& scene, const Vec3& centre, double reach, double skin,
               std::vector<Index>& pieces) {
  const auto known = static_cast<std::ptrdiff_t>(pieces.size());
  int images = 0;
  scene.images.for_each(centre, reach, skin, [&](const Vec3& image) {
    scene.surface.find_near(scene.frame.to_body(image), reach, pieces);
    ++images;
  });
  if (images <= 1) return;
  std::sort(pieces.begin() + known, pieces.end());
  pieces.erase(std::unique(pieces.begin() + known, pieces.end()), pieces.end());
}

}  // namespace

void WallPartition::adopt(std::span<const WallContact> contacts) {
  for (const WallContact& contact : contacts) {
    seats_.push_back({contact.particle, static_cast<Index>(pool_.size())});
    pool_.push_back(contact);
  }
}

/// Most particles move far less than the skin, so a list that reaches a little further serves for
/// several rebuilds.
Record WallPartition::list_pieces(const Scene& scene, const Vec3& centre, double reach, double skin,
                                  std::span<const Near> earlier) {
  if (!scene.images.is_alone(centre, skin)) {
    find_near(scene, centre, reach, skin, pieces_);
    return {};
  }
  const Vec3 point = scene.frame.to_body(centre);
  for (const Near& near : earlier) {
    if (norm(point - near.listed_at) + reach > near.listed_reach) continue;
    pieces_.insert(pieces_.end(), further_pieces_.begin() + near.pieces.begin,
                   further_pieces_.begin() + near.pieces.end);
    return {near.listed_at, near.listed_reach};
  }
  const double further = reach + spare_reach * skin;
  scene.surface.find_near(point, further, pieces_);
  return {point, further};
}

void WallPartition::rebuild(const Scene& scene, Range particles, Groups groups, double skin,
                            std::span<const WallContact> contacts) {
  particles_ = particles;
  near_.swap(earlier_near_);
  pieces_.swap(further_pieces_);
  near_.clear();
  pieces_.clear();
  std::span<const Near> earlier = earlier_near_;
  pool_.clear();
  vacant_.clear();
  seats_.clear();
  for (Index i = particles.begin; i < particles.end; ++i) {
    if (!scene.particles.in_all(i, groups)) continue;
    const auto& [centre, radius] = scene.particles.sphere[i];
    const auto begin = static_cast<Index>(pieces_.size());
    const double reach = scene.range * radius + skin + leap_of(scene, i).length;
    const Record listed = list_pieces(scene, centre, reach, skin, take_those_of(i, earlier));
    const Range pieces{begin, static_cast<Index>(pieces_.size())};
    const std::span<const WallContact> own = take_those_of(i, contacts);
    if (pieces.size() == 0 && own.empty()) continue;
    near_.push_back({.anchor = {},
                     .slack_squared = 0,
                     .particle = i,
                     .pieces = pieces,
                     .close = 0,
                     .listed_at = listed.vector,
                     .listed_reach = listed.scalar});
    adopt(own);
  }
}

[[gnu::noinline]] Index WallPartition::vacant_slot() {
  if (vacant_.empty()) {
    pool_.emplace_back();
    return static_cast<Index>(pool_.size() - 1);
  }
  const Index slot = vacant_.back();
  vacant_.pop_back();
  pool_[slot].history = {};
  return slot;
}

template <class Shape>
[[gnu::noinline]] void WallPartition::narrow(const Shape& shape, Near& near, const Probe& probe) {
  const double limit = probe.reach + close_margin * probe.radius;
  Index* pieces = pieces_.data() + near.pieces.begin;
  double next_squared = infinity;
  near.close = 0;
  for (Index k = 0; k < near.pieces.size(); ++k) {
    const double distance_squared = shape.least_distance_squared(pieces[k], probe.centre);
    if (distance_squared < limit * limit) {
      std::swap(pieces[k], pieces[near.close++]);
    } else {
      next_squared = std::min(next_squared, distance_squared);
    }
  }
  const double slack = 0.999 * (std::sqrt(next_squared) - probe.reach);
  near.anchor = probe.centre;
  near.slack_squared = slack * slack;
}

template <class Shape>
void WallPartition::touch(const Shape& shape, std::span<const Index> pieces, const Probe& probe) {
  if (touches_.size() < touch_count_ + pieces.size()) [[unlikely]]
    touches_.resize(touch_count_ + pieces.size());
  for (const Index piece : pieces) {
    if (shape.touch(piece, probe, touches_[touch_count_])) ++touch_count_;
  }
}

template <class Shape>
void WallPartition::seat(const Shape& shape, const Scene& scene, Index i,
                         const ContactMatcher& matcher, std::span<Touch> touches,
                         std::span<Seat> earlier) {
  matcher.for_each_contact(
      shape, scene.frame, touches,
      [&](const Touch& where, const WallContactState& imprint, int before) {
        const Index slot = before >= 0 ? std::exchange(earlier[before].slot, -1) : vacant_slot();
        seats_.push_back({i, slot});
        WallContact& contact = pool_[slot];
        const SurfaceMotion motion = shape.motion_at(where);
        contact.earlier = std::exchange(contact.imprint, imprint);
        contact.wall_velocity = {motion.velocity, 1};
        contact.wall_spin = {motion.spin, scene.particles.sphere[i].radius};
        contact.point = where.point();
        contact.piece = where.piece;
        if (before >= 0) return;
        contact.earlier = {};
        contact.particle = i;
        contact.id = scene.particles.id[i];
      });
}

/// Most particles are near one piece at most, and go on with the contact that they had. For that
/// case the sizes below are constants, and all loops fall away.
template <class Shape>
bool WallPartition::meet_quickly(const Shape& shape, const Scene& scene, Near& near,
                                 std::span<Seat> earlier) {
  const Index i = near.particle;
  const auto& [centre, radius] = scene.particles.sphere[i];
  const Leap leap = leap_of(scene, i);
  if (leap.length != 0 || earlier.size() > 1 || scene.images.repeats()) return false;
  const Probe probe{scene.frame.to_body(centre), radius, scene.range * radius};
  if (norm_squared(probe.centre - near.anchor) >= near.slack_squared) narrow(shape, near, probe);
  if (earlier.empty() && near.close == 0) return true;
  if (near.close != 1) return false;
  Touch where;
  const bool touches = shape.touch(pieces_[near.pieces.begin], probe, where);
  if (earlier.empty() || !touches) return earlier.empty() && !touches;
  const WallContactState imprint = pool_[earlier[0].slot].imprint;
  const ContactMatcher matcher(radius, probe.reach, leap, {&imprint, 1});
  if (matcher.reach() != probe.reach) return false;
  seat(shape, scene, i, matcher, {&where, 1}, earlier);
  return true;
}

template <class Shape>
[[gnu::flatten, gnu::noinline]] void WallPartition::meet(const Shape& shape, const Scene& scene,
                                                         Near& near, std::span<Seat> earlier) {
  const Index i = near.particle;
  const Vec3& centre = scene.particles.sphere[i].centre;
  const double radius = scene.particles.sphere[i].radius;
  // It has been removed.
  if (std::isnan(radius)) return;
  if (imprints_.size() < earlier.size()) [[unlikely]]
    imprints_.resize(earlier.size());
  for (std::size_t k = 0; k < earlier.size(); ++k) imprints_[k] = pool_[earlier[k].slot].imprint;
  const double range = scene.range * radius;
  const ContactMatcher matcher(radius, range, leap_of(scene, i),
                               {imprints_.data(), earlier.size()});

  touch_count_ = 0;
  auto pieces = std::span<const Index>(pieces_).subspan(near.pieces.begin, near.pieces.size());
  if (matcher.reach() == range && !scene.images.repeats()) [[likely]] {
    const Probe probe{scene.frame.to_body(centre), radius, range};
    if (norm_squared(probe.centre - near.anchor) >= near.slack_squared) narrow(shape, near, probe);
    touch(shape, pieces.first(near.close), probe);
  } else {
    if (matcher.reach() > range) {
      further_pieces_.clear();
      find_near(scene, centre, 2 * matcher.reach(), 0, further_pieces_);
      pieces = further_pieces_;
    }
    scene.images.for_each(centre, matcher.reach(), 0, [&](const Vec3& image) {
      touch(shape, pieces, {scene.frame.to_body(image), radius, matcher.reach()});
    });
  }

  const std::size_t first = seats_.size();
  seat(shape, scene, i, matcher, {touches_.data(), touch_count_}, earlier);
  const std::size_t points = seats_.size() - first;
  for (std::size_t k = first; points > 1 && k < seats_.size(); ++k) {
    pool_[seats_[k].slot].wall_velocity.scalar = static_cast<double>(points);
  }
}

template <class Shape>
void WallPartition::prefetch(const Shape& shape, const Scene& scene, std::size_t k,
                             std::span<const Seat> rest) const {
  if (k + prefetch_distance < near_.size()) {
    const Near& coming = near_[k + prefetch_distance];
    __builtin_prefetch(&scene.particles.sphere[coming.particle]);
    __builtin_prefetch(&scene.particles.motion[coming.particle]);
    if constexpr (requires { shape.tree; }) {
      for (Index n = 0; n < coming.close; ++n) {
        const Index piece = pieces_[coming.pieces.begin + n];
        prefetch_whole(shape.tree.planes[piece]);
        if (coming.close > 1) prefetch_whole(shape.tree.triangles[piece]);
      }
    }
  }
  if (rest.size() > prefetch_distance) {
    const WallContact& coming = pool_[rest[prefetch_distance].slot];
    __builtin_prefetch(&coming.imprint);
    __builtin_prefetch(&coming.wall_spin);
    __builtin_prefetch(&coming.force);
    __builtin_prefetch(&coming.earlier);
    __builtin_prefetch(&scene.particles.spin[rest[prefetch_distance].particle]);
  }
}

template <class Shape>
[[gnu::flatten]] void WallPartition::find_contacts(const Shape& shape, const Scene& scene,
                                                   const Evaluate& evaluate) {
  std::size_t evaluated = 0;
  const auto hand_over = [&](std::size_t count) {
    ready_.resize(count);
    for (WallContact*& contact : ready_) contact = &pool_[seats_[evaluated++].slot];
    evaluate(ready_);
  };
  std::span<Seat> rest = earlier_seats_;
  const bool prefetches = particles_.size() > particles_in_cache;
  for (std::size_t k = 0; k < near_.size(); ++k) {
    if (prefetches) prefetch(shape, scene, k, rest);
    const std::span<Seat> earlier = take_those_of(near_[k].particle, rest);
    if (!meet_quickly(shape, scene, near_[k], earlier)) meet(shape, scene, near_[k], earlier);
    if (seats_.size() >= evaluated + contacts_per_batch) hand_over(contacts_per_batch);
  }
  if (evaluated < seats_.size()) hand_over(seats_.size() - evaluated);
}

void WallPartition::find_contacts(const Scene& scene, const Evaluate& evaluate) {
  seats_.swap(earlier_seats_);
  seats_.clear();
  if (!near_.empty()) {
    std::visit([&](const auto& shape) { find_contacts(shape, scene, evaluate); },
               scene.surface.shape());
  }
  for (const Seat& seat : earlier_seats_) {
    if (seat.slot >= 0) vacant_.push_back(seat.slot);
  }
  if (seats_.empty()) return;
  first_seats_.resize(particles_.size() / chunk_size + 2);
  auto next = seats_.begin();
  for (Index number = 0; number < std::ssize(first_seats_); ++number) {
    const Index first = particles_.begin + number * chunk_size;
    next = std::find_if(next, seats_.end(),
                        [=](const Seat& taken) { return taken.particle >= first; });
    first_seats_[number] = static_cast<Index>(next - seats_.begin());
  }
}

void WallPartition::add_loads(Particles& particles, Range chunk) const {
  if (seats_.empty()) return;
  static constexpr Record vector_only{{1, 1, 1}, 0};
  const Index number = (chunk.begin - particles_.begin) / chunk_size;
  for (Index k = first_seats_[number]; k < first_seats_[number + 1]; ++k) {
    const auto [i, slot] = seats_[k];
    add_product(particles.load[i].force, vector_only, pool_[slot].force);
    add_product(particles.load[i].torque, vector_only, pool_[slot].torque);
    if (k + prefetch_distance < seats_.size()) {
      __builtin_prefetch(&pool_[seats_[k + prefetch_distance].slot].force);
    }
  }
}

}  // namespace scree
