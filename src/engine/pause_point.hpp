#pragma once

#include <chrono>
#include <functional>

#include "engine/run.hpp"
#include "parallel/ranks.hpp"

namespace scree {

/// For long work that starts now, and that a job which resumes would do again from its start. All
/// ranks call the function equally often.
inline std::function<void()> pause_point(const Pause& pause) {
  return [&pause, start = std::chrono::steady_clock::now()] {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (ranks::any(spent.count() >= pause.grace_seconds && pause.is_wanted())) pause.take();
  };
}

}  // namespace scree
