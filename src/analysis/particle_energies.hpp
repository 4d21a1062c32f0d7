#pragma once

#include "math/formula.hpp"

namespace scree {

class Engine;

/// m v² / 2, for each particle.
Formula kinetic_energy_of_each();
/// I ω² / 2 about its own centre, for each sphere or disc.
Formula spin_energy_of_each(const Engine& simulation);

}  // namespace scree
