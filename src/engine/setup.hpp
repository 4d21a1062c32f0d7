#pragma once

#include <memory>
#include <optional>
#include <string>

#include "domain/cell.hpp"
#include "interactions/bonds/bond_law.hpp"
#include "interactions/model_settings.hpp"
#include "math/precision.hpp"
#include "neighbours/exclusions.hpp"

namespace scree {

class ChangingRegion;
class Particles;

/// Which settings a script has given. The dialects differ in their defaults for them.
struct StatedSettings {
  bool boundary = false;
  bool skin = false;
  bool timestep = false;
  bool units = false;

  /// As a restart file has them.
  [[nodiscard]] std::string saved() const;
  /// Those that are stated already stay so.
  void load(const std::string& saved);
};

/// The box as `simulation_domain` gave it, before any deformation.
struct StatedBox {
  Bounds bounds;
  Tilt tilt;
  /// A script that says the same again then only restates it.
  bool is_from_file = false;

  /// That command widens the box a little, or not, by the boundaries that come before it.
  [[nodiscard]] bool fits(const Cell& cell) const {
    return tilt == cell.tilt &&
           norm(bounds.low - cell.bounds.low) + norm(bounds.high - cell.bounds.high) < 1e-9;
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.bounds, self.tilt);
  }
};

/// Has the time step chosen from the contacts and the speeds.
struct AutoTimestepSettings {
  /// The error that is allowed in a coefficient of restitution, as a share of that.
  double tolerance = 0.01;
  double longest = infinity;

  static constexpr double least_tolerance = 1e-5;
  static constexpr double greatest_tolerance = 0.5;
  [[nodiscard]] bool is_sound() const {
    return tolerance >= least_tolerance && tolerance <= greatest_tolerance && longest > 0;
  }
  bool operator==(const AutoTimestepSettings&) const = default;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.tolerance, self.longest);
  }
};

/// The settings of a simulation that belong to no fix.
struct Setup {
  /// A name only: any consistent units will do.
  std::string units = "si";
  Cell cell;
  /// Zero until the box is defined.
  int type_count = 0;
  /// The names of the first types, if they have any.
  std::vector<std::string> materials;
  GroupNames groups;
  std::optional<ModelSettings> pair_model;
  BondTypes bond_types;
  Exclusions exclusions;
  /// A hint for the pair list, and what "near" means to a servo.
  double skin = 1e-3;
  std::optional<AutoTimestepSettings> auto_timestep;
  /// With no integrator defined, all particles move and turn.
  bool implies_integrator = false;
  StatedSettings stated;
  std::optional<StatedBox> stated_box;
  /// Each comes after its parts, and lasts as long as anything uses it.
  std::vector<std::weak_ptr<ChangingRegion>> changing_regions;
  /// It is chosen for a start of the program, so no file keeps it.
  Precision precision = Precision::all_double;

  /// The narrow phase of shapes needs double precision.
  [[nodiscard]] Precision precision_for(const Particles& particles) const;
  /// The `exclusions`, and the pairs that the pair model leaves out.
  [[nodiscard]] Exclusions all_exclusions() const;
};

}  // namespace scree
