#pragma once

#include <vector>

#include "interactions/bonds/bond.hpp"
#include "interactions/friction_state.hpp"
#include "interactions/virial_sum.hpp"

// Stress, fabric and force chains see a bond as part of the contact of its two particles.

namespace scree {

class Particles;

/// Adds each bond's loads to the contact of its two ends, or else appends one for it. `common` has
/// the `wall` whose contacts these are, its `mesh` and the `history_names`.
void add_to_contacts(const std::vector<BondReport>& bonds, const Particles& particles,
                     const ContactReport& common, std::vector<ContactReport>& contacts);

/// For the first `own` particles that have a 1 in `selected`.
void add_virial(const std::vector<BondReport>& bonds, Index own, const std::uint8_t* selected,
                VirialSum& sum);

}  // namespace scree
