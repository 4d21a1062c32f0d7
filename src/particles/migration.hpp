#pragma once

#include <span>
#include <vector>

#include "base/message_buffer.hpp"
#include "base/range.hpp"

namespace scree {

class Decomposition;
class Particles;

/// The particles that have left this rank's box, on their way to their new owners. Whoever keeps
/// something about them packs it after them, and unpacks it in the same order.
class Migration {
 public:
  /// Packs the particles.
  Migration(const Particles& particles, const Decomposition& decomposition);

  [[nodiscard]] int destination(Index i) const { return destination_[i]; }
  [[nodiscard]] bool leaves(Index i) const { return seat_[i] >= 0; }
  /// A particle's place among those that go to its destination.
  [[nodiscard]] Index seat(Index i) const { return seat_[i]; }

  /// Packs one list for each rank. Only ranks that get particles can get anything else.
  template <class T>
  void pack(const std::vector<std::vector<T>>& lists) {
    for (std::size_t rank = 0; rank < buffers_.size(); ++rank) {
      if (!buffers_[rank].empty()) buffers_[rank].put_list(lists[rank]);
    }
  }

  struct Arrival {
    /// The index that the particle in seat 0 has got.
    Index first;
    /// What was packed after the particles.
    MessageBuffer attachments;
  };
  /// Removes the particles that leave, and adds those that come.
  std::vector<Arrival> complete(Particles& particles);

 private:
  std::vector<int> destination_;
  std::vector<Index> seat_;
  std::vector<MessageBuffer> buffers_;
};

}  // namespace scree
