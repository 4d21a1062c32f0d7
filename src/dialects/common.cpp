#include "dialects/common.hpp"

#include "base/text.hpp"
#include "dialects/common/output/refused_columns.hpp"
#include "io/keywords.hpp"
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
    {"tangential_damping", "Damps slip. On unless it is turned off."},
    {"limitForce", "The normal law never pulls."},
    {"ktToKnUser", "`hooke`: the tangential stiffness is 2/7 of the normal one."},
    {"viscous", "`hooke`: the restitution depends on the Stokes number."},
    {"absolute_damping", "`hooke/stiffness`: takes `gamman_abs` and `gammat_abs`."},
    {"fixKc",
     "Both `edinburgh` laws: takes `coefficientAdhesionStiffness` in place of `surfaceEnergy`."},
    {"limitLiquidContent", "`washino`: bridges see no more liquid than `maxLiquidContent`."},
    {"modifyLbVolume", "`washino`: a bridge takes `lbVolumeFraction` of each film, not 0.05."},
    {"tangential_reduce", "Cohesion counts towards the load that limits friction."},
    {"torsionTorque", "Rolling friction resists spin about the normal too."},
    {"torsion", "`rolling_friction luding`: the same."},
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
      word.place.fail("this has a value for each particle, but one is needed");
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
      "Chooses the time step during the run, from the contacts' stiffness and damping and the "
      "speeds; see [the time step](theory/integration.md#automatic-time-step).",
      {{"tolerance <share:fraction>",
        "The error that is allowed in a coefficient of restitution, as a share of that.", "0.01"},
       {"max <dt:positive>",
        "The longest step. Give one to resolve a force or a motion that changes quickly."}},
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
  std::vector<Keyword> keywords;
  for (const std::string_view kind : law_kinds) {
    const bool optional = kind != law_kinds[0];
    const std::string key = optional ? std::string(kind) : normal;
    keywords.push_back(
        {fmt::format("{} <law:{}{}>", key, join(law_names(kind), "|"), optional ? "|off" : ""),
         optional ? "See [contact laws](theory/contact-laws.md#contact-laws)."
                  : "The normal law, which every model needs.",
         optional ? "off" : ""});
    if (defaults.contains(key)) keywords.back().fallback = defaults.at(key);
  }
  keywords.push_back({"surface <model:default|sphere|off|multicontact>",
                      "With `multicontact`, the force at each contact makes a sphere "
                      "[bulge](theory/contact-laws.md#multicontact-surfaces) at its others. With the others, "
                      "each contact is by itself.",
                      "default"});
  keywords.push_back(
      {"<heating:heating_normal_hertz|heating_normal_hooke|heating_tangential_history|heating_"
       "tracking> <on:switch>",
       "Has no effect, as in LIGGGHTS, which has no surface that these would heat."});
  keywords.push_back({"<bonded:disableNormalWhenBonded|disableTangentialWhenBonded> <on:switch>",
                      "Has no effect: no particles are bonded."});
  keywords.push_back(
      {"<energy:computeDissipatedEnergy|computeElasticPotential> <on:switch>",
       "Has no effect: these energies are added up whenever something asks for them."});
  keywords.push_back(
      refused("surface superquadric",
              "Build the shape from spheres, with `fix particletemplate/multisphere`."));
  keywords.push_back(refused("cohesion sjkr/selective",
                             "`cohesion sjkr` has the same force, at every contact. To hold only "
                             "agglomerates together, give them a material of their own, or make "
                             "them rigid clumps."));
  keywords.push_back(refused("cohesion <law:sjkr/powder|adaptive>",
                             "Use `cohesion sjkr`. For cohesion that grows with the load that a "
                             "contact has carried, use the normal law `luding` or `edinburgh`."));
  keywords.push_back(refused("cohesion <law:bond|bond/nonlinear>",
                             "Rigid clumps come from `fix particletemplate/multisphere`."));
  keywords.push_back(
      refused(normal + " <law:jkr|mjkr>", "Use `thornton_ning`, which has JKR adhesion."));
  keywords.push_back(
      refused("tangential jkr_tan", "Use `history`, or `stick_slip` for static friction."));
  for (const auto& [name, help] : switches) {
    keywords.push_back({fmt::format("{} <on:switch>", name), help});
  }
  return keywords;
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
    OutputFile file = session.log.output_files().open(path.text, append || session.replaying);
    if (title && !session.replaying) file.write(*title + '\n');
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
