#include "python/calls.hpp"

#include <chrono>
#include <mutex>

#include <pybind11/pybind11.h>
#include <unistd.h>

#include "python/simulation_thread.hpp"
#include "scree/error.hpp"

namespace scree::python {
namespace {

struct Gate {
  /// A callback enters again.
  std::recursive_timed_mutex turn;
  /// Only `shut_down` deletes it, since a forked process could not wait for its end.
  SimulationThread* thread = nullptr;
  pid_t process = 0;
  // The GIL guards these two.
  bool is_shut = false;
  /// The calls that are under way or waiting.
  int calls = 0;
};

Gate gate;

struct CountedCall {
  CountedCall() { ++gate.calls; }
  CountedCall(const CountedCall&) = delete;
  CountedCall& operator=(const CountedCall&) = delete;
  ~CountedCall() { --gate.calls; }
};

bool is_forked() { return gate.process != 0 && gate.process != getpid(); }

/// Call without the GIL.
std::unique_lock<std::recursive_timed_mutex> take_turn() {
  std::unique_lock lock(gate.turn, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(100))) {
    const pybind11::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
  }
  return lock;
}

}  // namespace

bool can_enter() { return !gate.is_shut && !is_forked(); }

void enter(const std::function<void()>& work) {
  if (is_forked()) {
    throw SimulationError(
        "this process was forked from one that had made a simulation, and so it lacks Scree's "
        "threads; start it with multiprocessing.get_context('spawn')");
  }
  if (gate.is_shut) throw SimulationError("Python is exiting, so no simulation can be used");
  gate.process = getpid();
  const CountedCall counted;
  const pybind11::gil_scoped_release no_gil;
  const auto lock = take_turn();
  if (gate.thread == nullptr) gate.thread = new SimulationThread;
  gate.thread->run(work);
}

void hand_back(const std::function<void()>& work) { gate.thread->hand_back(work); }

bool when_idle(const std::function<void()>& entering) {
  if (gate.calls > 0) return false;
  // With no call, nobody has this, and nobody can start one while this thread has the GIL.
  const std::scoped_lock lock(gate.turn);
  entering();
  return true;
}

void shut_down() {
  if (!can_enter()) return;
  gate.is_shut = true;
  // Python would abort a thread that took the GIL back any later.
  while (gate.calls > 0) {
    const pybind11::gil_scoped_release no_gil;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const pybind11::gil_scoped_release no_gil;
  delete gate.thread;
}

}  // namespace scree::python
