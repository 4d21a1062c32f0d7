#pragma once

#include <functional>
#include <stdexcept>

namespace scree::ranks {

/// One rank has failed while others waited for it, so they can exchange nothing more. It is no
/// `Error`, so that no handler tries to go on.
class OutOfStep : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `action`, which may need other ranks. If it throws on any, this throws on all: their own
/// exception, an `Error` with the first one's message, or `OutOfStep`. No process is ended.
void agree_on_outcome(const std::function<void()>& action);

}  // namespace scree::ranks
