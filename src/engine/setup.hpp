#pragma once

#include <optional>
#include <string>

#include "domain/box.hpp"
#include "interactions/model_settings.hpp"
#include "neighbours/exclusions.hpp"

namespace scree {

/// The settings of a simulation that belong to no part.
struct Setup {
  /// A name only: any consistent units will do.
  std::string units = "si";
  Box box;
  /// Zero until the box is defined.
  int type_count = 0;
  /// The names of the first types, if they have any.
  std::vector<std::string> materials;
  GroupNames groups;
  std::optional<ModelSettings> pair_model;
  Exclusions exclusions;
  /// A hint for the pair list, and what "near" means to a servo.
  double skin = 1e-3;
  /// With no integrator defined, all particles move and turn.
  bool implies_integrator = false;
  /// Which of "units", "boundary", "skin" and "timestep" a script has set. The dialects differ in
  /// their defaults for them.
  std::set<std::string> stated;
};

}  // namespace scree
