#include <algorithm>

#include "analysis/friction_census.hpp"
#include "analysis/group_measures.hpp"
#include "analysis/total_formulas.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/common/dynamics/forces.hpp"
#include "dialects/liggghts/commands.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "script/pattern.hpp"

namespace scree {

void add_compute(Session& session, const std::string& pattern, std::string help,
                 std::function<Compute(const Arguments&, Groups)> make,
                 std::vector<Keyword> keywords) {
  const auto define = [&session, compute = std::move(make)](const Arguments& a) {
    const std::string& id = a["ID"].text;
    const Groups group = session.group(a["group"]);
    if (session.names.computes.contains(id)) {
      a["ID"].place.fail(fmt::format("this compute exists; 'uncompute {}' removes it", id));
    }
    session.names.computes.emplace(id, compute(a, group));
    session.note_definition(ObjectId::compute(id), a, group);
  };
  if (pattern.find("<word:") == std::string::npos) {
    keywords.push_back({"update_on_run_end <on:yes|no>",
                        "Has no effect: accepted for compatibility with LIGGGHTS. A compute is "
                        "evaluated whenever its value is read."});
  }
  session.add(
      {"compute <ID:id> <group:word> " + pattern, std::move(help), std::move(keywords), define});
}

namespace {

void check_choices(const std::vector<Value>& words, const std::vector<std::string>& choices) {
  for (const Value& word : words) check_choice(word, choices);
}

Compute properties(Session& session, const Arguments& a, Groups group) {
  std::vector<Formula> columns;
  for (const Value& word : listed_words(a)) {
    if (is_reference(word.text)) word.place.fail("this takes attributes, such as vx");
    if (word.text.starts_with("i_") || word.text.starts_with("d_")) {
      word.place.fail(fmt::format("read this property as f_{}", word.text.substr(2)));
    }
    columns.push_back(late(particle_column(session, word).value));
  }
  if (columns.empty()) throw Error("this needs at least one attribute");
  return for_members(std::move(columns), group);
}

Formula reduction(Session& session, const Value& word, const Selection& selection,
                  Statistics::Kind kind) {
  const Engine& simulation = session.simulation;
  const auto local =
      at(word.place, [&] { return session.names.contact_column(reference_in(word.text)); });
  if (!local) {
    return formula_for_statistic(late(particle_column(session, word).value), selection, kind,
                                 simulation);
  }
  session.definitions.note_use(ObjectId::compute(reference_in(word.text).name.substr(2)));
  return Formula::input([&simulation, source = *local, kind] {
    const ContactTable table = tabulate_contacts(simulation, source.first);
    Statistics statistics;
    for (std::size_t row = 0; row < table.keys.size(); ++row) {
      statistics.add(table.at(row, source.second));
    }
    return ranks::merged(statistics).value(kind);
  });
}

/// The sums of other computes' components over a selection, from those that can give all at once.
class SumsAtOnce {
 public:
  SumsAtOnce(const Session& session, Selection selection)
      : session_(session), selection_(std::move(selection)) {}

  /// `plain` has the same value. It serves if the compute is later replaced by another.
  Formula in_place_of(Formula plain, const Value& word) {
    if (!word.text.starts_with("c_")) return plain;
    const Reference reference = at(word.place, [&] { return reference_in(word.text); });
    const std::string id = reference.name.substr(2);
    const Compute* compute = find(session_, id);
    if (compute == nullptr || reference.indices.size() != 1) return plain;
    const auto work_out = [&session = session_, id, selection = selection_] {
      const Compute* now = find(session, id);
      return now != nullptr ? now->sums(selection) : std::nullopt;
    };
    const Sums sums =
        sums_.try_emplace(id, remembered(session_.simulation, work_out)).first->second;
    return Formula::input([sums, own = std::move(plain), k = reference.indices[0] - 1]() mutable {
      const std::shared_ptr all = sums();
      return all->has_value() && k >= 0 && k < std::ssize(**all) ? (**all)[k] : own.value();
    });
  }

