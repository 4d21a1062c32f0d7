#include "dialects/liggghts/pair_styles.hpp"

#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/liggghts/alias.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

/// One law under three names, so that a hybrid style can tell its parts apart.
constexpr std::array<std::string_view, 3> granular_styles{"gran", "bubble", "gran_bubble"};

bool is_granular_style(const std::string& word) {
  return std::ranges::count(granular_styles, word) > 0;
}

ObjectId pair_style_id() { return ObjectId::setting("pair style"); }

void set_pair_style(Session& session, const Arguments& a) {
  const ModelSettings model = model_from(a, "model");
  check_coarse_grained(session, model);
  session.simulation.edit_setup().pair_model = model;
  session.note_definition(pair_style_id(), a);
}

/// Its parts are given as pair styles of their own, and must come to the same.
void set_hybrid_pair_style(Session& session, const Arguments& a) {
  const std::vector<Value> words = a.head.list("style");
  std::optional<ModelSettings> common;
  for (auto first = words.begin(); first != words.end();) {
    if (!is_granular_style(first->text)) {
      first->place.fail("a hybrid style can have only the parts gran, bubble and gran_bubble");
    }
    if (common && a["hybrid"].text == "hybrid/overlay") {
      first->place.fail(
          "contact laws cannot be overlaid; give one sub-style with a law of each kind, such as "
          "'gran model hertz tangential history cohesion sjkr'");
    }
    const auto last = std::find_if(first + 1, words.end(),
                                   [](const Value& word) { return is_granular_style(word.text); });
    std::vector<Word> part{a.words[0]};
    part.insert(part.end(), first, last);
    session.interpreter.commands().execute(part);
    const ModelSettings model = session.simulation.setup().pair_model.value_or(ModelSettings{});
    if (common && (common->laws != model.laws || common->switches != model.switches)) {
      first->place.fail(
          "all pairs have the same laws, so the sub-styles must be identical; to switch a law off "
          "for one pair of types, set its coefficient (such as coefficientFriction) to zero for "
          "that pair");
    }
    common = model;
    first = last;
  }
  session.note_definition(pair_style_id(), a);
}

ModelSettings& pair_model_to_edit(Session& session, const Arguments& a) {
  std::optional<ModelSettings>& model = session.simulation.edit_setup().pair_model;
  if (!model) throw Error(Missing::definition("pair style"), "this needs a pair_style before it");
  session.definitions.note_change(pair_style_id(), a.text(), a.words);
  return *model;
}

void set_pair_coefficients(Session& session, const Arguments& a) {
  const std::vector<Value> rest = a.head.list("part");
  const bool skips = !rest.empty() && rest[0].text == "none";
  if (!rest.empty() && !skips && !is_granular_style(rest[0].text)) {
    rest[0].place.fail("a granular law takes its coefficients from 'fix property/global'");
  }
  const std::optional<ModelSettings>& model = session.simulation.setup().pair_model;
  if (!skips && (!model || model->skipped_types.empty())) return;
  session.require_box(a);
  const auto types_in = [&](const Value& word) {
    const auto [first, last] = range_in(word);
    const int count = session.simulation.setup().type_count;
    return at(word.place, [&, low = first, high = last] {
      return std::pair(session.simulation.checked_type(low),
                       session.simulation.checked_type(word.text.ends_with('*') ? count : high));
    });
  };
  const std::pair<int, int> ones = types_in(a["one"]);
  const std::pair<int, int> others = types_in(a["other"]);
  std::vector<std::pair<int, int>>& skipped = pair_model_to_edit(session, a).skipped_types;
  std::set<std::pair<int, int>> pairs(skipped.begin(), skipped.end());
  for (int one = ones.first; one <= ones.second; ++one) {
    for (int other = others.first; other <= others.second; ++other) {
      const std::pair<int, int> pair = std::minmax(one, other);
      if (skips) {
        pairs.insert(pair);
      } else {
        pairs.erase(pair);
      }
    }
  }
  skipped.assign(pairs.begin(), pairs.end());
}

