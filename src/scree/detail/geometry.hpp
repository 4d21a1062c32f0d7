#pragma once

#include <string>
#include <vector>

#include "scree/contact.hpp"
#include "scree/results.hpp"

// The contacts and the walls, as every rank gets them.

namespace scree {

class Session;

std::vector<ContactInfo> gather_contacts(const Session& session);
std::vector<BondInfo> gather_bonds(const Session& session);
std::vector<std::string> acting_wall_ids(const Session& session);
std::vector<std::string> all_mesh_ids(const Session& session);
std::vector<TriangleInfo> gather_triangles(const Session& session, const std::string& id);

}  // namespace scree
