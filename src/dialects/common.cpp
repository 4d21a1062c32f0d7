#include "dialects/common.hpp"

#include "base/text.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/output/refused_columns.hpp"
#include "io/keywords.hpp"
#include "io/shapes/shape_columns.hpp"
#include "particles/attributes.hpp"
#include "particles/totals.hpp"
#include "population/particle_modifier.hpp"

namespace scree {
namespace {

struct Units {
  std::string_view name;
  double timestep;
  double skin;
  /// A metre and a second. Reduced units have no scale, and take defaults as they are.
  double metre = 1;
  double second = 1;
};

constexpr std::array<Units, 5> unit_systems{{{"lj", 0.005, 0.3},
                                             {"si", 1e-8, 0.001},
                                             {"cgs", 1e-8, 0.1, 100},
                                             {"micro", 2, 0.1, 1e6, 1e6},
                                             {"nano", 0.00045, 0.1, 1e9, 1e9}}};

struct SwitchHelp {
  const char* name;
  const char* help;
};

constexpr std::array<SwitchHelp, 11> switches{{
    {"tangential_damping",
     "Includes the viscous damping term in the tangential contact force. It is on by default."},
    {"limitForce",
     "Sets the force of the normal law to zero wherever it would be attractive, as damping can "
     "make it at the end of an impact. It is off by default. The plastic laws `hooke/hysteresis`, "
     "`luding`, `edinburgh`, `edinburgh/stiffness` and `thornton_ning` can attract by design, and "
     "ignore it. The exception is `luding` with no adhesive stiffness and no `pullOffForce`, for "
     "which it applies and is on by default."},
    {"ktToKnUser",
     "For the `hooke` law, makes the tangential stiffness 2/7 of the normal stiffness instead of "
     "equal to it. It is off by default."},
    {"viscous",
     "For the `hooke` and `hooke/hysteresis` laws, makes the coefficient of restitution depend on "
     "the Stokes number, as for impacts in a liquid. This needs the properties "
     "`MaximumRestitution`, `CriticalStokes` and `FluidViscosity`. It is off by default."},
    {"absolute_damping",
     "For the `hooke/stiffness` law, takes the damping coefficients `gamman_abs` and `gammat_abs` "
     "as they are, instead of `gamman` and `gammat` times the effective mass. It is off by "
     "default."},
    {"fixKc",
     "For the `edinburgh` and `edinburgh/stiffness` laws, takes the adhesive stiffness from "
     "`coefficientAdhesionStiffness` instead of `surfaceEnergy`. It is off by default."},
    {"limitLiquidContent",
     "For `washino/capillary/viscous` cohesion, limits the liquid content that is available to a "
     "bridge to `maxLiquidContent`. It is off by default."},
    {"modifyLbVolume",
     "For `washino/capillary/viscous` cohesion, forms a bridge from the fraction "
     "`lbVolumeFraction` of each liquid film instead of 0.05. It is off by default."},
    {"tangential_reduce",
     "Includes the cohesive force in the normal load that sets the Coulomb friction limit. It is "
     "off by default."},
    {"torsionTorque",
     "Makes rolling friction also resist twisting, which is relative rotation about the contact "
     "normal. It is off by default."},
    {"torsion",
     "For `rolling_friction luding`, resists twisting about the contact normal, as `torsionTorque` "
     "does. It is off by default."},
}};

/// Such as `xu`, with periodic images undone, or `xs`, as a fraction of the box.
std::optional<Expression> derived_position(const Session& session, const std::string& word) {
  const std::string form = word.substr(std::min<std::size_t>(1, word.size()));
  if (word.find_first_of("xyz") != 0 || (form != "u" && form != "s" && form != "su")) {
    return std::nullopt;
  }
  const std::string zs = "(z-zlo)/lz";
  const std::string ys = "(y-ylo-yz*" + zs + ")/ly";
  const std::string xs = "(x-xlo-xy*" + ys + "-xz*" + zs + ")/lx";
  const std::array<std::string, 3> unwrapped{"x+ix*lx+iy*xy+iz*xz", "y+iy*ly+iz*yz", "z+iz*lz"};
  std::string formula = (form == "u" ? unwrapped : std::array{xs, ys, zs})[word[0] - 'x'];
  if (form == "su") formula += fmt::format("+i{}", word[0]);
  return Expression([&session, formula] { return session.names.formula(formula); });
}

/// A compute looks up what it names only when it is read, and a check reads no output.
void check_names_in(Formula formula) {
  try {
    formula.refresh();
  } catch (const Error& error) {
    if (error.missing().kind == Missing::Kind::definition && !error.missing().name.empty()) throw;
  }
}

}  // namespace

void add_refused(Session& session, Pattern pattern, const std::string& advice) {
  Keyword refusal = refused(std::move(pattern), advice);
  session.add({std::move(refusal.pattern), std::move(refusal.help)});
}

void add_accepted(Session& session, Pattern pattern, const std::string& why,
                  std::vector<Keyword> keywords) {
  session.add(
      {std::move(pattern), "Has no effect: " + why, std::move(keywords), [](const Arguments&) {}});
}

Expression reported(Session& session, const Word& word) {
  return Expression([&session, word] {
    return at(word.place, [&] {
      Formula formula = session.interpreter.variables().compile(word.text);
      if (session.dry_run) check_names_in(formula);
      return formula;
    });
  });
}

Expression global_reported(Session& session, const Word& word) {
  return Expression([any = reported(session, word), word]() mutable {
    any.compile();
    if (any->per_particle()) {
      word.place.fail("this has a value for each particle, but a single value is needed here");
    }
    return *any;
  });
}

Column particle_column(Session& session, const Word& word) {
  // These need no `f_`.
  const std::vector<std::string> of_laws{
      "Temp", "heatFlux", "heatSource", "surfaceLiquidContent", "liquidFlux", "liquidSource"};
  if (const std::optional<Attribute> attribute =
          find_attribute(word.text == "id_multisphere" ? "mol" : word.text)) {
    return {word.text, Expression([attribute] { return formula_for(*attribute); }),
            is_integer(*attribute)};
  }
  if (std::optional<Expression> position = derived_position(session, word.text)) {
    return {word.text, *position};
  }
  const std::vector<Column> for_ovito = ovito_columns(session.simulation);
  if (const Column* column = find_named(for_ovito, word.text)) return *column;
  if (word.text == "eqradius")
    return {word.text, particle_column(session, {"radius", word.place}).value};
  if (std::ranges::count(of_laws, word.text) > 0) {
    return {word.text, particle_column(session, {"f_" + word.text, word.place}).value};
  }
  refuse_foreign_attribute(word);
  if (!is_reference(word.text)) {
    std::vector<std::string> names = of_laws;
    names.insert(names.end(), attribute_names.begin(), attribute_names.end());
    word.place.fail(unexpected_word(word.text, names));
  }
  if (!word.text.starts_with("c_") && !word.text.starts_with("f_")) {
    return {word.text, reported(session, word)};
  }
  // Here an index is a column of the compute; in a formula it would be a particle's ID.
  return {word.text, Expression([&session, word] {
            return at(word.place, [&] {
              return parse_formula(word.text,
                                   [&](const Reference& r) { return session.names.column(r); });
            });
          })};
}

Column thermo_column(Session& session, const Word& word) {
  if (std::optional<Column> keyword = thermo_keyword(word.text, session.simulation)) {
    return *keyword;
  }
  if (word.text == "xlat" || word.text == "ylat" || word.text == "zlat") {
    return {std::string(1, "XYZ"[word.text[0] - 'x']) + "lat", reported(session, word)};
  }
  refuse_foreign_thermo_column(word);
  if (!is_reference(word.text)) word.place.fail(unexpected_word(word.text, thermo_keywords()));
  Column column{word.text.substr(word.text.find('_') + 1), global_reported(session, word)};
  session.definitions.note_use(ObjectId::compute(column.name));
  const auto compute = session.names.computes.find(column.name);
  column.extensive = !word.text.starts_with("v_") && !word.text.starts_with("f_") &&
                     compute != session.names.computes.end() && compute->second.extensive;
  return column;
}

void note_if_spent(Session& session, const std::string& id) {
  if (session.simulation.fixes().get<ParticleModifier>(id, "an insertion").will_add()) return;
  session.log.line(fmt::format(
      "Insertion {} has nothing left to insert; after a restart, a new one needs a new id", id));
}

Groups groups_in_use(const Session& session) {
  Groups groups = session.definitions.groups_under_force();
  for (const auto& [one, other] : session.simulation.setup().exclusions.groups) {
    groups |= one | other;
  }
  const Groups included = session.simulation.setup().exclusions.included;
  return included == all_particles ? groups : groups | included;
}

void delete_group(Session& session, const Word& name) {
  const Groups group = session.group(name);
  if (group != all_particles &&
      ((session.definitions.groups_named() | groups_in_use(session)) & group) != 0) {
    name.place.fail("a fix, a compute, a dump or an exclusion still uses this group");
  }
  session.simulation.edit_setup().groups.remove(name.text);
  session.simulation.set_membership(group, members(session.simulation.particles(), group), false);
}

std::array<Expression, 3> global_vector(Session& session, const Clause& clause,
                                        std::string_view first) {
  const Value* x = &clause[first];
  return {session.global_expression(x[0]), session.global_expression(x[1]),
          session.global_expression(x[2])};
}

void set_units(Engine& simulation, std::string_view name) {
  const Units& units = *find_named(unit_systems, name);
  simulation.edit_setup().units = units.name;
  simulation.edit_setup().skin = units.skin;
  simulation.set_timestep(units.timestep);
}

Command auto_timestep_command(Session& session, const std::string& name) {
  return {
      name + " auto",
      "Lets Scree choose the time step during the run, from the stiffness and damping of the "
      "contacts and the speeds of particles and walls.\n\n"
      "The time step is chosen anew at least every 50 steps, and after each insertion. It keeps "
      "the present contacts stable, and resolves the hardest impact that can occur; see [the "
      "automatic time step](theory/integration.md#automatic-time-step). Intervals that are given "
      "in steps still count steps, so they no longer correspond to a fixed time.",
      {{"tolerance <share:fraction>",
        "The relative error that is allowed in the coefficient of restitution of an impact, as a "
        "fraction or in percent, such as `5%`. A larger tolerance gives a longer time step.",
        "0.01"},
       {"max <dt:positive>",
        "The largest time step that may be chosen. Give one to resolve heat conduction, or a force "
        "or a wall motion that changes within 50 steps. By default there is no such limit."}},
      [&session](const Arguments& a) {
        const AutoTimestepSettings settings{a["tolerance"].fraction(),
                                            a.optional_real("max").value_or(infinity)};
        if (!settings.is_sound()) {
          a["tolerance"].place.fail(fmt::format("the tolerance must be from {:g} to {:g}",
                                                AutoTimestepSettings::least_tolerance,
                                                AutoTimestepSettings::greatest_tolerance));
        }
        session.simulation.set_timestep(settings);
        session.simulation.edit_setup().stated.timestep = true;
      }};
}

double from_si(const Engine& simulation, int length_power, int time_power) {
  const Units* units = find_named(unit_systems, simulation.setup().units);
  if (units == nullptr) return 1;
  return std::pow(units->metre, length_power) * std::pow(units->second, time_power);
}

std::vector<Keyword> model_keywords(const std::string& normal,
                                    const std::map<std::string, std::string>& defaults) {
  const std::map<std::string_view, const char*> help_of_kind{
      {"model",
       "The [normal contact law](theory/contact-laws.md), which gives the normal force from the "
       "overlap. Every contact model needs one."},
      {"cohesion",
       "The [cohesion law](theory/contact-laws.md), which adds an attractive normal force. `bond` "
       "joins the two with a breakable [bond](guides/bonds.md) instead."},
      {"tangential",
       "The [tangential law](theory/contact-laws.md), which gives sliding friction. With `off`, "
       "contacts are frictionless."},
      {"rolling_friction",
       "The [rolling friction law](theory/contact-laws.md), which gives a torque against relative "
       "rolling."}};
  std::vector<Keyword> keywords;
  for (const std::string_view kind : law_kinds) {
    const bool optional = kind != law_kinds[0];
    const std::string key = optional ? std::string(kind) : normal;
    keywords.push_back({fmt::format("{} <law:{}{}{}>", key, join(law_names(kind), "|"),
                                    kind == cohesion_kind ? "|bond" : "", optional ? "|off" : ""),
                        help_of_kind.at(kind), optional ? "off" : ""});
    if (defaults.contains(key)) keywords.back().fallback = defaults.at(key);
  }
  keywords.push_back(
      {"surface <model:default|sphere|off|superquadric|convex|concave|multicontact>",
       "The surface model. With `multicontact`, the force at one contact makes a sphere [bulge at "
       "its other contacts](theory/contact-laws.md#multicontact-surfaces). With any other word, "
       "contacts are independent of each other, and each particle touches with its own "
       "[shape](guides/shapes.md).",
       "default"});
  keywords.push_back(
      {"<heating:heating_normal_hertz|heating_normal_hooke|heating_tangential_history|heating_"
       "tracking> <on:switch>",
       "Has no effect: it is accepted for compatibility with LIGGGHTS, where it generates no heat "
       "either."});
  keywords.push_back(
      {"<energy:computeDissipatedEnergy|computeElasticPotential> <on:switch>",
       "Has no effect: it is accepted for compatibility. The dissipated and elastic energies are "
       "computed whenever a command such as `compute energy` needs them."});
  keywords.push_back(
      {"<curvature:meanCurvature|gaussianCurvature> <on:switch>",
       "Has the laws take the effective radius of a contact from the mean or the Gaussian "
       "[curvature](theory/shapes.md#the-contact-laws) of the two shapes. It needs a "
       "`curvatureLimitFactor` above zero."});
  keywords.push_back(
      {"curvatureLimitFactor <factor:nonnegative>",
       "With one of those, the effective radius is at most this factor times that of the two "
       "spheres with the particles' volumes. With 0, it is always that of the spheres.",
       "0"});
  keywords.push_back(refused(
      "cohesion sjkr/selective",
      "`cohesion sjkr` gives the same force, but at every contact. To hold only agglomerates "
      "together, give them a material of their own, or make them rigid clumps."));
  keywords.push_back(refused("cohesion <law:sjkr/powder|adaptive>",
                             "Use `cohesion sjkr`. For cohesion that grows with the load that a "
                             "contact has carried, use the normal law `luding` or `edinburgh`."));
  keywords.push_back(
      refused(normal + " <law:jkr|mjkr>", "Use `thornton_ning`, which has JKR adhesion."));
  keywords.push_back(refused("tangential jkr_tan",
                             "Use `tangential history`, or `tangential stick_slip` for separate "
                             "static and dynamic friction."));
  for (const auto& [name, help] : switches) {
    keywords.push_back({fmt::format("{} <on:switch>", name), help});
  }
  return keywords + cohesion_bond_keywords();
}

ModelSettings model_from(const Arguments& a, const std::string& normal) {
  ModelSettings model;
  for (const std::string_view kind : law_kinds) {
    const std::string& law = a[kind == law_kinds[0] ? normal : kind].text;
    if (law != "off") model.laws[std::string(kind)] = law;
  }
  if (const std::string& surface = a[surface_kind].text; surface == "multicontact") {
    model.laws[std::string(surface_kind)] = surface;
  }
  for (const auto& [name, help] : switches) {
    if (a.has(name)) model.switches[name] = a[name].yes();
  }
  take_cohesion_bond(a, model);
  const Clause* curvature = nullptr;
  for (const Clause& clause : a.given) {
    if (clause.key != "curvature" || !clause["on"].yes()) continue;
    if (curvature != nullptr)
      clause.place.fail("give either 'meanCurvature' or 'gaussianCurvature', not both");
    curvature = &clause;
    model.curvature = {a["curvatureLimitFactor"].real(),
                       clause["curvature"].text == "gaussianCurvature"};
  }
  model.check();
  return model;
}

void set_thermo_interval(Session& session, const Arguments& a, const Value& every) {
  if (every.text.starts_with("v_")) {
    session.thermo.set_schedule(session.global_expression(every));
  } else if (every.integer() >= 0) {
    session.thermo.set_interval(every.integer());
  } else {
    every.place.fail("the interval must be zero or positive");
  }
  session.note_definition(ObjectId::setting("thermo interval"), a);
}

OutputFile open_with_title(Session& session, const Word& path, bool append,
                           const std::optional<std::string>& title) {
  return at(path.place, [&] {
    OutputFile file = session.log.output_files().open(path.text, append || session.reopens_output);
    if (title && !session.reopens_output) file.write(*title + '\n');
    file.flush();
    return file;
  });
}

std::string restart_path(const Value& word) {
  std::string path = word.text;
  const std::size_t percent = path.find('%');
  return percent == std::string::npos ? path : path.replace(percent, 1, "base");
}

void define_region(Session& session, const Word& id, const Region& region,
                   std::vector<Word> words) {
  if (!session.names.regions.emplace(id.text, region).second) {
    id.place.fail(fmt::format("this region exists; 'region {} delete' removes it", id.text));
  }
  session.definitions.define({ObjectId::region(id.text), std::move(words)});
}

void load_restart(Session& session, const Value& file) {
  at(file.place, [&] { session.read_restart(latest_restart(restart_path(file))); });
  session.log.line(fmt::format("  {} atoms", count(session.simulation.particles())));
}

}  // namespace scree
