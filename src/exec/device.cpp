#include "exec/device.hpp"

#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/finally.hpp"
#include "exec/executor.hpp"

namespace scree {

void HaltSignal::complain() const {
  if (complaint == nullptr) return;
  on_behalf_of(culprit != nullptr ? *culprit : "", [&] { (*complaint)(numbers); });
  throw std::logic_error("a kernel has failed, but the host finds no fault");
}

Device::~Device() = default;

Device::Allocation Device::reuse(const std::string& label, std::size_t bytes) {
  for (auto [kept, end] = allocations_.equal_range(label); kept != end; ++kept) {
    const Allocation& allocation = kept->second;
    if (allocation.items.use_count() > 1 || allocation.bytes < bytes) continue;
    poison(allocation.items.get(), allocation.bytes);
    return allocation;
  }
  return {};
}

void Device::keep(const std::string& label, Allocation allocation) {
  // Any that are unused have proved too small.
  for (auto [kept, end] = allocations_.equal_range(label); kept != end;) {
    kept = kept->second.items.use_count() == 1 ? allocations_.erase(kept) : std::next(kept);
  }
  allocations_.emplace(label, std::move(allocation));
}

void Device::launch(Pending& pending) {
  is_launching_ = true;
  const Finally done([&] { is_launching_ = false; });
  pending.number = ++tasks_;
  pending.task(Executor(this, {signal_.get(), pending.number, pending.culprit}));
}

void Device::submit(Task task, Service service, const std::string* culprit) {
  if (is_launching_) throw std::logic_error("a task has submitted another");
  queue_.push_back({std::move(task), std::move(service), culprit, *step_});
  launch(queue_.back());
}

HaltSignal Device::take_signal() {
  HaltSignal signal;
  copy_to_host(signal_.get(), &signal, sizeof signal);
  const HaltSignal clear;
  if (signal.task != HaltSignal::never) copy_to_device(&clear, signal_.get(), sizeof clear);
  return signal;
}

void Device::wait() {
  if (is_launching_) throw std::logic_error("a task has waited for the device");
  while (!queue_.empty()) {
    const HaltSignal signal = take_signal();
    // The service starts with an empty queue, and may use it.
    std::deque<Pending> rest = std::exchange(queue_, {});
    while (!rest.empty() && rest.front().number < signal.task) rest.pop_front();
    if (rest.empty()) return;
    // An error leaves the clock at the step that has failed.
    const std::int64_t ahead = std::exchange(*step_, rest.front().step);
    try {
      signal.complain();
      if (rest.front().service() == Resume::with_next_task) rest.pop_front();
    } catch (Error& error) {
      // The fix that happens to wait did not cause an error of an earlier step.
      error.blame_no_other();
      throw;
    }
    wait();
    *step_ = ahead;
    queue_ = std::move(rest);
    for (Pending& pending : queue_) launch(pending);
  }
}

void Device::run_now(const Task& task, const Service& service, const std::string* culprit) {
  wait();
  for (;;) {
    task(Executor(this, {signal_.get(), ++tasks_, culprit}));
    const HaltSignal signal = take_signal();
    signal.complain();
    if (signal.task == HaltSignal::never || service() == Resume::with_next_task) return;
  }
}

}  // namespace scree
