#pragma once

#include <memory>

#include "exec/mirrored.hpp"
#include "math/formula.hpp"

namespace scree {

/// Submits a task in which `work(task, result)` has kernels write a number to `*result`, and
/// returns where later kernels find it. See `Formula::Publisher`.
template <class Work>
Formula::Address publish_number(const Executor& exec, Work work) {
  const auto number = std::make_shared<Mirrored<double>>("published number");
  exec.submit([number, own = std::move(work)](const Executor& task) {
    own(task, number->overwrite(task, 1));
  });
  return [number](const Executor& reader) { return number->read(reader); };
}

}  // namespace scree
