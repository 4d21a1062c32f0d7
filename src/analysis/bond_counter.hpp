#pragma once

#include <memory>
#include <string_view>

#include "base/fix.hpp"

namespace scree {

class Engine;

inline constexpr std::string_view bond_counter_outputs =
    "created broken intact wall_created wall_broken wall_intact total_created total_broken "
    "released_energy tension compression shear twist bending distance temperature";

/// Its outputs have those names. `created` and `broken` count from the step before at which any of
/// the four such outputs was read.
std::unique_ptr<Fix> make_bond_counter(const Engine& simulation);

}  // namespace scree
