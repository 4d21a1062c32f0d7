#include "base/limits.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/liggghts/commands.hpp"

// The numbered types of bond: `bond_style` with `bond_coeff`, and `bond_type`.

namespace scree {
namespace {

/// The words of a `bond_coeff` after the type, as one layout would read them.
class Coefficients {
 public:
  explicit Coefficients(std::vector<Value> words) : words_(std::move(words)) {}

  /// Whether a code at this place, with the values that it takes, ends the words.
  [[nodiscard]] bool ends_with_limits(std::size_t place) const {
    constexpr std::array<std::size_t, 6> values_of_code{1, 2, 3, 2, 2, 2};
    const int code = code_at(place);
    return code >= 0 && code < std::ssize(values_of_code) &&
           place + 1 + values_of_code[code] == words_.size();
  }
  /// Where the limits begin in the layout of Flexible Fibers, or zero.
  [[nodiscard]] std::size_t limits_of_fibres() const {
    const int damping = code_at(4);
    const std::size_t place = damping == 1 ? 6 : 8;
    return (damping == 1 || damping == 2) && ends_with_limits(place) ? place : 0;
  }

  [[nodiscard]] BondLaw parallel_bond() const {
    return {.outer_radius = positive(0),
            .normal = not_negative(1),
            .tangential = not_negative(2),
            .limits = limits_at(3)};
  }
  [[nodiscard]] BondLaw tube(BondModel model) const {
    BondLaw law{.model = model,
                .outer_radius = positive(0),
                .inner_radius = not_negative(1),
                .normal = positive(2),
                .tangential = positive(3),
                .limits = limits_at(limits_of_fibres())};
    if (law.inner_radius >= law.outer_radius)
      words_[1].place.fail("the inner radius must be below the outer one");
    const auto for_all = [](double value) { return ByMode<double>{value, value, value, value}; };
    if (code_at(4) == 1) {
      law.damping.ratio = for_all(not_negative(5));
    } else {
      law.damping = {.linear = for_all(not_negative(6)),
                     .constant = not_negative(5),
                     .quadratic = not_negative(7)};
    }
    return law;
  }

 private:
  [[nodiscard]] int code_at(std::size_t place) const {
    const double code = place < words_.size() ? words_[place].real() : -1;
    return code >= 0 && code < 10 && code == std::floor(code) ? static_cast<int>(code) : -1;
  }
  [[nodiscard]] double not_negative(std::size_t place) const {
    if (words_[place].real() < 0) words_[place].place.fail("this cannot be negative");
    return words_[place].real();
  }
  [[nodiscard]] double positive(std::size_t place) const {
    if (words_[place].real() <= 0) words_[place].place.fail("this must be positive");
    return words_[place].real();
  }
  [[nodiscard]] BondLimits limits_at(std::size_t place) const {
    const int code = code_at(place);
    if (code == 0) return {.distance = 2 * positive(place + 1)};
    const double normal = not_negative(place + 1);
    return {.tension = normal,
            .compression = normal,
            .shear = not_negative(place + 2),
            .temperature = code == 2 ? words_[place + 3].real() : infinity};
  }

