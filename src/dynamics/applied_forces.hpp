#pragma once

#include <memory>

#include "dynamics/body_force.hpp"

namespace scree {

inline constexpr const char* applied_force_field = "applied_force";
inline constexpr const char* applied_torque_field = "applied_torque";

/// Adds what these two vectors of each particle hold to its force and its torque.
std::unique_ptr<BodyForce> make_applied_forces(Groups group, Particles& particles);
/// Whether it is such a fix.
bool applies_forces(const Fix& fix);

}  // namespace scree
