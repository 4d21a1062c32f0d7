#include "interactions/bonds/cohesion_bond.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {
namespace {

using Must = Materials::Must;

/// The switches of a model with bonds, with their defaults.
struct BondSwitches {
  explicit BondSwitches(Switches& given)
      : creates_always(given.on("createBondAlways")),
        breaks_by_stress(given.on("stressBreak")),
        breaks_by_stretch(given.on("relativeDistanceBreak")),
        breaks_in_compression(given.on("compressionBreak", true)),
        has_tension_ratio(given.on("ratioTensionCompression")),
        has_internal_friction(given.on("druckerPrager")),
        is_smooth(given.on("dampingBondSmooth")),
        is_damped(given.on("dampingBond", true) || is_smooth),
        relaxes(given.on("dissipationBond")),
        tension(given.on("tensionStress", true)),
        compression(given.on("compressionStress", true)),
        shear(given.on("shearStress", true)),
        twist(given.on("normalTorqueStress", true)),
        bending(given.on("shearTorqueStress", true)),
        has_no_normal_contact(given.on("disableNormalWhenBonded")),
        has_no_friction(given.on("disableTangentialWhenBonded")) {}

  bool creates_always, breaks_by_stress, breaks_by_stretch, breaks_in_compression;
  bool has_tension_ratio, has_internal_friction, is_smooth, is_damped, relaxes;
  bool tension, compression, shear, twist, bending;
  bool has_no_normal_contact, has_no_friction;
};

BondSwitches switches_of(const ModelSettings& model) {
  Switches given(model.switches);
  return BondSwitches(given);
}

/// By a radius of zero, or by having none of these properties while another pair has one.
bool is_left_out(const MaterialPair& pair) {
  if (pair.coefficient_or("radiusMultiplierBond", 1) == 0) return true;
  constexpr std::array names{"radiusMultiplierBond", "createDistanceBond", "createGapBond"};
  const Materials& materials = pair.materials;
  return std::ranges::any_of(names, [&](const char* name) { return materials.has(name); }) &&
         std::ranges::none_of(names, [&](const char* name) {
           return materials.has_for(name, pair.type1, pair.type2);
         });
}

/// Of the four properties that start with this word, each through `value(name)`.
template <class Value>
ByMode<double> by_mode(const std::string& word, const Value& value) {
  return {value(word + "NormalForceBond"), value(word + "TangentialForceBond"),
          value(word + "NormalTorqueBond"), value(word + "TangentialTorqueBond")};
}

/// Each material has half of the bond's length.
void take_moduli(BondLaw& law, const MaterialPair& pair) {
  double compliance = 0;
  double shear_compliance = 0;
  for (const int type : {pair.type1, pair.type2}) {
    const double young = pair.materials.of_type("bondYm", type, Must::be_positive);
    compliance += 0.5 / young;
    shear_compliance +=
        (1 + pair.materials.of_type("bondPoissonsRatio", type, Must::be_poisson_ratio)) / young;
  }
  law.normal = 1 / compliance;
  law.tangential = 1 / shear_compliance;
}

BondLimits limits_of(const BondSwitches& on, const MaterialPair& pair) {
  BondLimits limits;
  if (on.breaks_by_stretch)
    limits.stretch = pair.coefficient("maxRelativeDistanceBond", Must::be_positive);
  if (!on.breaks_by_stress) {
    if (!on.breaks_by_stretch) limits.distance = pair.coefficient("maxDistanceBond");
    return limits;
  }
  limits.tension = pair.coefficient("maxSigmaBond");
  if (on.breaks_in_compression) limits.compression = limits.tension;
  if (on.has_tension_ratio) limits.tension *= pair.coefficient("ratioTensionCompression");
  limits.shear = pair.coefficient("maxTauBond");
  if (on.has_internal_friction) {
    const double angle = pair.coefficient("frictionAngle");
    if (angle >= 90) pair.materials.fail("frictionAngle", "the angle must be under 90 degrees");
    limits.internal_friction = std::tan(radians(angle));
  }
  return limits;
}

BondDamping damping_of(const BondSwitches& on, const MaterialPair& pair) {
  const double normal = pair.coefficient_or("bondNormalDampingRatio", 0);
  const double tangential = pair.coefficient_or("bondTangentialDampingRatio", 0);
  BondDamping damping{.ratio = {normal, tangential, tangential, normal},
                      .smoothness = on.is_smooth ? 1.0 : 0.0};
  if (on.is_damped) {
    damping.linear = by_mode("damping", [&](const std::string& name) {
      const double share = pair.coefficient(name);
      if (share > 1) pair.materials.fail(name, "the values must be from 0 to 1");
      return share;
    });
  }
  if (on.relaxes) {
    damping.relaxation = by_mode("dissipation", [&](const std::string& name) {
      return 1 / pair.coefficient(name, Must::be_positive);
    });
  }
  return damping;
}

}  // namespace

