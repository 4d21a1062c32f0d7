#pragma once

#include <array>

#include "particles/greatest.hpp"

namespace scree {

class Engine;

/// Over the smaller radius, on any rank, in a run or right after one. It takes only the geometry,
/// so it costs little. Only contacts count to which a particle responds.
Greatest deepest_overlap(const Engine& simulation);

/// The same for all contacts, without whose it is: between particles, and at walls.
std::array<double, 2> greatest_overlaps(const Engine& simulation);

}  // namespace scree