void modify_pair_style(Session& session, const Arguments& a) {
  if (!a.has("compute") || (a["compute"].yes() && !session.simulation.setup().pair_model)) return;
  pair_model_to_edit(session, a).is_switched_off = !a["compute"].yes();
}

}  // namespace

void add_pair_style_commands(Session& session) {
  session.add(
      {"pair_style gran",
       "Selects the contact laws that act between particles.\n\n"
       "The [contact model](theory/contact-laws.md) combines a normal law (`model`, which is "
       "required) with optional laws for sliding friction (`tangential`), `cohesion` and "
       "`rolling_friction`. For example, `model hertz tangential history` is the Hertz-Mindlin "
       "model with Coulomb friction.\n\n"
       "All pairs of particles use the same laws, with coefficients for their material types from "
       "[fix property/global](commands/liggghts/fix_property_global.md). Walls have their own "
       "laws, which [fix wall/gran](commands/liggghts/fix_wall_gran.md) selects.",
       model_keywords("model", {}),
       [&session](const Arguments& a) { set_pair_style(session, a); }});
  session.add({"pair_style <style:bubble|gran_bubble> <argument:word...>",
               "Selects the contact laws between particles; this style is a synonym of [pair_style "
               "gran](commands/liggghts/pair_style_gran.md) and takes the same arguments.",
               {},
               alias_of(session, 1, "gran")});
  session.add(
      {"pair_style <hybrid:hybrid|hybrid/overlay> <style:word+>",
       "Selects the contact laws between particles in the hybrid form of LIGGGHTS, which scripts "
       "use with `pair_coeff I J none` to switch off contacts between some material types.\n\n"
       "Each sub-style is `gran`, `bubble` or `gran_bubble`, followed by the arguments of "
       "[pair_style gran](commands/liggghts/pair_style_gran.md). If there are several sub-styles, "
       "they must all select the same laws. `hybrid/overlay` takes only one sub-style.",
       {},
       [&session](const Arguments& a) { set_hybrid_pair_style(session, a); }});
  session.add(
      {"pair_style none",
       "Switches off all contacts between particles, so that they pass through each other.\n\n"
       "Particles still interact with walls.",
       {},
       [&session](const Arguments& a) {
         session.simulation.edit_setup().pair_model.reset();
         session.note_definition(pair_style_id(), a);
       }});
  Keyword soft =
      refused("pair_style soft",
              "It is a potential of molecular dynamics, whose range ignores the radii. To "
              "push overlapping spheres apart, use `pair_style gran model "
              "hooke/stiffness` with `fix nve/limit` and `fix viscous`.");
  session.add({std::move(soft.pattern), std::move(soft.help)});
  session.add({"pair_coeff <one:word> <other:word> <part:word...>",
               "Switches contacts between two material types off or on.\n\n"
               "`one` and `other` are material types, or ranges of them such as `*`, `2*` or "
               "`1*3`. If `none` follows, particles of these types pass through each other. With "
               "nothing after the types, or the name of a granular style, they interact, which is "
               "the default; the usual line `pair_coeff * *` is therefore optional. The setting "
               "lasts until the next `pair_style` command, and is not saved in restart files.\n\n"
               "This command takes no coefficients. Define those with [fix "
               "property/global](commands/liggghts/fix_property_global.md).",
               {},
               [&session](const Arguments& a) { set_pair_coefficients(session, a); }});
  const char* for_potentials =
      "Has no effect: accepted for compatibility with LIGGGHTS, where it applies to the pair "
      "potentials of molecular dynamics.";
  session.add(
      {"pair_modify",
       "Switches the contacts of the current pair style off or on.\n\n"
       "The setting lasts until the next `pair_style` command, and is not saved in restart files.",
       {{"compute <on:yes|no>",
         "With `no`, particles pass through each other and exchange no heat or liquid. `yes` "
         "restores their contacts."},
        {"<correction:shift|tail> <on:yes|no>", for_potentials},
        {"mix <rule:geometric|arithmetic|sixthpower>", for_potentials},
        {"<table:table|table/disp|tabinner|tabinner/disp> <value>", for_potentials}},
       [&session](const Arguments& a) { modify_pair_style(session, a); }});
}

}  // namespace scree
