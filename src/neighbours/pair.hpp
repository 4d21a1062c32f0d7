#pragma once

#include "base/range.hpp"

namespace scree {

/// Two particles, the one with the lower ID first.
struct Pair {
  Index first;
  Index second;
};

}  // namespace scree
