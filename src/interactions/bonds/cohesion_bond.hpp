#pragma once

#include <optional>

#include "interactions/bonds/bond_law.hpp"
#include "interactions/bonds/bond_rule.hpp"
#include "interactions/materials.hpp"
#include "interactions/model_settings.hpp"

// `cohesion bond`: bonds whose laws and whose making follow from a contact model's switches and the
// materials' properties.

namespace scree {

inline bool has_bonds(const ModelSettings& model) {
  return model.laws.contains(std::string(bond_kind));
}

/// Reads the switches that belong to bonds, and throws if they contradict each other.
void check_bond_switches(Switches& switches);

bool bonds_replace_contacts(const ModelSettings& model);

/// A pair of materials that has neither a radius nor a distance for its bonds needs no other
/// property. Its law has the radius zero.
BondLaw bond_law_of(const ModelSettings& model, const MaterialPair& pair);

/// Nothing if the model has no bonds.
std::optional<BondRule> bond_rule_of(const ModelSettings& model, const Materials& materials);

}  // namespace scree
