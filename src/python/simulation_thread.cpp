#include "python/simulation_thread.hpp"

#include <chrono>
#include <tuple>

#include <sched.h>

namespace scree::python {

SimulationThread::SimulationThread()
    : thread_([this] {
        // With a working folder of its own, a run does not move Python's other threads to the
        // simulation's. Some containers forbid this.
        std::ignore = unshare(CLONE_FS);
        serve(to_thread_, to_caller_, is_ending_);
      }) {}

SimulationThread::~SimulationThread() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  to_thread_.wake.notify_one();
  thread_.join();
}

void SimulationThread::hand_over(const Work& work, Inbox& other, Inbox& own) {
  Task task{work};
  {
    const std::scoped_lock lock(mutex_);
    other.task = &task;
  }
  other.wake.notify_one();
  serve(own, other, task.is_done);
  if (task.failure) std::rethrow_exception(task.failure);
}

void SimulationThread::serve(Inbox& own, Inbox& other, const std::atomic<bool>& is_over) {
  using Time = std::chrono::steady_clock;
  // Most answers come sooner than a sleeping thread could be woken.
  constexpr std::chrono::microseconds patience(300);
  const auto has_news = [&] { return own.task != nullptr || is_over; };
  while (true) {
    for (const auto end = Time::now() + patience; !has_news() && Time::now() < end;) {
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    own.wake.wait(lock, has_news);
    Task* task = own.task.exchange(nullptr);
    if (task == nullptr) return;
    lock.unlock();
    try {
      task->work();
    } catch (...) {
      task->failure = std::current_exception();
    }
    lock.lock();
    task->is_done = true;
    lock.unlock();
    other.wake.notify_one();
  }
}

}  // namespace scree::python
