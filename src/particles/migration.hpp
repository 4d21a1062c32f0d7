#pragma once

#include <vector>

#include "base/message_buffer.hpp"
#include "exec/mirrored.hpp"
#include "math/record.hpp"

namespace scree {

class Decomposition;
class Particles;

/// The particles that have left this rank's box, on their way to their new owners. Whoever keeps
/// rows about particles packs them after those, and unpacks them in the same order. Kernels pick
/// out and pack what leaves, and only that comes to the host.
class Migration {
 public:
  /// Packs the particles.
  Migration(Particles& particles, const Decomposition& decomposition);

  /// On the host.
  [[nodiscard]] bool leaves(Index particle) const { return destinations_[particle] >= 0; }

  /// Sends the rows whose `particle` leaves. They stay behind too, with a particle that is gone.
  /// Each may have `width` further records.
  template <class Row>
  void pack(const Mirrored<Row>& rows, const Mirrored<Record>* records = nullptr,
            std::size_t width = 0);
  /// Removes the particles that leave, and adds those that come.
  void complete();
  /// Appends the rows that have come.
  template <class Row>
  void unpack(Mirrored<Row>& rows, Mirrored<Record>* records = nullptr) {
    for (auto& [first, buffer] : arrivals_) {
      std::vector<Row> more = buffer.template take_list<Row>();
      for (Row& row : more) row.particle += first;
      rows.append(more);
      if (records != nullptr) records->append(buffer.template take_list<Record>());
    }
  }

 private:
  struct Leaver {
    Index particle;
    int rank;
    /// Its place among those that go to that rank.
    Index place;
  };
  struct Arrival {
    /// The index that the first of a rank's particles has got.
    Index first;
    MessageBuffer attachments;
  };

  [[nodiscard]] const Leaver& leaver(Index particle) const;

  Particles& particles_;
  /// The new owner of each particle, or -1 if it stays.
  Mirrored<std::int64_t> destinations_{"destinations"};
  Mirrored<Index> leaving_{"particles that leave"};
  std::vector<Leaver> leavers_;
  std::vector<MessageBuffer> buffers_;
  std::vector<Arrival> arrivals_;
};

}  // namespace scree
