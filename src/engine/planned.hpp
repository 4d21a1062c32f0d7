#pragma once

#include <vector>

#include "particles/new_particle.hpp"

namespace scree {

class Engine;

/// The smallest sphere of each kind that is still to be inserted.
std::vector<NewParticle> planned_particles(const Engine& simulation);

}  // namespace scree
