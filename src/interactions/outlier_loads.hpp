#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "exec/loops.hpp"
#include "interactions/exact_loads.hpp"

namespace scree {

/// The outliers of one partition of the particles, from their contacts until their chunks are
/// finished.
class alignas(64) OutlierLoads {
 public:
  void begin_step(Range particles) {
    particles_ = particles;
    outliers_.clear();
  }

  void set_aside(Index i, const Vec3& force, const Vec3& torque) {
    if (outliers_.empty()) {
      latest_.resize(particles_.size());
      waiting_.resize(particles_.size() / chunk_size + 1);
    }
    const Index own = i - particles_.begin;
    outliers_.push_back({force, torque, latest_[own], i});
    latest_[own] = static_cast<Index>(outliers_.size());
    waiting_[own / chunk_size] |= std::uint64_t{1} << static_cast<unsigned>(own % chunk_size);
  }

  /// Call once for each chunk, when all its pairs are done.
  void add_to(ForceTorque* loads, Range chunk) {
    if (outliers_.empty()) return;
    const Index first = chunk.begin - particles_.begin;
    for (std::uint64_t& rest = waiting_[first / chunk_size]; rest != 0; rest &= rest - 1) {
      const int k = std::countr_zero(rest);
      add_outliers(outliers_, std::exchange(latest_[first + k], 0), loads[chunk.begin + k]);
    }
  }

 private:
  static_assert(chunk_size <= 64);

  Range particles_;
  std::vector<OutlierLoad> outliers_;
  /// The end of each particle's chain, and for each chunk a bit for each particle that has one.
  /// Both are all zero between steps.
  std::vector<Index> latest_;
  std::vector<std::uint64_t> waiting_;
};

}  // namespace scree
