#pragma once

#include "dialects/common.hpp"

// What both dialects spell alike of drives and membranes.

namespace scree {

struct MeshSettings;

inline constexpr const char* drive_help =
    "Controls each freedom of a mesh or a primitive wall by itself; see "
    "[drives](guides/servos.md#drives). Freedoms that are not named are locked.";
std::vector<Keyword> drive_keywords();
std::unique_ptr<Fix> drive_from(Session& session, const Arguments& a,
                                std::vector<std::string> walls);

inline constexpr const char* membrane_help =
    "An elastic sleeve under a confining pressure; see [membranes](guides/servos.md#membranes). Its "
    "outputs are those of a mesh, and then `volume`, `area`, `bottom_force` and `top_force`.";
/// `vector` is the dialect's pattern for a point.
std::vector<Keyword> membrane_keywords(const std::string& vector);
/// All but who feels it, and by which laws.
MeshSettings membrane_from(Session& session, const Arguments& a);

}  // namespace scree
