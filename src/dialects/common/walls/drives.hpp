#pragma once

#include "dialects/common.hpp"

// What both dialects spell alike of drives and membranes.

namespace scree {

struct MeshSettings;

inline constexpr const char* drive_help =
    "Moves a mesh or a primitive wall with a separate rule for each degree of freedom: a given "
    "velocity, a target load, or free motion.\n\n"
    "A lid can thus press on a sample with a constant stress while it slides at a constant speed. "
    "Degrees of freedom that are not named are locked. A target load is what the wall exerts on "
    "the particles, and its servo has no gains to tune; see [drives](guides/servos.md#drives).\n\n"
    "The [outputs](guides/servos.md#outputs-of-a-drive) come in four sets of seven, each in the "
    "order `x`, `y`, `z`, `rx`, `ry`, `rz`, `radius`: the displacements since the drive was "
    "defined (1 to 7), the velocities (8 to 14), the loads from the particles (15 to 21), and the "
    "spring forces or external loads (22 to 28). Output 29 is the work that the wall has done on "
    "the particles.";
std::vector<Keyword> drive_keywords();
std::unique_ptr<Fix> drive_from(Session& session, const Arguments& a,
                                std::vector<std::string> walls);

inline constexpr const char* membrane_help =
    "Defines a flexible cylindrical membrane that confines a sample with a fluid pressure, as the "
    "rubber sleeve of a triaxial test does.\n\n"
    "The [membrane](guides/servos.md#membranes) is an elastic sheet of triangles, so the sample "
    "can bulge. In the LIGGGHTS dialect, it acts on particles only after a `fix wall/gran` lists "
    "it as a mesh.\n\n"
    "Outputs 1 to 9 are the force on the membrane, the torque and the reference point. They are "
    "followed by the enclosed `volume` (10), the `area` of the sheet (11), and the axial forces of "
    "the sheet on its two ends, `bottom_force` (12) and `top_force` (13).";
/// `vector` is the dialect's pattern for a point.
std::vector<Keyword> membrane_keywords(const std::string& vector);
/// All but who feels it, and by which laws.
MeshSettings membrane_from(Session& session, const Arguments& a);

}  // namespace scree
