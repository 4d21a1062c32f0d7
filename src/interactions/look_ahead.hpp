#pragma once

#include "base/prefetch.hpp"
#include "interactions/contact_history.hpp"

namespace scree {

/// Most systems do not fit in a core's own caches. This prefetches the particles and the history
/// that a sweep is about to reach, a few at a time, so that they arrive during the arithmetic.
class LookAhead {
 public:
  /// Pairs are tested in octets, so that one byte says which of them touch.
  static constexpr int octet = 8;

  LookAhead(const ParticleView& particles, const PairContacts& contacts)
      : spheres_(particles.sphere),
        motions_(particles.motion),
        spins_(particles.spin),
        loads_(particles.load),
        masses_(particles.mass),
        groups_(particles.groups),
        contacts_(contacts) {}

  /// The sweep has come to this slot, at the end of an octet.
  void aim(std::size_t slot) {
    if (!is_needed()) return;
    const std::span pairs(contacts_.pairs, contacts_.slots);
    Index front = 0;
    for (const auto& [first, second] : pairs.subspan(slot - octet, octet)) {
      front = std::max(front, std::min(first, second));
    }
    if (next_ < front || next_ > front + 2 * lead) next_ = front;
    limit_ = std::min(front + lead, contacts_.particles.end - batch);
    for (std::size_t k = slot + pair_lead; k < std::min(pairs.size(), slot + 2 * pair_lead);
         k += octet) {
      prefetch(&pairs[k]);
    }
  }

  /// Names the slots of the next block's contacts, as far as they are known.
  void expect(std::span<const Index> slots) {
    if (is_needed()) coming_ = slots;
  }

  /// Prefetches the history of the next `count` contacts that were named to `expect`.
  template <std::size_t count>
  void prefetch_history() {
    if (coming_.size() < count) return;
    // A line holds two records.
    for (std::size_t record = 0; record < contacts_.width; record += 2) {
      for (const Index slot : coming_.first<count>()) prefetch(contacts_.history(slot) + record);
    }
    coming_ = coming_.subspan(count);
  }

  void prefetch_particles() {
    if (next_ >= limit_) return;
    for (Index i = next_; i < next_ + batch; i += 2) {
      prefetch(spheres_ + i);
      prefetch(motions_ + i);
      prefetch(spins_ + i);
      prefetch(loads_ + i);
      prefetch(loads_ + i + 1);
    }
    prefetch(masses_ + next_);
    prefetch(groups_ + next_);
    next_ += batch;
  }

 private:
  static constexpr Index particles_in_cache = 8000;
  /// Somewhat more particles than lie between the two ends of a pair.
  static constexpr Index lead = 2000;
  static constexpr Index batch = 8;
  static constexpr std::size_t pair_lead = 256;

  [[nodiscard]] bool is_needed() const { return contacts_.particles.size() >= particles_in_cache; }

  const Sphere* spheres_;
  const Motion* motions_;
  const Spin* spins_;
  const ForceTorque* loads_;
  const double* masses_;
  const Groups* groups_;
  PairContacts contacts_;
  std::span<const Index> coming_;
  Index next_ = 0;
  Index limit_ = 0;
};

}  // namespace scree
