#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Values of the particles of all ranks, in the order of their IDs. Every rank has them all.

namespace scree {

class Session;

std::vector<std::int64_t> all_ids(const Session& session);
std::size_t width_of_field(Session& session, const std::string& name);
std::vector<double> gather_field(Session& session, const std::string& name);
void scatter_field(Session& session, const std::string& name, std::span<const double> values);

}  // namespace scree
