#include "interactions/bonds/bond_laws.hpp"

#include <algorithm>

#include "base/state.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "interactions/contact_model.hpp"

namespace scree {
namespace {

/// The area and the second moment of a tube.
struct CrossSection {
  double outer, area, second_moment;

  CrossSection(double outer_radius, double inner_radius)
      : outer(outer_radius),
        area(pi * (outer - inner_radius) * (outer + inner_radius)),
        second_moment(area * (outer * outer + inner_radius * inner_radius) / 4) {}
};

/// Cowper's, for a circular tube (J. Appl. Mech. 33, 1966).
double shear_coefficient(const BondLaw& law) {
  const double poisson = std::clamp(law.normal / (2 * law.tangential) - 1, -0.9, 0.5);
  const double hole = law.inner_radius * law.inner_radius / (law.outer_radius * law.outer_radius);
  const double square = (1 + hole) * (1 + hole);
  return 6 * (1 + poisson) * square / ((7 + 6 * poisson) * square + (20 + 12 * poisson) * hole);
}

ByMode<double> stiffness_of(const BondLaw& law, const CrossSection& section, double length) {
  const double per_length = law.model == BondModel::parallel ? 1 : 1 / length;
  const double normal = law.normal * per_length;
  const double tangential = law.tangential * per_length;
  ByMode<double> k{normal * section.area, tangential * section.area,
                   2 * tangential * section.second_moment, normal * section.second_moment};
  const double by_bending = 12 * k.bending / (length * length);
  if (law.model == BondModel::euler_bernoulli) k.shear = by_bending;
  if (law.model == BondModel::timoshenko)
    k.shear = 1 / (1 / by_bending + 1 / (shear_coefficient(law) * k.shear));
  return {law.carries.axial * k.axial, law.carries.shear * k.shear, law.carries.twist * k.twist,
          law.carries.bending * k.bending};
}

double smaller_radius(const BondLaws::Joint& joint) {
  return joint.radii[1] > 0 ? std::min(joint.radii[0], joint.radii[1]) : joint.radii[0];
}

double dashpot(double ratio, double stiffness, double mass) {
  return ratio > 0 ? 2 * ratio * std::sqrt(stiffness * mass) : 0;
}

bool any_of(const ByMode<double>& values) { return values != ByMode<double>{}; }

}  // namespace

void BondTypes::save(State& state) const {
  state.texts["style"] = style;
  state.put_integer("replace_contacts", replace_contacts ? 1 : 0);
  std::vector<std::array<std::int64_t, 3>> labels;
  std::vector<BondLaw> values;
  for (const auto& [type, law] : laws) {
    labels.push_back({type, static_cast<int>(law.model), law.replaces_contact ? 1 : 0});
    values.push_back(law);
  }
  state.put_rows<std::int64_t>("type_model_replaces_contact", labels);
  state.put_rows("laws", values);
}

void BondTypes::load(const State& state) {
  // A script may have said either before it reads the file.
  if (style.empty()) style = state.text("style");
  replace_contacts = replace_contacts || state.integer("replace_contacts") != 0;
  const auto labels =
      state.rows<std::array<std::int64_t, 3>, std::int64_t>("type_model_replaces_contact");
  const auto values = state.rows<BondLaw>("laws", labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) {
    const auto [type, model, replaces] = labels[k];
    if (model < 0 || model >= std::ssize(bond_model_names))
      throw Error("the saved model of bond type {} is not valid", type);
    BondLaw& law = laws[static_cast<int>(type)] = values[k];
    law.model = static_cast<BondModel>(model);
    law.replaces_contact = replaces != 0;
  }
}

BondLaws::BondLaws(const BondTypes& types, const ModelSettings* model, const Materials& materials) {
  if (model != nullptr && has_bonds(*model)) {
    type_count_ = materials.type_count();
    laws_ =
        tabulate(materials, [&](const MaterialPair& pair) { return bond_law_of(*model, pair); });
  }
  for (const auto& [type, law] : types.laws) {
    row_of_type_[type] = static_cast<Index>(laws_.size());
    laws_.push_back(law);
  }
  for (BondLaw& law : laws_) law.replaces_contact = law.replaces_contact || types.replace_contacts;
  tabulate_rows();
}

void BondLaws::add_separators(const ContactModel& model, const Materials& materials) {
  for (int type = 1; type <= materials.type_count(); ++type)
    contact_scales_.push_back(model.force_scale({materials, type, type}));
  row_of_type_[separator_bond] = static_cast<Index>(laws_.size());
  laws_.push_back({.model = BondModel::separator, .carries_tension = 0, .replaces_contact = true});
  tabulate_rows();
}

void BondLaws::tabulate_rows() {
  std::vector<BondLawRow> rows;
  for (const BondLaw& law : laws_) {
    const BondLimits& limits = law.limits;
    const BondDamping& damping = law.damping;
    const double follows = law.model == BondModel::separator ? 1 : 0;
    rows.push_back({{limits.tension, limits.compression, limits.shear, limits.internal_friction},
                    {damping.linear, damping.constant, damping.quadratic, damping.smoothness, 0},
                    damping.relaxation,
                    {law.carries_tension, law.carries_compression, follows, limits.temperature}});
    BondFeatures& any = features_;
    any.has_friction =
        any.has_friction || any_of(damping.linear) || damping.constant + damping.quadratic > 0;
    any.is_smooth = any.is_smooth || damping.smoothness > 0;
    any.relaxes = any.relaxes || any_of(damping.relaxation);
    any.has_sides = any.has_sides || law.carries_tension * law.carries_compression == 0;
    any_replaces_contact_ = any_replaces_contact_ || law.replaces_contact;
    needs_temperature_ = needs_temperature_ || limits.temperature < infinity;
  }
  rows_ = std::move(rows);
}

std::int64_t BondLaws::settled_type(std::int64_t type) const {
  if (type == unstated_bond) {
    if (type_count_ == 0 && !row_of_type_.contains(1)) {
      throw Error(
          "a template has bonds, but no law for them; add 'cohesion bond' to the contact model, "
          "or define bond type 1 with 'bond_coeff' or 'bond_type'");
    }
    return stated_type(type, has_those_of_model());
  }
  if (type > 0) std::ignore = row_of({.type = type});
  return type;
}

std::optional<Index> BondLaws::row_of(const Joint& joint) const {
  if (joint.type == bond_of_contact_model) {
    if (type_count_ == 0) return std::nullopt;
    const Index row = material_row(joint.materials[0], joint.materials[1], type_count_);
    if (laws_[row].outer_radius > 0) return row;
    throw Error(
        "there are bonds between the material types {} and {}, but that pair has no "
        "radiusMultiplierBond",
        joint.materials[0], joint.materials[1]);
  }
  const auto found = row_of_type_.find(joint.type);
  if (found != row_of_type_.end()) return found->second;
  if (joint.type == separator_bond) return std::nullopt;
  throw Error(
      "there are bonds of type {0}, but that type is not defined; add 'bond_coeff {0} ...' "
      "or 'bond_type {0} ...'",
      joint.type);
}

double BondLaws::radius_of(const Joint& joint, Index row) const {
  return laws_[row].outer_radius * smaller_radius(joint);
}

BondSprings<double> BondLaws::springs_of(const Joint& joint, Index row) const {
  const BondLaw& law = laws_[row];
  const auto [radius1, radius2] = joint.radii;
  const auto [inverse1, inverse2] = joint.inverse_masses;
  const double mass = 1 / (inverse1 + inverse2);
  if (law.model == BondModel::separator) {
    // That of the softer material's contact, at an overlap of about 1% of the radius.
    const auto of = [&](int material) {
      const ForceScale& scale = contact_scales_[material - 1];
      return scale.per_length + 0.1 * scale.per_area * smaller_radius(joint);
    };
    const double stiffness = std::min(of(joint.materials[0]), of(joint.materials[1]));
    constexpr double damping_ratio = 0.3;
    return separator_springs(stiffness, dashpot(damping_ratio, stiffness, mass), radius1 + radius2);
  }

  const CrossSection section(radius_of(joint, row), law.inner_radius * smaller_radius(joint));
  BondSprings<double> springs{
      .stiffness = stiffness_of(law, section, joint.rest_length),
      .per_force = 1 / section.area,
      .per_moment = section.outer / section.second_moment,
      .longest = std::min(law.limits.distance, law.limits.stretch * joint.rest_length)};
  if (law.model == BondModel::parallel) springs.share = radius1 / (radius1 + radius2);

  const double turning1 = inverse1 / (joint.inertia_factor * radius1 * radius1);
  const double turning2 = radius2 > 0 ? inverse2 / (joint.inertia_factor * radius2 * radius2) : 0;
  const double lever1 = springs.share * joint.rest_length;
  const double lever2 = joint.rest_length - lever1;
  const double inertia = 1 / (turning1 + turning2);
  // A shear force turns the particles too, so they give way to it more easily.
  const double shear_mass =
      1 / (1 / mass + lever1 * lever1 * turning1 + lever2 * lever2 * turning2);
  const ByMode<double>& ratio = law.damping.ratio;
  const ByMode<double>& k = springs.stiffness;
  springs.damping = {dashpot(ratio.axial, k.axial, mass), dashpot(ratio.shear, k.shear, shear_mass),
                     dashpot(ratio.twist, k.twist, inertia),
                     dashpot(ratio.bending, k.bending, inertia)};
  return springs;
}

}  // namespace scree
