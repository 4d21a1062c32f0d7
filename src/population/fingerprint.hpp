#pragma once

#include <string>
#include <vector>

#include "base/state.hpp"
#include "domain/region.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// Numbers that stand for some settings. They are saved beside the state that rests on those
/// settings, to tell after a restart whether it still fits.
using Fingerprint = std::vector<double>;

Fingerprint fingerprint_of(const Region& region);

/// Whether a table of the state has other numbers, beyond rounding. A state from before that table
/// was saved is taken to fit.
bool differs(const State& state, const std::string& table, const Fingerprint& present);

bool same_face(const std::vector<Triangle>& one, const std::vector<Triangle>& other);

}  // namespace scree
