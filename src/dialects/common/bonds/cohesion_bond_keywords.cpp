#include "dialects/common/bonds/bond_commands.hpp"

// The words of `cohesion bond`, which both dialects share.

namespace scree {
namespace {

constexpr auto bond_switches = std::to_array<std::pair<const char*, const char*>>({
    {"createBondAlways",
     "makes bonds at every step, and not only at the step `tsCreateBond`. A pair whose bond has "
     "broken then gets a new one while it is near enough. It is off by default."},
    {"stressBreak",
     "breaks a bond when its normal stress exceeds `maxSigmaBond` or its shear stress exceeds "
     "`maxTauBond`. It is off by default, and a bond then breaks when its ends are further apart "
     "than `maxDistanceBond`."},
    {"relativeDistanceBreak",
     "breaks a bond when it is longer than `maxRelativeDistanceBond` times the length at which it "
     "was made, in place of `maxDistanceBond`. It is off by default."},
    {"compressionBreak",
     "lets compressive stress break a bond as tensile stress does. It is on by default. With "
     "`off`, only tension and shear count, as in the paper of Potyondy and Cundall. LIGGGHTS has "
     "no such switch."},
    {"ratioTensionCompression",
     "makes the tensile strength `maxSigmaBond` times the property `ratioTensionCompression`. It "
     "is off by default."},
    {"druckerPrager",
     "adds the normal stress times the tangent of `frictionAngle`, in degrees, to the shear "
     "strength. It is off by default."},
    {"dampingBond",
     "adds to each load of a bond a share of its size, against the motion. The shares are "
     "`dampingNormalForceBond`, `dampingTangentialForceBond`, `dampingNormalTorqueBond` and "
     "`dampingTangentialTorqueBond`. It is on by default."},
    {"dampingBondSmooth",
     "gives the damping of `dampingBond`, but lets it fade at the lowest speeds, so that a loaded "
     "bond comes to rest. It is off by default."},
    {"dissipationBond",
     "lets the loads of a bond relax with the times `dissipationNormalForceBond`, "
     "`dissipationTangentialForceBond`, `dissipationNormalTorqueBond` and "
     "`dissipationTangentialTorqueBond`. It is off by default."},
    {"tensionStress", "lets a bond carry tension. It is on by default."},
    {"compressionStress", "lets a bond carry compression. It is on by default."},
    {"shearStress", "lets a bond carry a shear force. It is on by default."},
    {"normalTorqueStress", "lets a bond carry a twisting moment. It is on by default."},
    {"shearTorqueStress", "lets a bond carry a bending moment. It is on by default."},
    {"disableNormalWhenBonded",
     "leaves bonded particles no contact force, and so no friction, until their bond breaks. It is "
     "off by default. Without `cohesion bond`, it has no effect."},
    {"disableTangentialWhenBonded",
     "is accepted together with `disableNormalWhenBonded`, which removes friction already. Without "
     "`cohesion bond`, it has no effect."},
});

Keyword bond_property(const std::string& name, const std::string& help) {
  return {name + " <value:word>", help};
}

}  // namespace

std::vector<Keyword> cohesion_bond_keywords() {
  std::vector<Keyword> keywords{
      {"bondModel <model:parallel|euler_bernoulli|timoshenko>",
       "For `cohesion bond`, the [bond model](theory/bonds.md#the-models). The default, "
       "`parallel`, needs `normalBondStiffnessPerUnitArea` and "
       "`tangentialBondStiffnessPerUnitArea`. The two beams need `bondYm` and `bondPoissonsRatio` "
       "for each material. LIGGGHTS has no such keyword."},
      refused("cohesion <law:bond/nonlinear|bondRelative>",
              "Use `cohesion bond`, whose springs are linear. With `bondModel timoshenko`, they "
              "follow from a Young's modulus.")};
  for (const auto& [name, help] : bond_switches) {
    keywords.push_back({fmt::format("{} <on:switch>", name),
                        fmt::format("For [`cohesion bond`](guides/bonds.md), {}", help)});
  }
  return keywords;
}

void take_cohesion_bond(const Arguments& a, ModelSettings& model) {
  const auto cohesion = model.laws.find(std::string(cohesion_kind));
  const bool has_bonds = cohesion != model.laws.end() && cohesion->second == "bond";
  for (const auto& [name, help] : bond_switches) {
    if (a.has(name) && (has_bonds || !std::string_view(name).starts_with("disable")))
      model.switches[name] = a[name].yes();
  }
  if (has_bonds) {
    model.laws.erase(cohesion);
    model.laws[std::string(bond_kind)] = a.has("bondModel") ? a["bondModel"].text : "parallel";
  } else if (a.has("bondModel")) {
    a.clause("bondModel").place.fail("this needs 'cohesion bond'");
  }
}

std::vector<Keyword> bond_pair_properties() {
  std::vector<Keyword> keywords{
      bond_property("radiusMultiplierBond",
                    "The radius of a [bond](guides/bonds.md), over that of the smaller particle. "
                    "With 0, the pair of materials gets no bonds."),
      bond_property(
          "normalBondStiffnessPerUnitArea",
          "The normal stiffness of a parallel bond, as a stress per unit of displacement."),
      bond_property(
          "tangentialBondStiffnessPerUnitArea",
          "The shear stiffness of a parallel bond, as a stress per unit of displacement."),
      bond_property(
          "createDistanceBond",
          "Bonds are made where two centres, or a centre and a wall, are nearer than this."),
      bond_property(
          "createGapBond",
          "In place of `createDistanceBond`, bonds are made where two surfaces are nearer "
          "than this, which suits particles of different sizes."),
      bond_property("maxDistanceBond",
                    "The length at which a bond breaks, unless `stressBreak` is on."),
      bond_property("maxRelativeDistanceBond",
                    "With `relativeDistanceBreak on`, the length at which a bond breaks, over the "
                    "length at which it was made."),
      bond_property("maxSigmaBond",
                    "The normal stress at which a bond breaks, with `stressBreak on`."),
      bond_property("maxTauBond",
                    "The shear stress at which a bond breaks, with `stressBreak on`."),
      bond_property(
          "ratioTensionCompression",
          "The tensile strength of a bond over `maxSigmaBond`, with the switch of this name."),
      bond_property(
          "frictionAngle",
          "The angle of internal friction of a bond in degrees, with `druckerPrager on`."),
      bond_property(
          "bondNormalDampingRatio",
          "The share of critical damping on a bond's stretching and bending. By default it is 0."),
      bond_property(
          "bondTangentialDampingRatio",
          "The share of critical damping on a bond's shear and twist. By default it is 0.")};
  for (const auto& [name, load] :
       {std::pair("NormalForce", "axial force"), std::pair("TangentialForce", "shear force"),
        std::pair("NormalTorque", "twisting moment"),
        std::pair("TangentialTorque", "bending moment")}) {
    keywords.push_back(bond_property(
        fmt::format("damping{}Bond", name),
        fmt::format(
            "The share of a bond's {} that `dampingBond` adds against the motion, from 0 to 1.",
            load)));
    keywords.push_back(bond_property(
        fmt::format("dissipation{}Bond", name),
        fmt::format("The time in which a bond's {} relaxes, with `dissipationBond on`.", load)));
  }
  return keywords;
}

std::vector<Keyword> bond_own_properties() {
  return {bond_property("bondYm",
                        "Young's modulus of the beam [bonds](guides/bonds.md) of `bondModel`."),
          bond_property("bondPoissonsRatio", "Poisson's ratio of the beam bonds of `bondModel`."),
          bond_property("tsCreateBond",
                        "The number of the step at which `cohesion bond` makes its bonds. All "
                        "materials that give it must give the same value.")};
}

}  // namespace scree
