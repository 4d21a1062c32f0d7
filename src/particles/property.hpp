#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fix.hpp"

namespace scree {

class Particles;

/// Keeps a value, or several, for each particle. The fields are `name`, or `name[1]` and so on.
std::unique_ptr<Fix> make_particle_property(Particles& particles, const std::string& name,
                                            const std::vector<double>& initial, bool is_vector);
/// The `name` of such a fix. Any other has none.
std::optional<std::string> property_of(const Fix& fix);

}  // namespace scree
