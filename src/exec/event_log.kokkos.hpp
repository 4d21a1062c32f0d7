#pragma once

#include <algorithm>

#include "exec/kernels.kokkos.hpp"

namespace scree {

/// Events that kernels note, in any order, and that are collected now and then.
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

  struct CheckRoom {
    Writer log;
    const Index* more;

    KOKKOS_INLINE_FUNCTION void operator()() const {
      if (*log.count + *more > log.room) log.halt();
    }
  };

  Writer writer(const Executor& exec) {
    Event* events = events_.size() > 0 ? events_.write(exec) : events_.overwrite(exec, first_room);
    return {events, count_.write(exec), events_.count(), exec.halt()};
  }

  /// Halts the task unless so many more events fit. That number is where kernels are.
  void require_room(const Executor& task, const Index* more) {
    once(task, "check room", CheckRoom{writer(task), more});
  }

  /// The service of a task that has found the log full. Its kernels must not note an event twice.
  Resume grow(const Executor& exec, Index more = 0) {
    const Index wanted = count_.value() + more;
    count_[0] = noted();
    events_.extend(exec, 2 * static_cast<std::size_t>(wanted));
    return Resume::with_same_task;
  }

  /// Moves the events to the end of an array, where they are.
  void move_to(const Executor& exec, Mirrored<Event>& all) {
    const std::size_t count = noted();
    if (count == 0) return;
    const std::size_t earlier = all.size();
    Event* to = all.extend(exec, earlier + count) + earlier;
    if (exec.is_device()) {
      Device::copy_within(events_.read(exec), to, count * sizeof(Event));
    } else {
      std::copy_n(events_.data(), count, to);
    }
    count_[0] = 0;
  }

 private:
  static constexpr Index first_room = 16;

  /// This waits, and a service may make more room meanwhile.
  [[nodiscard]] Index noted() const {
    const Index tried = count_.value();
    return std::min(tried, events_.count());
  }

  Mirrored<Event> events_{"events"};
  Mirrored<Index> count_{"number of events", 0};
};

}  // namespace scree
