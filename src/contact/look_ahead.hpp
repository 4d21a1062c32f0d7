#pragma once

#include "contact/pair_list.hpp"

namespace scree {

/// A large system lives in main memory. This asks for the particles that a sweep is about to reach,
/// a few at a time, so that they arrive during the arithmetic.
class LookAhead {
 public:
  LookAhead(const Particles& particles, const PairList::Share& share)
      : spheres_(particles.sphere.data()),
        motions_(particles.motion.data()),
        spins_(particles.spin.data()),
        loads_(particles.load.data()),
        pairs_(share.pairs),
        own_(share.particles) {}

  /// The sweep has come to this slot, at the end of an octet.
  void aim(std::size_t slot) {
    if (own_.size() < particles_in_cache) return;
    Index front = 0;
    for (const auto& [first, second] : pairs_.subspan(slot - PairList::octet, PairList::octet)) {
      front = std::max(front, std::min(first, second));
    }
    if (next_ < front || next_ > front + 2 * lead) next_ = front;
    limit_ = std::min(front + lead, own_.end - batch);
    for (std::size_t k = slot + pair_lead; k < std::min(pairs_.size(), slot + 2 * pair_lead);
         k += PairList::octet) {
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
  static constexpr Index particles_in_cache = 100'000;
  /// Somewhat more particles than lie between the two ends of a pair.
  static constexpr Index lead = 2000;
  static constexpr Index batch = 8;
  static constexpr std::size_t pair_lead = 256;

  /// Into the second-level cache.
  static void fetch(const void* address) { __builtin_prefetch(address, 0, 2); }

  const Sphere* spheres_;
  const Motion* motions_;
  const Spin* spins_;
  const Load* loads_;
  std::span<const Pair> pairs_;
  Range own_;
  Index next_ = 0;
  Index limit_ = 0;
};

}  // namespace scree
