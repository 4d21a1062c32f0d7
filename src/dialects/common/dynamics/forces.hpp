#pragma once

#include "dialects/common.hpp"
#include "dynamics/body_force.hpp"

// What both dialects use for the plain forces on particles.
namespace scree {

inline constexpr const char* freeze_help =
    "Clears the forces and torques so far; partners meet the group as if it were infinitely heavy. "
    "Outputs: the total force before that.";
inline constexpr const char* addforce_help =
    "Adds a force to each particle. Outputs: the total force before that, and without an index the "
    "[potential energy](theory/springs.md#potential-energy).";
inline constexpr const char* aveforce_help =
    "Gives each particle the group's mean of the forces so far, plus a force of its own. Outputs: "
    "the total force before that.";
inline constexpr const char* buoyancy_help =
    "The lift of a liquid at rest, on the part of each particle below its level. Outputs: the "
    "total "
    "lift.";
inline constexpr const char* adapt_help =
    "Sets diameters, at constant density, when the next run starts and then every so many steps. "
    "With 0, at the start of every run.";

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
