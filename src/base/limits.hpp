#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on input, far above real use, so that no file can exhaust the stack or the memory.
/// docs/reference/limits.md lists them.
namespace scree::limits {

inline constexpr std::size_t line_bytes = 1U << 20U;
/// Of a script, and of anything that is read whole from a pipe or a device.
inline constexpr std::size_t script_bytes = 256U << 20U;
/// Of included files and quoted commands.
inline constexpr std::size_t script_depth = 64;
inline constexpr int formula_depth = 200;
/// With the formulas of its variables.
inline constexpr std::size_t formula_terms = 100'000;
/// Of variables that refer to each other.
inline constexpr std::size_t variable_depth = 100;
/// Tables of coefficients grow with the square of this.
inline constexpr int types = 1000;
/// Of steps, IDs and counts in a script, so that sums of a few cannot overflow.
inline constexpr std::int64_t whole_number = std::int64_t{1} << 60U;
/// The search squares lengths in single precision.
inline constexpr double least_radius = 1e-15;
inline constexpr double length = 1e15;
/// In mixed precision, laws work with up to the fifth power of a radius.
inline constexpr double least_radius_in_single = 1e-7;
inline constexpr double greatest_radius_in_single = 1e4;
/// Of a particle's shape: its length over its thickness, the exponents of a superquadric, the
/// vertices of a convex part, and the parts of a concave one.
inline constexpr double aspect_ratio = 100;
inline constexpr double blockiness = 10;
inline constexpr std::size_t polyhedron_vertices = 2000;
inline constexpr std::size_t convex_parts = 1000;
/// Of a clump that is fitted to a mesh.
inline constexpr int fitted_spheres = 1000;
/// Of the gap across which a search makes bonds, in radii of the largest particle.
inline constexpr double bond_gap = 10;
/// Of a template of a fibre.
inline constexpr int fibre_spheres = 10'000;
/// Of one particle that breaks.
inline constexpr int fragments = 2000;
/// Of a tilt, in lengths of the box. Only a box that does not flip can reach it.
inline constexpr double tilt = 100;
/// Of the periods that a repeating mesh may span once it has turned.
inline constexpr double mesh_periods = 100;

}  // namespace scree::limits
