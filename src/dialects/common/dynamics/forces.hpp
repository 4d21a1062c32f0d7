#pragma once

#include "dialects/common.hpp"
#include "dynamics/applied_forces.hpp"
#include "dynamics/body_force.hpp"

// What both dialects use for the plain forces on particles.
namespace scree {

inline constexpr const char* freeze_help =
    "Freezes the particles of the group by setting their forces and torques to zero at every "
    "step.\n\n"
    "Only the forces from contacts between particles, and from walls and body forces that are "
    "defined before this command, are removed, so give it after those. Velocities are not changed. "
    "In a contact with a free particle, a frozen particle counts as infinitely heavy.\n\n"
    "Outputs 1 to 3 are the components of the total force on the group before it is removed.";
inline constexpr const char* addforce_help =
    "Adds a force to each particle of the group at every step.\n\n"
    "Each component of the force is a number or a variable `v_name`, which may differ between "
    "particles. Outputs 1 to 3 are the components of the total force on the group before the "
    "addition. The output without an index is the [potential "
    "energy](theory/springs.md#potential-energy) of the added force.";
inline constexpr const char* applied_forces_help =
    "Adds a force and a torque of its own to each particle of the group at every step.\n\n"
    "They are the per-particle vectors `applied_force` and `applied_torque`, which start at zero, "
    "keep their values until they are changed, and are saved in restart files. A script sets them "
    "with `set ... property/atom`. A program sets them as [fields](guides/python.md#callbacks), "
    "which defines this command if the script has not. Per-particle outputs 1 to 3 are the force, "
    "and 4 to 6 the torque.";
inline constexpr const char* aveforce_help =
    "Replaces the force on each particle of the group by the mean force over the group, and adds a "
    "given force to each.\n\n"
    "Particles of equal mass then accelerate together, like a piston. The mean covers the contacts "
    "between particles, and the walls and body forces that are defined before this command. "
    "Outputs 1 to 3 are the components of the total force on the group before the averaging.";
inline constexpr const char* buoyancy_help =
    "Adds the buoyancy force of a liquid at rest to each particle of the group.\n\n"
    "The force is the weight of the liquid that is displaced by the part of the particle below "
    "`level`. It needs gravity along the axis `dim`, and includes no drag. Outputs 1 to 3 are the "
    "components of the total buoyancy force.";
inline constexpr const char* adapt_help =
    "Changes the diameters of the group's particles during a run, at constant density.\n\n"
    "`diameter` is a number or a variable `v_name`. It is applied when the next run starts, and "
    "then at the given interval of steps. With an interval of 0, it is applied only at the start "
    "of each run.";

/// The words for x, y and z. Any may be null.
using ComponentWords = std::array<const Value*, 3>;

/// 1 for each axis whose letter is in the word, and otherwise 0.
Vec3 axes_named(const Word& word);

Keyword force_region_keyword();
Keyword force_energy_keyword();
/// It reads those two keywords. A component that is null or `NULL` stays as it is.
std::unique_ptr<Fix> force_edit_from(Session& session, const Arguments& a, Groups group,
                                     const ComponentWords& components,
                                     ForceEditSettings::Base base);

std::vector<Keyword> buoyancy_keywords();
std::unique_ptr<Fix> buoyancy_from(Session& session, const Arguments& a, Groups group);

std::vector<Keyword> adapt_keywords();
std::unique_ptr<Fix> adapt_from(Session& session, const Arguments& a, const std::string& id,
                                Groups group, Step every);

/// Any fix accepts this, but only one with an energy heeds it.
void count_energy_of(Session& session, const Word& id, bool counts);
/// The sum of the energies that count.
Formula potential_energy(const Engine& simulation);

}  // namespace scree
