#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include <sched.h>

namespace scree::python {

/// The thread on which all simulations live. Kokkos and MPI take calls from only one thread, but a
/// Python program may use any. The two take turns, as the two ends of a function call do.
class SimulationThread {
 public:
  using Work = std::function<void()>;

  SimulationThread();
  SimulationThread(const SimulationThread&) = delete;
  SimulationThread& operator=(const SimulationThread&) = delete;
  ~SimulationThread();

  /// Does the work there, and meanwhile does here what that hands back. One caller at a time.
  void run(const Work& work) { hand_over(work, to_thread_, to_caller_); }
  /// From that thread: the caller does the work, which may call `run` again.
  void hand_back(const Work& work) { hand_over(work, to_caller_, to_thread_); }

 private:
  struct Task {
    const Work& work;
    bool is_done = false;
    std::exception_ptr failure;
  };
  /// What one side waits for.
  struct Inbox {
    Task* task = nullptr;
    std::condition_variable wake;
    /// The thread that sleeps here, if one does.
    std::optional<pthread_t> sleeper;
    /// The cores that it has to get back.
    std::optional<cpu_set_t> own_cores;

    void draw_sleeper_to_this_core();
  };

  void hand_over(const Work& work, Inbox& other, Inbox& own);
  /// Does the tasks that arrive, until `is_over`.
  void serve(Inbox& own, Inbox& other, const bool& is_over);

  std::mutex mutex_;
  Inbox to_thread_;
  Inbox to_caller_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace scree::python
