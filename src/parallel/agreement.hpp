#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

namespace scree::ranks {

/// One rank has failed while others waited for it, so they can exchange nothing more. It is no
/// `Error`, so that no handler tries to go on.
class OutOfStep : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct CallHashes {
  /// Never zero for a call.
  std::int64_t function = 0;
  std::int64_t arguments = 0;
};

/// Throws on all ranks unless a program makes the same call on them all: an `Error` if only the
/// arguments differ, and otherwise `OutOfStep`.
void agree_on_call(const CallHashes& call);

/// Runs `action`, which may need other ranks. If it throws on any, this throws on all: their own
/// exception, an `Error` with the first one's message, or `OutOfStep`. No process is ended.
void agree_on_outcome(const std::function<void()>& action);

}  // namespace scree::ranks
