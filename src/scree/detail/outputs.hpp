#pragma once

#include <string>

#include "scree/results.hpp"

namespace scree {

class Session;

/// Of `c_ID`, `f_ID` or `id_ID`, or of a column such as `c_ID[2]`. Every rank gets them all.
OutputValues gather_outputs(const Session& session, const std::string& name);

}  // namespace scree
