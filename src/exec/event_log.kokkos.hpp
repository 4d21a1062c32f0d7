#pragma once

#include <vector>

#include "exec/kernels.kokkos.hpp"

namespace scree {

/// Events that kernels note, in any order, and that the host collects now and then.
template <class Event>
class alignas(64) EventLog {
 public:
  struct Writer {
    Event* events;
    Index* count;
    Index room;
    Halt halt;

    /// If the log is full, it halts the task and returns false.
    KOKKOS_INLINE_FUNCTION bool operator()(const Event& event) const {
      const Index place = Kokkos::atomic_fetch_add(count, 1);
      if (place < room) {
        events[place] = event;
      } else {
        halt();
      }
      return place < room;
    }
  };

  Writer writer(const Executor& exec) {
    Event* events = events_.size() > 0 ? events_.write(exec) : events_.overwrite(exec, room_);
    return {events, count_.write(exec), room_, exec.halt()};
  }

  /// Halts the task unless so many more events fit. That number is where kernels are.
  void require_room(const Executor& task, const Index* more) {
    const Writer own = writer(task);
    once(
        task, "check room", KOKKOS_LAMBDA() {
          if (*own.count + *more > own.room) own.halt();
        });
  }

  /// The service of a task that has found the log full. Its kernels must not note an event twice.
  Resume grow(const Executor& exec, Index more = 0) {
    const Index wanted = count_.value() + more;
    empty_out(exec);
    room_ = 2 * wanted;
    events_.reset(0);
    return Resume::with_same_task;
  }

  /// Those on the host, which the caller may remove.
  std::vector<Event>& collected(const Executor& exec) {
    empty_out(exec);
    return collected_;
  }

 private:
  void empty_out(const Executor& exec) {
    const Index noted = count_.value();
    const std::size_t count = std::min(noted, room_);
    if (count == 0) return;
    collected_.resize(collected_.size() + count);
    Event* to = collected_.data() + collected_.size() - count;
    if (exec.is_device()) {
      exec.device()->copy_to_host(events_.read(exec), to, count * sizeof(Event));
    } else {
      std::copy_n(events_.data(), count, to);
    }
    count_[0] = 0;
  }

  Index room_ = 16;
  Mirrored<Event> events_{"events"};
  Mirrored<Index> count_{"number of events", 0};
  std::vector<Event> collected_;
};

}  // namespace scree
