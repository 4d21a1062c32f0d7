#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/dynamics/heat_area.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "walls/wall.hpp"

namespace scree::aspherix {
namespace {

constexpr const char* custom_advice =
    "Custom materials are droplets and photons, which Scree does not have. Wet the particles with "
    "`surfaceLiquidContentInitial` of `material_properties`, or heat them with `heatSource`.";

void declare_materials(Session& session, const Arguments& a) {
  const std::vector<Value> names = a.head.list("name");
  Setup& setup = session.simulation.edit_setup();
  for (const Value& name : names) {
    if (std::ranges::count(names, name.text, &Value::text) > 1)
      name.place.fail("this name is given twice");
    if (std::ranges::count(setup.materials, name.text) == 0) setup.materials.push_back(name.text);
  }
  if (setup.type_count > 0 && !names.empty())
    session.simulation.add_types(std::ssize(setup.materials));
}

Keyword property(const char* name, std::string help) {
  return {fmt::format("{} <value:word>", name), std::move(help)};
}

/// A property that has one value in the whole simulation.
Keyword common_property(const char* name, const std::string& help, const char* kind = "word") {
  return {fmt::format("{} <value:{}>", name, kind),
          help + " All materials that give it must give the same value."};
}

std::vector<Keyword> pair_properties() {
  return {
      property("coefficientRestitution",
               "The coefficient of restitution, which sets the damping of the normal force."),
      property("coefficientFriction", "The coefficient of sliding friction."),
      property("coefficientStaticFriction",
               "The coefficient of static friction of `tangential stick_slip`. It cannot be below "
               "`coefficientFriction`, which is its default."),
      property("stickVelocity",
               "The slip speed below which a sliding `stick_slip` contact sticks again. By default "
               "it is 0."),
      property("coefficientRollingFriction", "The coefficient of rolling friction."),
      property("coefficientRollingViscousDamping",
               "The damping coefficient of the rolling laws `epsd`, `epsd3` and `luding`."),
      property("cohesionEnergyDensity",
               "The cohesive force per unit contact area of `sjkr` and `sjkr2`."),
      property("kn",
               "The normal stiffness coefficient of `hooke/stiffness` and `hertz/stiffness`."),
      property("kt",
               "The tangential stiffness coefficient of `hooke/stiffness` and `hertz/stiffness`."),
      property("gamman",
               "The normal damping coefficient of `hooke/stiffness` and `hertz/stiffness`, which "
               "is multiplied by the effective mass."),
      property("gammat",
               "The tangential damping coefficient of `hooke/stiffness` and `hertz/stiffness`, "
               "which is multiplied by the effective mass."),
      property("gamman_abs",
               "The normal damping coefficient of `hooke/stiffness` with `absolute_damping on`, "
               "which is not multiplied by the mass."),
      property("gammat_abs",
               "The tangential damping coefficient of `hooke/stiffness` with `absolute_damping "
               "on`, which is not multiplied by the mass."),
      property(
          "FluidViscosity",
          "The dynamic viscosity of the surrounding fluid, for `viscous on`. `tangential "
          "tan_luding` reads it as the ratio of dynamic to static friction, as LIGGGHTS does."),
      property("MaximumRestitution",
               "The coefficient of restitution at high Stokes numbers, for `viscous on`."),
      property("CriticalStokes", "The critical Stokes number, for `viscous on`."),
      property("k_finnie", "The coefficient of Finnie's law of [wear](theory/walls.md#walls)."),
      property("k_archard", "The coefficient of Archard's law of [wear](theory/walls.md#walls)."),
      property("k_deformation",
               "Has no effect. It is accepted for compatibility with Aspherix; Scree has no "
               "deformation wear."),
      property("coefficientMaxElasticStiffness",
               "The ratio of the greatest unloading stiffness to the loading stiffness of "
               "`hooke/hysteresis`."),
      property("coefficientAdhesionStiffness",
               "The ratio of the adhesive stiffness to the loading stiffness of `hooke/hysteresis` "
               "and `luding`, and of the `edinburgh` laws with `fixKc on`."),
      property("coefficientPlasticityDepth",
               "The plasticity depth of `hooke/hysteresis` and `luding`, which sets the overlap at "
               "which the unloading stiffness reaches its maximum."),
      property("LoadingStiffness", "The loading stiffness of `luding` and `edinburgh/stiffness`."),
      property("UnloadingStiffness",
               "The ratio of the unloading stiffness to the loading stiffness of the `edinburgh` "
               "laws, or the greatest such ratio of `luding`."),
      property("pullOffForce",
               "A constant that `luding` and the `edinburgh` laws add to the normal force. A "
               "negative value attracts."),
      property("surfaceEnergy", "The surface energy of `thornton_ning` and the `edinburgh` laws."),
      property("coeffFrictionStiffness",
               "The factor on the tangential stiffness of `tangential tan_luding`."),
      property("FrictionViscosity",
               "The factor on the tangential damping of `tangential tan_luding`."),
      property("coeffRollingStiffness",
               "The factor on the rolling stiffness of `rolling_friction luding`.")};
}

std::vector<Keyword> own_properties() {
  return {
      property(
          "density",
          "The density, a mass per unit volume. A template takes it when the template is defined."),
      property("youngsModulus", "Young's modulus."),
      property("poissonsRatio", "Poisson's ratio."),
      property("slipCompliancePrimary",
               "The speed at which a stuck `stick_slip` contact creeps, per unit of tangential "
               "force. With `firstFrictionDirection`, it holds along that direction."),
      property("slipComplianceSecondary",
               "The creep speed of a stuck `stick_slip` contact, per unit of tangential force, "
               "across `firstFrictionDirection`."),
      property("hardness", "The hardness of a wall, a stress, for Archard's law of wear."),
      property("coefficientYieldRatio",
               "The contact radius at which `thornton_ning` yields, as a fraction of the sphere's "
               "radius."),
      property("contactAngle",
               "The contact angle of a liquid bridge on this material, in degrees."),
      property("maxLiquidContent",
               "The greatest liquid content that a bridge draws on, with `limitLiquidContent on`."),
      property("thermalConductivity", "The thermal conductivity."),
      property("thermalCapacity", "The specific heat capacity, per unit mass."),
      property("youngsModulusOriginal",
               "The true Young's modulus, which `area_correction` uses for heat conduction when "
               "`youngsModulus` has been lowered."),
      common_property("characteristicVelocity",
                      "The typical impact speed from which `hooke` and `hooke/hysteresis` derive "
                      "their stiffness."),
      common_property("rollingStiffness",
                      "The factor on the rolling stiffness of `rolling_friction epsd3`."),
      common_property("overlapExponent",
                      "The exponent of the overlap in the loading and unloading curves of the "
                      "`edinburgh` laws."),
      common_property(
          "adhesionExponent",
          "The exponent of the overlap in the adhesive branch of the `edinburgh` laws."),
      common_property("surfaceTension", "The surface tension of the liquid in liquid bridges."),
      common_property("fluidViscosity", "The dynamic viscosity of the liquid in liquid bridges."),
      common_property("surfaceLiquidContentInitial",
                      "The initial volume of the liquid film on a particle, as a fraction of the "
                      "particle's volume."),
      common_property("minSeparationDistanceRatio",
                      "The smallest gap, as a fraction of the effective radius, that enters the "
                      "viscous force of a liquid bridge."),
      common_property("maxSeparationDistanceRatio",
                      "The greatest distance between two centres at which a liquid bridge acts, "
                      "divided by the sum of the radii."),
      common_property("lbVolumeFraction",
                      "The fraction of each particle's film that a `washino` bridge takes, with "
                      "`modifyLbVolume on`."),
      common_property("geometric_prefactor",
                      "The factor on the deformation that `surface multicontact` passes from one "
                      "contact to the others. By default it is 1.125."),
      common_property("firstFrictionDirection",
                      "The direction along which `slipCompliancePrimary` holds.", "vector")};
}

void define_card(Session& session, const Arguments& a, const Word& one, const Word& other) {
  auto card = std::make_unique<MaterialCard>();
  card->types = {material(session, one), material(session, other)};
  for (const Clause& clause : a.given) {
    std::vector<double>& values = card->values[clause.key] = {};
    for (const Value& value : clause.values) {
      if (value.text.find(".csv") != std::string::npos) {
        value.place.fail(
            "properties from tables are not supported; give a number, and repeat this command "
            "between two runs to change it");
      }
      values.push_back(value.real());
    }
  }
  // A later card overrules an earlier one, so a repeated one moves to the end.
  const std::string id =
      fmt::format("{}:{}:{}:{}", a.name, one.text, other.text, join(names_in(card->values), ":"));
  if (session.simulation.fixes().has(id)) session.forget(id);
  session.define_fix(id, a.words, a.name, std::move(card), 0, Forces::depend_on_it);
}

ModelSettings checked_model(Session& session, const Arguments& a) {
  ModelSettings model = model_from(a, "normal");
  check_coarse_grained(session, model);
  return model;
}

std::vector<Keyword> contact_keywords(const std::map<std::string, std::string>& defaults) {
  return model_keywords("normal", defaults) +
         std::vector<Keyword>{{"style gran",
                               "Has no effect. It is accepted for compatibility with Aspherix; "
                               "`gran` is the only style."},
                              {"settings",
                               "Has no effect. It is accepted for compatibility with Aspherix, "
                               "whose scripts put this word before the on/off switches."}};
}

}  // namespace

void add_material_commands(Session& session) {
  for (const char* pattern : {"materials <name:list>", "materials standard <name:list>"}) {
    add(session, {pattern,
                  "Declares the names of the materials that particles and walls can be made of.\n\n"
                  "Give each material its properties with "
                  "[material_properties](commands/keyword/material_properties.md), and each pair "
                  "of materials with "
                  "[material_interaction_properties](commands/keyword/"
                  "material_interaction_properties.md). In output files and in LIGGGHTS commands, "
                  "the first material is type 1, the second is type 2, and so on. A later "
                  "`materials` command adds further names. The word `standard` is optional.",
                  {refused("custom", custom_advice)},
                  [&session](const Arguments& a) { declare_materials(session, a); }});
  }
  add(session,
      {"material_properties <material:word>",
       "Sets the properties of a material, and those of contacts between two bodies of that "
       "material.\n\n"
       "`material` is a name from [materials](commands/keyword/materials.md). Only the properties "
       "that the chosen [contact laws](theory/contact-laws.md) and other models use are needed, "
       "but a contact property such as `coefficientFriction` is then needed for every material, "
       "and for every pair in "
       "[material_interaction_properties](commands/keyword/material_interaction_properties.md). "
       "Each value is a number in the script's units; tables are not supported. To change a "
       "property between runs, repeat the command with that property alone.",
       own_properties() + bond_own_properties() + pair_properties() + bond_pair_properties(),
       [&session](const Arguments& a) { define_card(session, a, a["material"], a["material"]); }});
  add(session,
      {"material_interaction_properties <one:word> <other:word>",
       "Sets the properties of contacts between two different materials.\n\n"
       "`one` and `other` are names from [materials](commands/keyword/materials.md), in either "
       "order. There is no mixing rule: Scree does not derive these values from those of the two "
       "materials. For the contacts of a material with itself, use "
       "[material_properties](commands/keyword/material_properties.md). To change a property "
       "between runs, repeat the command with that property alone.",
       pair_properties() + bond_pair_properties() +
           std::vector<Keyword>{refused("on_impact", custom_advice)},
       [&session](const Arguments& a) {
         if (a["one"].text == a["other"].text)
           a["other"].place.fail("a material's contacts with itself belong in material_properties");
         define_card(session, a, a["one"], a["other"]);
       }});
  add(session,
      {"particle_contact_model",
       "Chooses the contact laws between particles: the normal force, friction, cohesion and "
       "rolling resistance.\n\n"
       "The keyword `normal` is required; `normal hertz tangential history` is the Hertz-Mindlin "
       "model. The [contact laws](theory/contact-laws.md) take their parameters from "
       "[material_properties](commands/keyword/material_properties.md) and "
       "[material_interaction_properties](commands/keyword/material_interaction_properties.md). "
       "Without this command, particles pass through each other. Walls have their own "
       "[wall_contact_model](commands/keyword/wall_contact_model.md).",
       contact_keywords({}), [&session](const Arguments& a) {
         if (!a.has("normal"))
           throw Error("a model without a normal law is not supported; add 'normal hertz'");
         session.simulation.edit_setup().pair_model = checked_model(session, a);
         session.note_definition(ObjectId::setting("pair style"), a);
       }});
  const std::vector<Keyword> wall_settings =
      heat_area_keywords() +
      std::vector<Keyword>{
          {"store_force <on:switch>",
           "Has no effect. It is accepted for compatibility with Aspherix; a wall's force on each "
           "particle can always be read as `f_force_ID[1]` to `f_force_ID[3]`, with the wall's "
           "ID."},
          {"store_force_contact <on:switch>",
           "Has no effect. It is accepted for compatibility with Aspherix; the force of each "
           "contact is always kept."},
          {"area_shape circle",
           "Takes the area through which a contact conducts heat to be a circle, which is the only "
           "shape that Scree has."},
          refused("area_shape square",
                  "Use `area_shape circle`, and `contact_area constant` for an area of your own."),
          {"area_correction <on:switch>",
           "Computes heat conduction from the overlap that the true stiffness, "
           "`youngsModulusOriginal`, would give. Use it when `youngsModulus` has been lowered to "
           "allow a longer time step.",
           "no"}};
  add(session, {"wall_contact_model",
                "Chooses the contact laws between particles and walls.\n\n"
                "The laws apply to every solid [mesh](commands/keyword/mesh.md) and every "
                "[primitive_wall](commands/keyword/primitive_wall.md), including those that are "
                "defined later. Without keywords, the command selects the Hertz-Mindlin model. The "
                "[contact laws](theory/contact-laws.md) take their parameters from the materials "
                "of the particle and the wall.",
                contact_keywords({{"normal", "hertz"}, {"tangential", "history"}}) + wall_settings,
                [&session](const Arguments& a) {
                  session.define_fix("wall_contact_model:", a.words, a.name,
                                     std::make_unique<CommonWallModel>(
                                         WallSettings{.model = checked_model(session, a),
                                                      .heat_area = correctable_heat_area_from(a)}),
                                     0, Forces::depend_on_it);
                }});
}

}  // namespace scree::aspherix
