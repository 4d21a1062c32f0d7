#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "base/range.hpp"
#include "exec/device.hpp"

namespace scree {

/// Says where kernels run: on the host's threads, or on a device. Code that is written against it
/// serves both loops.
class Executor {
 public:
  /// The host.
  Executor() = default;
  explicit Executor(Device* device, const Halt& halt = {}) : device_(device), halt_(halt) {}

  /// Null on the host.
  [[nodiscard]] Device* device() const { return device_; }
  [[nodiscard]] bool is_device() const { return device_ != nullptr; }
  [[nodiscard]] const Halt& halt() const { return halt_; }

  /// For work that a device cannot do. In a device's place it has one thread, since only that may
  /// fetch data.
  [[nodiscard]] Executor host() const {
    Executor result(nullptr, {.culprit = halt_.culprit});
    result.is_serial_ = is_serial_ || is_device();
    return result;
  }
  [[nodiscard]] Executor host_unless(bool is_portable) const {
    return is_portable || !is_device() ? *this : host();
  }
  /// Without a GPU, a kernel could reach the host's data unnoticed.
  void require_host_unless(bool is_portable) const {
    if (is_device() && !is_portable) throw std::logic_error("a device was given the host's work");
  }
  /// The errors of its kernels are laid at this ID, which must outlive them.
  [[nodiscard]] Executor on_behalf_of(const std::string& fix_id) const {
    Executor result = *this;
    result.halt_.culprit = &fix_id;
    return result;
  }
  /// A device has all items in one.
  [[nodiscard]] ThreadPartitions partitions_of(Index items) const {
    return is_device() || is_serial_ ? ThreadPartitions(items, 1) : ThreadPartitions(items);
  }

  /// Has `task(executor)` launch its kernels; see `Device::Task`. A device may call it after this
  /// returns, so it must hold by value whatever belongs to this step. `service` answers a halt.
  template <class Task, class Serve = Resume (*)()>
  void submit(Task task, Serve service = nullptr) const {
    if (is_device()) {
      device_->submit(std::move(task), std::move(service), halt_.culprit);
    } else {
      run_on_host(task, service);
    }
  }

  /// The same for a task that is done when this returns, and may itself wait.
  template <class Task, class Serve = Resume (*)()>
  void run_now(const Task& task, const Serve& service = nullptr) const {
    if (is_device()) {
      device_->run_now(std::cref(task), service, halt_.culprit);
    } else {
      run_on_host(task, service);
    }
  }

  void wait() const {
    if (is_device()) device_->wait();
  }

 private:
  template <class Task, class Serve>
  void run_on_host(const Task& task, const Serve& service) const {
    for (;;) {
      HaltSignal signal;
      Executor within = *this;
      within.halt_.signal = &signal;
      task(std::as_const(within));
      if (signal.task == HaltSignal::never) return;
      signal.complain();
      if (Service(service)() == Resume::with_next_task) return;
    }
  }

  Device* device_ = nullptr;
  Halt halt_;
  bool is_serial_ = false;
};

/// Launches a kernel that only asks for its task's service.
void halt_task(const Executor& task);

}  // namespace scree
