#pragma once

#include "analysis/contact_sums.hpp"
#include "particles/selection.hpp"

namespace scree {

class Engine;

struct VirialTerms {
  bool pairs;
  bool motion;
};

/// The sum of `contact_virials` over the selected particles of all ranks that are also in a group,
/// for less than the cost of a step. There must be no clumps.
Virial total_virial(const Engine& simulation, const Selection& selection, Groups group,
                    VirialTerms terms);

}  // namespace scree
