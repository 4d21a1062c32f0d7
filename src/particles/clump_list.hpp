#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/range.hpp"

namespace scree {

class Particles;

/// This rank's clumps, each as the indices of its spheres in the order of their IDs.
class ClumpList {
 public:
  /// Costs nothing unless particles have come or changed their places.
  void update(const Particles& particles);

  [[nodiscard]] Index size() const { return static_cast<Index>(starts_.size()) - 1; }
  /// Some may have been removed since.
  std::span<const Index> operator[](Index clump) const {
    return std::span(members_).subspan(starts_[clump], starts_[clump + 1] - starts_[clump]);
  }

 private:
  std::vector<Index> members_;
  std::vector<Index> starts_{0};
  std::int64_t revision_ = -1;
};

}  // namespace scree
