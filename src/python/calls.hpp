#pragma once

#include <functional>
#include <type_traits>

// The way from Python to the simulations' thread, and back.

namespace scree::python {

/// Call with the GIL, which it releases. It waits for the calls of other Python threads, and
/// Ctrl-C ends that wait.
void enter(const std::function<void()>& work);

/// The same for work that gives a value.
template <class Work>
auto enter_for(const Work& work) {
  std::invoke_result_t<Work> value{};
  enter([&] { value = work(); });
  return value;
}

/// From within such work: the Python thread that has entered does this, without the GIL.
void hand_back(const std::function<void()>& work);

/// Calls `entering`, which may enter, unless a call is under way on any thread. Returns whether it
/// has. This never waits, so a finaliser may use it.
bool when_idle(const std::function<void()>& entering);

/// Ends the thread, and with it Kokkos and any MPI that Scree has started.
void shut_down();

/// False after that, and in a process that was forked from the one that has the thread.
bool can_enter();

}  // namespace scree::python
