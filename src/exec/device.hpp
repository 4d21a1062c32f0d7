#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "exec/halt.hpp"

namespace scree {

class Executor;

/// Whether Kokkos's default space is a GPU. If not, the host's threads stand in for one.
bool has_gpu();

/// What has passed between the host and a device.
struct DeviceTraffic {
  std::int64_t launches = 0;
  std::int64_t waits = 0;
  std::int64_t bytes_to_host = 0;
  std::int64_t bytes_to_device = 0;

  friend DeviceTraffic operator-(const DeviceTraffic& a, const DeviceTraffic& b) {
    return {a.launches - b.launches, a.waits - b.waits, a.bytes_to_host - b.bytes_to_host,
            a.bytes_to_device - b.bytes_to_device};
  }
};

/// One simulation's queue on Kokkos's default execution space, whose memory is apart from the
/// host's. The host submits tasks far ahead of the kernels. If a kernel halts, all later ones do
/// nothing; at its next wait, the host serves the halt and launches them again. No work is undone.
class Device : public std::enable_shared_from_this<Device> {
 public:
  /// Launches kernels. It may be called several times, so it must change nothing on the host.
  using Task = std::function<void(const Executor&)>;

  /// While a halt is served, `step` is set to what it was when the task was submitted.
  explicit Device(std::int64_t& step);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  void submit(Task task, Service service, const std::string* culprit);
  /// Returns when all tasks are done. A task itself must not wait.
  void wait();
  /// Runs a task to its end at once. It alone may wait.
  void run_now(const Task& task, const Service& service, const std::string* culprit);

  /// Both act on the memory as the kernels launched so far leave it.
  void copy_to_host(const void* from, void* to, std::size_t bytes);
  void copy_to_device(const void* from, void* to, std::size_t bytes);
  static void copy_within(const void* from, void* to, std::size_t bytes);
  /// Without a GPU, a copy that goes out of date is overwritten, so that no use of it can pass.
  static void poison(void* stale, std::size_t bytes);

  /// Memory is slow to allocate on a GPU, and freeing it waits for all kernels. So the device keeps
  /// each array's, and gives it to the next of that label once the array is gone.
  struct Allocation {
    std::shared_ptr<void> items;
    std::size_t bytes = 0;
  };
  /// Empty if there is none of at least that size.
  Allocation reuse(const std::string& label, std::size_t bytes);
  void keep(const std::string& label, Allocation allocation);

  static constexpr std::size_t counter_count = 1 << 16;
  /// Scratch for sums. All are zero, and kernels must leave them so.
  [[nodiscard]] std::int64_t* counters() const { return counters_.get(); }

  void note_launch() {
    ++traffic_.launches;
    is_busy_ = true;
  }
  /// Waits for the kernels, but serves no halt.
  void fence();
  [[nodiscard]] const DeviceTraffic& traffic() const { return traffic_; }

 private:
  struct Pending {
    Task task;
    Service service;
    const std::string* culprit;
    std::int64_t step;
    std::int64_t number = 0;
  };

  void launch(Pending& pending);
  /// Clears it too.
  HaltSignal take_signal();

  /// The sources of copies that may still be under way.
  std::vector<std::vector<std::byte>> uploads_;
  std::multimap<std::string, Allocation> allocations_;
  std::shared_ptr<HaltSignal> signal_;
  std::shared_ptr<std::int64_t> counters_;
  std::deque<Pending> queue_;
  std::int64_t tasks_ = 0;
  std::int64_t* step_;
  bool is_launching_ = false;
  bool is_busy_ = false;
  DeviceTraffic traffic_;
};

}  // namespace scree
