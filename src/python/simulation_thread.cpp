#include "python/simulation_thread.hpp"

#include <tuple>
#include <utility>

#include <pthread.h>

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

// This core is about to be free. Any other would first have to wake up, or to get rid of an OpenMP
// thread that spins there, and either takes as long as a step of some thousand particles.
void SimulationThread::Inbox::draw_sleeper_to_this_core() {
  cpu_set_t cores{};
  const int core = sched_getcpu();
  if (!sleeper || own_cores || pthread_getaffinity_np(*sleeper, sizeof cores, &cores) != 0 ||
      CPU_ISSET(core, &cores) == 0) {
    return;
  }
  own_cores = cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  pthread_setaffinity_np(*sleeper, sizeof cores, &cores);
}

void SimulationThread::hand_over(const Work& work, Inbox& other, Inbox& own) {
  Task task{work};
  {
    const std::scoped_lock lock(mutex_);
    other.task = &task;
    other.draw_sleeper_to_this_core();
  }
  other.wake.notify_one();
  serve(own, other, task.is_done);
  if (task.failure) std::rethrow_exception(task.failure);
}

void SimulationThread::serve(Inbox& own, Inbox& other, const bool& is_over) {
  while (true) {
    std::unique_lock lock(mutex_);
    own.sleeper = pthread_self();
    own.wake.wait(lock, [&] { return own.task != nullptr || is_over; });
    own.sleeper.reset();
    if (const std::optional<cpu_set_t> cores = std::exchange(own.own_cores, std::nullopt)) {
      pthread_setaffinity_np(pthread_self(), sizeof *cores, &*cores);
    }
    Task* task = std::exchange(own.task, nullptr);
    if (task == nullptr) return;
    lock.unlock();
    try {
      task->work();
    } catch (...) {
      task->failure = std::current_exception();
    }
    lock.lock();
    task->is_done = true;
    other.draw_sleeper_to_this_core();
    lock.unlock();
    other.wake.notify_one();
  }
}

}  // namespace scree::python
