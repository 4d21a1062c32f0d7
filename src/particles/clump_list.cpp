#include "particles/clump_list.hpp"

#include <utility>

#include "particles/particles.hpp"

namespace scree {

void ClumpList::update(const Particles& particles) {
  if (std::exchange(revision_, particles.revision()) == particles.revision()) return;
  members_ = particles.in_id_order(in_a_clump);
  starts_.clear();
  for (Index k = 0; k < std::ssize(members_); ++k) {
    if (k == 0 || particles.body_id(members_[k]) != particles.body_id(members_[k - 1])) {
      starts_.push_back(k);
    }
  }
  starts_.push_back(static_cast<Index>(members_.size()));
}

}  // namespace scree
