#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>

namespace scree {

/// Throws the error that a kernel has met, given the numbers that the kernel has left for it.
using Complaint = std::function<void(const std::array<double, 3>&)>;

/// What a kernel leaves behind when it needs the host. To the kernel, the pointers are only
/// numbers.
struct HaltSignal {
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  /// The kernels of all later tasks return at once.
  std::int64_t task = never;
  /// The first thread with a complaint sets this.
  int has_complaint = 0;
  const Complaint* complaint = nullptr;
  const std::string* culprit = nullptr;
  std::array<double, 3> numbers{};

  /// Throws if there is a complaint.
  void complain() const;
};

/// A kernel's way to its task's signal. See also `fail`.
struct Halt {
  /// Null outside a task.
  HaltSignal* signal = nullptr;
  std::int64_t task = 0;
  /// The ID of the fix that errors are laid at, or null.
  const std::string* culprit = nullptr;

  /// Asks for the task's service. The task's own kernels still run to their ends.
  constexpr void operator()() const { signal->task = task; }
  [[nodiscard]] constexpr bool skips() const { return signal != nullptr && signal->task < task; }
};

/// What follows the service of a task that has halted.
enum class Resume : std::uint8_t { with_next_task, with_same_task };

using Service = std::function<Resume()>;

}  // namespace scree
