#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "math/bounds.hpp"

// What a script says of a kind of bond. docs/theory/bonds.md has the formulas.

namespace scree {

struct State;

/// One value for each of the four ways in which a bond deforms.
template <class Real>
struct ByMode {
  Real axial, shear, twist, bending;

  bool operator==(const ByMode&) const = default;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.axial, self.shear, self.twist, self.bending);
  }
};

/// How a bond's four springs follow from its material and its size.
enum class BondModel : std::uint8_t {
  /// Potyondy and Cundall's, from stiffnesses per unit area.
  parallel,
  /// The same from two moduli, each divided by the bond's length.
  rod,
  euler_bernoulli,
  timoshenko,
  /// No bond of a script's. It stands in for the contact of two spheres that overlap without a
  /// force, as new fragments do: it resists any further approach, and ends when the two have
  /// parted.
  separator
};

inline constexpr std::array<std::string_view, 4> bond_model_names{"parallel", "rod",
                                                                  "euler_bernoulli", "timoshenko"};

/// A bond breaks when it passes any of these.
struct BondLimits {
  /// Of the normal stress in the outermost fibres.
  double tension = infinity;
  double compression = infinity;
  double shear = infinity;
  /// What each unit of the greatest normal stress adds to the limit in shear.
  double internal_friction = 0;
  /// Of the distance between the ends, and of that over the length at which the bond was made.
  double distance = infinity;
  double stretch = infinity;
  /// Of the mean of the two particles' temperatures.
  double temperature = infinity;

  bool operator==(const BondLimits&) const = default;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.tension, self.compression, self.shear, self.internal_friction, self.distance,
          self.stretch, self.temperature);
  }
};

struct BondDamping {
  /// Of a dashpot beside each spring, as a share of critical damping.
  ByMode<double> ratio{};
  /// A load `K (constant + linear x + quadratic x^2)` against the motion of a spring `K` that is
  /// deflected by `x`.
  ByMode<double> linear{};
  double constant = 0;
  double quadratic = 0;
  /// With 1, that load fades at the lowest speeds. With 0, it only changes its sign.
  double smoothness = 0;
  /// The share of each spring's load that is lost in a unit of time.
  ByMode<double> relaxation{};

  bool operator==(const BondDamping&) const = default;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.ratio, self.linear, self.constant, self.quadratic, self.smoothness, self.relaxation);
  }
};

struct BondLaw {
  BondModel model = BondModel::parallel;
  /// Of its cross-section, over the radius of the smaller particle.
  double outer_radius = 1;
  double inner_radius = 0;
  /// The stiffnesses per unit area of a parallel bond. Otherwise Young's and the shear modulus.
  double normal = 0;
  double tangential = 0;
  /// A 0 takes a spring away, and so does either of the next two for the axial one.
  ByMode<double> carries{1, 1, 1, 1};
  double carries_tension = 1;
  double carries_compression = 1;
  BondDamping damping;
  BondLimits limits;
  /// The two particles have no contact while they are bonded.
  bool replaces_contact = false;

  bool operator==(const BondLaw&) const = default;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.outer_radius, self.inner_radius, self.normal, self.tangential, self.carries,
          self.carries_tension, self.carries_compression, self.damping, self.limits);
  }
};

/// Bond types count from 1. These have their laws from elsewhere.
inline constexpr int bond_of_contact_model = 0;
inline constexpr int separator_bond = -1;
/// For a new bond: that of the contact model if it has bonds, and otherwise type 1.
inline constexpr int unstated_bond = -2;

constexpr std::int64_t stated_type(std::int64_t type, bool model_has_bonds) {
  if (type != unstated_bond) return type;
  return model_has_bonds ? bond_of_contact_model : 1;
}

/// The numbered types of bond.
struct BondTypes {
  /// What `bond_style` has chosen for the next `bond_coeff`, or nothing.
  std::string style;
  /// No such bond leaves its particles their contact.
  bool replace_contacts = false;
  std::map<int, BondLaw> laws;

  bool operator==(const BondTypes&) const = default;

  void save(State& state) const;
  void load(const State& state);
};

}  // namespace scree
