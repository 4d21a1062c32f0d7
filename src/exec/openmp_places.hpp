#pragma once

#include <vector>

namespace scree {

/// The cores that OpenMP binds its threads to. Empty if it binds none.
std::vector<int> cores_in_openmp_places();

}  // namespace scree
