#pragma once

#include "interactions/contact_history.hpp"

namespace scree {

/// Most systems do not fit in a core's own caches. This prefetches the particles that a sweep is
/// about to reach, a few at a time, so that they arrive during the arithmetic.
class LookAhead {
 public:
  /// Pairs are tested in octets, so that one byte says which of them touch.
  static constexpr int octet = 8;

  LookAhead(const ParticleView& particles, const PairContacts& contacts)
      : spheres_(particles.sphere),
        motions_(particles.motion),
        spins_(particles.spin),
        loads_(particles.load),
        pairs_(contacts.pairs, contacts.slots),
        own_(contacts.particles) {}

  /// The sweep has come to this slot, at the end of an octet.
  void aim(std::size_t slot) {
    if (!is_needed()) return;
    Index front = 0;
    for (const auto& [first, second] : pairs_.subspan(slot - octet, octet)) {
      front = std::max(front, std::min(first, second));
    }
    if (next_ < front || next_ > front + 2 * lead) next_ = front;
    limit_ = std::min(front + lead, own_.end - batch);
    for (std::size_t k = slot + pair_lead; k < std::min(pairs_.size(), slot + 2 * pair_lead);
         k += octet) {
      fetch(&pairs_[k]);
    }
  }

  void fetch_some() {
    if (next_ >= limit_) return;
    for (Index i = next_; i < next_ + batch; i += 2) {
      fetch(spheres_ + i);
      fetch(motions_ + i);
      fetch(spins_ + i);
      fetch(loads_ + i);
      fetch(loads_ + i + 1);
    }

    next_ += batch;
  }

 private:
  static constexpr Index particles_in_cache = 8000;
  /// Somewhat more particles than lie between the two ends of a pair.
  static constexpr Index lead = 2000;
  static constexpr Index batch = 8;
  static constexpr std::size_t pair_lead = 256;

  [[nodiscard]] bool is_needed() const { return own_.size() >= particles_in_cache; }

  /// Into the second-level cache.
  static void fetch(const void* address) { __builtin_prefetch(address, 0, 2); }

  const Sphere* spheres_;
  const Motion* motions_;
  const Spin* spins_;
  const ForceTorque* loads_;
  std::span<const Pair> pairs_;
  Range own_;
  Index next_ = 0;
  Index limit_ = 0;
};

}  // namespace scree