void check_bond_switches(Switches& switches) {
  const BondSwitches on(switches);
  if (on.has_no_friction && !on.has_no_normal_contact) {
    throw Error(
        "'disableTangentialWhenBonded on' needs 'disableNormalWhenBonded on': bonded particles "
        "have either their whole contact or none");
  }
  if (!on.breaks_by_stress && (on.has_tension_ratio || on.has_internal_friction)) {
    throw Error("'ratioTensionCompression' and 'druckerPrager' need 'stressBreak on'");
  }
}

bool bonds_replace_contacts(const ModelSettings& model) {
  return has_bonds(model) && switches_of(model).has_no_normal_contact;
}

BondLaw bond_law_of(const ModelSettings& model, const MaterialPair& pair) {
  const BondSwitches on = switches_of(model);
  if (is_left_out(pair)) return {.outer_radius = 0, .replaces_contact = on.has_no_normal_contact};
  const auto factor = [](bool is_on) { return is_on ? 1.0 : 0.0; };
  const auto* const name =
      std::ranges::find(bond_model_names, model.laws.at(std::string(bond_kind)));
  if (name == bond_model_names.end()) throw Error("the saved model of the bonds is not valid");
  BondLaw law{.model = static_cast<BondModel>(name - bond_model_names.begin()),
              .outer_radius = pair.coefficient("radiusMultiplierBond"),
              .carries = {1, factor(on.shear), factor(on.twist), factor(on.bending)},
              .carries_tension = factor(on.tension),
              .carries_compression = factor(on.compression),
              .damping = damping_of(on, pair),
              .limits = limits_of(on, pair),
              .replaces_contact = on.has_no_normal_contact};
  if (law.model == BondModel::parallel) {
    law.normal = pair.coefficient("normalBondStiffnessPerUnitArea");
    law.tangential = pair.coefficient("tangentialBondStiffnessPerUnitArea");
  } else {
    take_moduli(law, pair);
  }
  return law;
}

std::optional<BondRule> bond_rule_of(const ModelSettings& model, const Materials& materials) {
  if (!has_bonds(model)) return std::nullopt;
  BondRule rule{.spans_surfaces = materials.has("createGapBond")};
  if (rule.spans_surfaces && materials.has("createDistanceBond"))
    materials.fail("createGapBond", "give either this or createDistanceBond, not both");
  rule.distances = tabulate(materials, [&](const MaterialPair& pair) {
    if (is_left_out(pair)) return -infinity;
    return pair.coefficient(rule.spans_surfaces ? "createGapBond" : "createDistanceBond");
  });
  if (switches_of(model).creates_always) {
    rule.every = 1;
    return rule;
  }
  const double step = materials.scalar("tsCreateBond", Must::not_be_negative);
  if (step != std::floor(step)) materials.fail("tsCreateBond", "this must be a whole step number");
  rule.only_at = static_cast<Step>(std::min(step, static_cast<double>(limits::whole_number)));
  return rule;
}

}  // namespace scree