  std::vector<Value> words_;
};

BondModel bond_model_named(const std::string& name) {
  return static_cast<BondModel>(std::ranges::find(bond_model_names, name) -
                                bond_model_names.begin());
}

BondLaw law_of_coefficients(const std::string& style, const std::vector<Value>& words) {
  const Coefficients coefficients(words);
  const bool fits_fibres = coefficients.limits_of_fibres() > 0;
  if (style != "gran") {
    if (fits_fibres) return coefficients.tube(bond_model_named(style));
    throw Error(
        "expected RO RI E G, then '1 BETA' or '2 B0 B1 B2', then the limits, such as '1 SIGMA "
        "TAU'");
  }
  if (coefficients.ends_with_limits(10)) {
    throw Error(
        "{}", fits_fibres
                  ? "these values fit both the layout of Flexible Fibers and that of LIGGGHTS-PFM, "
                    "so their meaning is not certain; define the bond with 'bond_type'"
                  : "these values have the layout of LIGGGHTS-PFM, which is not supported; define "
                    "the bond with 'bond_type'");
  }
  // No number of values fits both of these.
  if (fits_fibres) return coefficients.tube(BondModel::rod);
  if (coefficients.ends_with_limits(3)) return coefficients.parallel_bond();
  throw Error(
      "these {} values fit no layout: expected 'LAMBDA KN KT', or 'RO RI E G' with '1 BETA' or '2 "
      "B0 B1 B2', and after either '0 RBREAK', '1 SIGMA TAU' or '2 SIGMA TAU TEMPERATURE'",
      words.size());
}

void set_bond_coefficients(Session& session, const Arguments& a) {
  BondTypes types = session.simulation.setup().bond_types;
  if (types.style.empty())
    throw Error(Missing::definition("bond style"), "this needs a bond_style before it");
  const BondLaw law = law_of_coefficients(types.style, a.head.list("value"));
  auto [first, last] = range_in(a["type"]);
  if (a["type"].text.ends_with('*')) last = limits::types;
  if (first < 1 || first > last || last > limits::types)
    a["type"].place.fail(fmt::format("a bond type must be from 1 to {}", limits::types));
  for (auto type = static_cast<int>(first); type <= last; ++type) types.laws[type] = law;
  session.simulation.set_bond_types(std::move(types));
}

BondLaw law_of_keywords(const Arguments& a) {
  const double ratio = a["damping_ratio"].real();
  const auto limit = [&](const char* keyword) {
    return a.optional_real(keyword).value_or(infinity);
  };
  BondLaw law{.model = bond_model_named(a["model"].text),
              .outer_radius = a["radius_multiplier"].real(),
              .inner_radius = a["inner_radius_multiplier"].real(),
              .damping = {.ratio = {ratio, ratio, ratio, ratio}},
              .limits = {.tension = limit("tensile_strength"),
                         .compression = limit("compressive_strength"),
                         .shear = limit("shear_strength"),
                         .distance = limit("max_length"),
                         .stretch = 1 + limit("max_strain"),
                         .temperature = limit("max_temperature")},
              .replaces_contact = !a["contact"].yes()};
  if (law.inner_radius >= law.outer_radius)
    a["inner_radius_multiplier"].place.fail("the inner radius must be below the outer one");
  if (law.model == BondModel::parallel) {
    aspherix::refuse(a, "model", "youngs_modulus poissons_ratio");
    law.normal = a["normal_stiffness"].real();
    law.tangential = a["shear_stiffness"].real();
    return law;
  }
  aspherix::refuse(a, "model", "normal_stiffness shear_stiffness");
  const double poisson = a["poissons_ratio"].real();
  if (poisson <= -1 || poisson > 0.5)
    a["poissons_ratio"].place.fail("this must be above -1, and at most 0.5");
  law.normal = a["youngs_modulus"].real();
  law.tangential = law.normal / (2 * (1 + poisson));
  return law;
}

}  // namespace

int bond_type_from(const Value& number) {
  if (number.integer() > limits::types)
    number.place.fail(fmt::format("the limit on a bond type is {}", limits::types));
  return static_cast<int>(number.integer());
}

std::size_t take_bond_atom_style(Session& session, std::span<const Value> words) {
  std::size_t used = 0;
  for (; used < words.size(); used += 2) {
    const std::string& key = words[used].text;
    if (key != "n_bondtypes" && key != "bonds_per_atom" && key != "disableNormalContact") break;
    if (used + 1 == words.size()) words[used].place.fail("a number must follow");
    const bool is_set = words[used + 1].integer() != 0;
    if (key != "disableNormalContact") continue;
    BondTypes types = session.simulation.setup().bond_types;
    types.replace_contacts = is_set;
    session.simulation.set_bond_types(std::move(types));
  }
  return used;
}

void add_bond_style_commands(Session& session) {
  session.add({"bond_style <style:gran|euler_bernoulli|timoshenko>",
               "Selects the [bond model](theory/bonds.md#the-models) of the `bond_coeff` commands "
               "that follow.\n\n"
               "`gran` is the style of the LIGGGHTS forks with bonds. `euler_bernoulli` and "
               "`timoshenko` are beams, which those forks do not have. Types that are defined "
               "already keep their models. See the [guide to bonds](guides/bonds.md).",
               {},
               [&session](const Arguments& a) {
                 BondTypes types = session.simulation.setup().bond_types;
                 types.style = a["style"].text;
                 session.simulation.set_bond_types(std::move(types));
               }});
  add_refused(
      session, "bond_style <style:none|harmonic|fene|hybrid|bpm/rotational|bpm/spring>",
      "Use `bond_style gran` or `bond_style timoshenko`. To remove bonds, use `delete_bonds`.");
  session.add(
      {"bond_coeff <type:word> <value:real+>",
       "Defines the stiffness, the damping and the strength of a type of "
       "[bond](guides/bonds.md).\n\n"
       "`type` is a number from 1, or a range such as `*` or `2*3`. The number of values tells the "
       "layout, and values that fit no layout, or two, are an error. `LAMBDA KN KT LIMITS` is a "
       "parallel bond, as in richti83's fork: its radius over that of the smaller particle, and "
       "its stiffnesses per unit area. `RO RI E G DAMPING LIMITS` is a tube, as in Flexible "
       "Fibers: its outer and inner radius over that of the smaller particle, Young's modulus and "
       "the shear modulus. The two beam styles take only this layout.\n\n"
       "`DAMPING` is `1 BETA`, for that share of critical damping on each spring, or `2 B0 B1 B2`, "
       "for a load K (B0 + B1 x + B2 x²) against the motion of a spring K with the deflection "
       "x.\n\n"
       "`LIMITS` is `0 RBREAK`, which breaks the bond at a length of 2 `RBREAK`; `1 SIGMA TAU`, "
       "for the normal and the shear stress; or `2 SIGMA TAU TEMPERATURE`, which also breaks it "
       "when the mean temperature of its particles is above the last value. The modes 3 to 5 of "
       "Flexible Fibers are the same as 1, because overlapping spheres are always [released "
       "gently](theory/bonds.md#separators).\n\n"
       "Give the command again to change existing bonds. Restart files keep the bond types.",
       {},
       [&session](const Arguments& a) { set_bond_coefficients(session, a); }});
}

void add_bond_type_command(Session& session) {
  const std::string never = " By default there is no such limit.";
  aspherix::add(
      session,
      {"bond_type <type:natural>",
       "Defines the stiffness, the damping and the strength of a numbered type of "
       "[bond](guides/bonds.md).\n\n"
       "[create_bonds](commands/keyword/create_bonds.md), bonded templates and data files make "
       "bonds of such types. Give the whole command again to change existing bonds. Restart files "
       "keep the bond types.",
       {{"model <model:parallel|rod|euler_bernoulli|timoshenko>",
         "The [bond model](theory/bonds.md#the-models). `parallel` requires `normal_stiffness` and "
         "`shear_stiffness`, and the others `youngs_modulus`.",
         "timoshenko"},
        {"radius_multiplier <share:positive>",
         "The radius of the bond, over that of the smaller particle.", "1"},
        {"inner_radius_multiplier <share:nonnegative>", "The same for the bore of a tube.", "0"},
        {"youngs_modulus <modulus:positive>", "Young's modulus of the bond's material."},
        {"poissons_ratio <ratio>", "Poisson's ratio of the bond's material.", "0.3"},
        {"normal_stiffness <stiffness:nonnegative>",
         "The normal stiffness of a parallel bond, as a stress per unit of displacement."},
        {"shear_stiffness <stiffness:nonnegative>",
         "The shear stiffness of a parallel bond, as a stress per unit of displacement."},
        {"damping_ratio <share:nonnegative>",
         "The share of critical damping on each of the bond's springs.", "0"},
        {"tensile_strength <stress:nonnegative>",
         "The tensile stress, from stretching and bending, at which the bond breaks." + never},
        {"compressive_strength <stress:nonnegative>",
         "The compressive stress, from shortening and bending, at which the bond breaks." + never},
        {"shear_strength <stress:nonnegative>",
         "The shear stress, from shear and twist, at which the bond breaks." + never},
        {"max_strain <strain:positive>", "The axial strain at which the bond breaks." + never},
        {"max_length <length:positive>",
         "The distance of the centres at which the bond breaks." + never},
        {"max_temperature <temperature>",
         "The mean temperature of the two particles above which the bond breaks." + never},
        {"contact <on:switch>",
         "Whether the two particles also have their ordinary contact while they are bonded. Turn "
         "it off for spheres that overlap, as those of a smooth fibre do.",
         "yes"}},
       [&session](const Arguments& a) {
         BondTypes types = session.simulation.setup().bond_types;
         types.laws[bond_type_from(a["type"])] = law_of_keywords(a);
         session.simulation.set_bond_types(std::move(types));
       }});
}

}  // namespace scree