 private:
  using Sums = std::function<std::shared_ptr<const std::optional<std::vector<double>>>()>;

  static const Compute* find(const Session& session, const std::string& id) {
    const auto found = session.names.computes.find(id);
    return found != session.names.computes.end() && found->second.sums ? &found->second : nullptr;
  }

  const Session& session_;
  Selection selection_;
  std::map<std::string, Sums> sums_;
};

Formula at_extreme(Session& session, const Value& key, const Value& value,
                   const Selection& selection, bool greatest) {
  const auto column_of = [&](const Value& word) {
    return at(word.place, [&] { return session.names.contact_column(reference_in(word.text)); });
  };
  const auto keys = column_of(key);
  const auto values = column_of(value);
  if (!keys && !values) return at_extreme_particle(session, key, value, selection, greatest);
  if (!keys || !values || !keys->first.has_rows_of(values->first)) {
    value.place.fail(fmt::format("this does not have the same rows as {}", key.text));
  }
  return Formula::input([&simulation = session.simulation, ranked = *keys, taken = *values,
                         sign = greatest ? 1 : -1] {
    const ContactTable one = tabulate_contacts(simulation, ranked.first);
    const ContactTable other = tabulate_contacts(simulation, taken.first);
    ValueAtGreatest best;
    for (std::size_t row = 0; row < one.keys.size(); ++row) {
      const auto [id, place] = one.keys[row];
      best.merge({sign * one.at(row, ranked.second), {id, place}, other.at(row, taken.second)});
    }
    return ranks::merged(best).value;
  });
}

Compute reduce(Session& session, const Arguments& a, Groups group) {
  Selection selection{group};
  if (const Value* region = a.head.find("region")) selection.region = session.region(*region);
  const std::map<std::string, Statistics::Kind> kinds{{"sum", Statistics::Kind::sum},
                                                      {"min", Statistics::Kind::minimum},
                                                      {"max", Statistics::Kind::maximum},
                                                      {"ave", Statistics::Kind::average}};
  SumsAtOnce sums(session, selection);
  std::vector<Formula> results;
  std::vector<Value> words = listed_words(a);
  const auto first_keyword = std::ranges::find(words, "replace", &Value::text);
  const Arguments options = parse_keywords(a.name, {{"replace <value:natural> <key:natural>"}},
                                           {first_keyword, words.end()});
  words.erase(first_keyword, words.end());
  for (const Value& word : words) {
    Formula plain = reduction(session, word, selection, kinds.at(a["mode"].text));
    results.push_back(a["mode"].text == "sum" ? sums.in_place_of(std::move(plain), word) : plain);
  }
  if (results.empty()) throw Error("this needs at least one value to reduce");
  for (const Clause& clause : options.given) {
    if (a["mode"].text != "min" && a["mode"].text != "max") {
      clause.place.fail("'replace' needs the mode min or max");
    }
    for (const Value& number : clause.values) {
      if (number.integer() > std::ssize(words)) number.place.fail("there is no such value");
    }
    const std::int64_t replaced = clause["value"].integer() - 1;
    results[replaced] = at_extreme(session, words[clause["key"].integer() - 1], words[replaced],
                                   selection, a["mode"].text == "max");
  }
  Compute compute = of_components(std::move(results));
  compute.extensive = a["mode"].text == "sum";
  return compute;
}

Compute contacts(const Arguments& a, Groups group) {
  const bool of_bonds = a.words[3].text.ends_with("bond");
  check_choices(listed_words(a), contact_quantities(of_bonds));
  ContactQuery query{.pairs = a.words[3].text.starts_with("pair"),
                     .group = group,
                     .quantities = texts_of(listed_words(a)),
                     .bonds = of_bonds};
  if (query.quantities.empty()) {
    query.quantities = {"pos", "vel", "id", "force", "torque", "history", "contactArea"};
  }
  return {.contacts = query};
}

/// The columns of a table with `pos`, `id`, `type`, `force`, `torque`, `bond_type` and
/// `rest_length`.
std::map<std::string, std::size_t> bond_columns() {
  std::map<std::string, std::size_t> columns{
      {"batom1", 6}, {"batom2", 7}, {"btype", 17}, {"beqdist", 18}};
  for (std::size_t k = 0; k < 3; ++k) {
    columns[fmt::format("batom1{}", "xyz"[k])] = k;
    columns[fmt::format("batom2{}", "xyz"[k])] = 3 + k;
    columns[fmt::format("bforce{}", "XYZ"[k])] = 11 + k;
    columns[fmt::format("btorque{}", "XYZ"[k])] = 14 + k;
  }
  return columns;
}

Compute pair_properties(const Arguments& a, Groups group) {
  const std::vector<Value> words = listed_words(a);
  if (words.empty()) throw Error("this needs at least one attribute");
  // The query's columns are two IDs, the flag of a periodic pair, and two types.
  std::map<std::string, std::size_t> columns{{"patom1", 0}, {"patom2", 1}, {"ptype1", 3},
                                             {"ptype2", 4}, {"natom1", 0}, {"natom2", 1},
                                             {"ntype1", 3}, {"ntype2", 4}};
  ContactQuery query{true, group, {"id", "type"}};
  if (words[0].text.starts_with('b')) {
    columns = bond_columns();
    query.quantities = {"pos", "id", "type", "force", "torque", "bond_type", "rest_length"};
    query.bonds = true;
  }
  check_choices(words, names_in(columns));
  Compute compute{.contacts = query};
  for (const Value& word : words) compute.contact_columns.push_back(columns.at(word.text));
  return compute;
}

void modify_compute(Session& session, const Arguments& a) {
  const ObjectId id = ObjectId::compute(a["ID"].text);
  const std::vector<Word>* words = session.definitions.words_of(id);
  if (!a.has("extra") || words == nullptr || words->size() < 4 || (*words)[3].text != "temp")
    return;
  Compute& compute = session.names.computes.at(id.name);
  compute.whole =
      kinetic_temperature(session.simulation, session.group((*words)[2]), a["extra"].real()).whole;
  session.definitions.note_change(id, "extra", a.words);
}

void add_totals(Session& session) {
  const Engine& simulation = session.simulation;
  add_compute(
      session, "<style:pe|pe/atom> <word:word...>",
      "Computes the total [potential energy](theory/springs.md#potential-energy) of the fixes for "
      "which `fix_modify ID energy yes` is set, such as gravity and springs.\n\n"
      "`compute pe` gives the total as `c_ID`. The per-particle style `pe/atom` is accepted for "
      "compatibility with LIGGGHTS, and gives zero for every particle. As in LIGGGHTS, contacts "
      "contribute nothing; [compute energy](commands/liggghts/compute_energy.md) reports their "
      "elastic energy.\n\n"
      "The optional words restrict the sum to some contributions. Only `fix` contributes; `pair`, "
      "`bond`, `angle`, `dihedral`, `improper` and `kspace` are accepted and add nothing.",
      [&simulation](const Arguments& a, Groups group) {
        const std::vector<Value> parts = listed_words(a);
        check_choices(parts, {"pair", "bond", "angle", "dihedral", "improper", "kspace", "fix"});
        if (a["style"].text != "pe") return for_members({Formula()}, group);
        const bool has_fixes = parts.empty() || std::ranges::count(parts, "fix", &Value::text) > 0;
        return Compute{.whole = has_fixes ? potential_energy(simulation) : Formula()};
      });
  add_compute(session, "com",
              "Computes the centre of mass of a group of particles.\n\n"
              "Outputs: `c_ID[1]` to `c_ID[3]` are its x, y and z coordinates.",
              [&session](const Arguments& a, Groups) {
                Compute compute;
                for (const char* axis : {"x", "y", "z"}) {
                  compute.components.push_back(
                      session.names.resolve({"xcm", {}, {{a["group"].text, axis}}}));
                }
                return compute;
              });
  add_compute(
      session, "contact/state <kind:pair|wall|all>",
      "Counts the sticking and sliding contacts, and computes how much of their friction is "
      "mobilised.\n\n"
      "`pair` counts the contacts between particles, `wall` those between particles and walls, and "
      "`all` both. The group must be `all`.\n\n"
      "Outputs: the number of contacts (`c_ID[1]`), the number that stick (`c_ID[2]`), the number "
      "that slide (`c_ID[3]`), and the mean friction mobilisation (`c_ID[4]`), which is the force "
      "of a contact's tangential spring divided by its Coulomb limit.",
      [&simulation](const Arguments& a, Groups group) {
        if (group != all_particles) {
          a["group"].place.fail("contacts are counted for the group 'all' only");
        }
        Compute compute;
        for (std::size_t k = 0; k < FrictionCensus::names().size(); ++k) {
          compute.components.push_back(Formula::input([&simulation, k, kind = a["kind"].text] {
            return friction_census(simulation, kind != "wall", kind != "pair").values()[k];
          }));
        }
        return compute;
      });
  const std::string inputs = "<mode:sum|min|max|ave> <word:word+>";
  const auto reducer = [&session](const Arguments& a, Groups group) {
    return reduce(session, a, group);
  };
  add_compute(
      session, "reduce " + inputs,
      "Computes the sum, minimum, maximum or mean (`ave`) of per-particle or per-contact "
      "values.\n\n"
      "Each input is a per-particle value as in [dump custom](commands/liggghts/dump_custom.md), "
      "such as `vx`, `c_ID[i]` or `v_name`, which is reduced over the group. It may also be a "
      "column of a per-contact compute such as `pair/gran/local`.\n\n"
      "With `min` or `max`, `replace I J` may follow the inputs. Result I is then the value of "
      "input I for the particle or contact that has the extreme value of input J. For example, "
      "`max id z replace 1 2` gives the ID and the height of the highest particle.\n\n"
      "Outputs: `c_ID` for a single input, or `c_ID[1]`, `c_ID[2]` and so on for several.",
      reducer);
  add_compute(session, "reduce/region <region:word> " + inputs,
              "Computes the sum, minimum, maximum or mean (`ave`) of per-particle values, over the "
              "particles of a group whose centres are in a region.\n\n"
              "The inputs and the option `replace` are those of [compute "
              "reduce](commands/liggghts/compute_reduce.md).\n\n"
              "Outputs: `c_ID` for a single input, or `c_ID[1]`, `c_ID[2]` and so on for several.",
              reducer);
}

}  // namespace

void add_compute_commands(Session& session) {
  add_totals(session);
  add_compute(
      session, "property/atom <word:word+>",
      "Makes attributes of each particle, such as `radius`, `mass` or `vx`, available as the "
      "output of a compute.\n\n"
      "The attributes have the same names as in [dump custom](commands/liggghts/dump_custom.md). "
      "Outputs: one value per particle for each attribute, as `c_ID` for a single attribute or "
      "`c_ID[1]`, `c_ID[2]` and so on for several. The values are zero for particles outside the "
      "group.",
      [&session](const Arguments& a, Groups group) { return properties(session, a, group); });
  add_styles_as_computes(session);
  add_compute(
      session, "<style:pair/gran/local|wall/gran/local> <word:word...>",
      "Computes a table with one row for each contact, between two particles (`pair/gran/local`) "
      "or between a particle and a mesh wall (`wall/gran/local`).\n\n"
      "Write the table with [dump local](commands/liggghts/dump_local.md), or pass a column "
      "`c_ID[i]` to `compute reduce` or `fix ave/histo`. The words select the quantities. "
      "Regardless of the order in which they are given, the columns always come in this order: " +
          join(contact_quantities(), ", ") +
          ". The default selection is pos, vel, id, force, torque, history and contactArea.\n\n"
          "`pos` and `vel` have six columns each, three for each partner; the particle with the "
          "lower ID, or the wall, comes first. `id` has three: for a pair, the two particle IDs "
          "and a flag that is 1 across a periodic boundary; for a wall, the numbers of the mesh "
          "and the triangle, both counted from 0, and the particle ID. `type` and `ms_id` (the "
          "clump) have two columns each. The forces, the torques and `contactPoint` have three. "
          "`contactArea`, `delta` (the overlap) and `heatFlux` have one. The number of `history` "
          "columns depends on the contact laws.",
      contacts);
  add_compute(
      session, "pair/gran/local/bond <word:word...>",
      "Computes a table with one row for each [bond](guides/bonds.md#output) between two "
      "particles.\n\n"
      "It is used as [compute pair/gran/local](commands/liggghts/compute_pair_gran_local.md) is, "
      "and has the same default quantities, but the forces and torques are those of the bond "
      "alone. The columns come in this order: " +
          join(contact_quantities(true), ", ") +
          ". `contactArea` is that of the bond's outer circle, and `history` has no columns. "
          "`stress` has two, the normal and the shear stress. `utilisation` is the greater of the "
          "two stresses over its limit.",
      contacts);
  add_compute(
      session, "property/local <word:word+>",
      "Computes a table with the IDs and material types of the two particles of each contact, or "
      "with the values of each bond.\n\n"
      "Each word gives one column: `patom1` and `patom2` are the particle IDs, and `ptype1` and "
      "`ptype2` are the types. `natom1`, `natom2`, `ntype1` and `ntype2` are synonyms of these. "
      "The rows are the same as those of [compute "
      "pair/gran/local](commands/liggghts/compute_pair_gran_local.md), so one `dump local` can "
      "write columns of both.\n\n"
      "With the following words instead, the rows are the bonds between particles: `batom1` and "
      "`batom2` (the IDs), `btype`, `batom1x` to `batom2z` (the centres), `bforceX` to `bforceZ` "
      "and `btorqueX` to `btorqueZ` (on the first particle), and `beqdist` (the length at which "
      "the bond was made).",
      pair_properties);
  session.add({"uncompute <ID:word>",
               "Removes the compute with the given ID, so that the ID can be used again.",
               {},
               [&session](const Arguments& a) {
                 std::ignore =
                     at(a["ID"].place, [&] { return &session.names.compute(a["ID"].text); });
                 session.forget(ObjectId::compute(a["ID"].text));
               }});
  session.add({"compute_modify <ID:word>",
               "Changes the number of degrees of freedom that a [compute "
               "temp](commands/liggghts/compute_temp.md) uses.\n\n"
               "For other computes, the command is accepted and has no effect.",
               {{"<option:dynamic|thermo> <on:yes|no>",
                 "Has no effect: accepted for compatibility with LIGGGHTS. The particles are "
                 "counted again at every evaluation."},
                {"extra <freedoms>",
                 "The number of degrees of freedom that are subtracted from the total when the "
                 "temperature is computed. The default is the number of dimensions."}},
               [&session](const Arguments& a) { modify_compute(session, a); }});
  session.add(
      {"compute <ID:id> <group:word> <style:reduce|reduce/region|rdf|coord/atom|"
       "cluster/atom|centro/atom|cna/atom|group/group|slice> update_on_run_end <on:yes|no> "
       "<word:word+>",
       "Defines the compute with the keyword `update_on_run_end` before its other arguments, for "
       "compatibility with LIGGGHTS.\n\n"
       "The keyword has no effect, because a compute is evaluated whenever its value is read. The "
       "remaining arguments are those of the compute style.",
       {},
       [&session](const Arguments& a) {
         std::vector<Word> words = a.words;
         words.erase(words.begin() + 4, words.begin() + 6);
         session.interpreter.commands().execute(words);
       }});
}

}  // namespace scree
