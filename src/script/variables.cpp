#include "script/variables.hpp"

#include <algorithm>
#include <set>

#include "base/finally.hpp"
#include "base/limits.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "script/archive.hpp"

namespace scree {
namespace {

using Style = Variables::Style;

bool has_formula(Style style) { return style == Style::equal || style == Style::atom; }
bool steps(Style style) {
  return style == Style::index || style == Style::loop || style == Style::atomfile;
}
bool is_per_particle(Style style) { return style == Style::atom || style == Style::atomfile; }

std::string current_text(const Variables::Variable& variable) {
  if (variable.style == Style::loop) return fmt::format("{:0{}}", variable.current, variable.width);
  return variable.values[variable.current];
}

/// From an atomfile's set, which was checked when it was read.
std::map<std::int64_t, double> values_by_id(const std::string& set) {
  const std::vector<std::string_view> words = split_words(set);
  std::map<std::int64_t, double> values;
  for (std::size_t k = 0; k + 1 < words.size(); k += 2) {
    values[parse_integer(words[k]).value_or(0)] = parse_real(words[k + 1]).value_or(0);
  }
  return values;
}

}  // namespace

void Variables::define(const std::string& name, Variable variable) {
  if (!is_identifier(name)) {
    throw Error(
        "the name of a variable may contain only letters, digits and underscores, so '{}' is not "
        "valid",
        name);
  }
  const auto old = variables_.find(name);
  if (old != variables_.end()) {
    if (steps(variable.style)) return;
    if (old->second.style != variable.style) {
      throw Error(
          "'{0}' is a variable of another style; remove it first with 'variable {0} delete'", name);
    }
  }
  variable.is_a_guess = guesses.is_made;
  variables_.insert_or_assign(name, std::move(variable));
}

void Variables::define_index(const std::string& name, std::vector<std::string> values) {
  const std::int64_t last = std::ssize(values) - 1;
  define(name, {.style = Style::index, .values = std::move(values), .last = last});
}

const Variables::Variable& Variables::find(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) {
    throw Error(Missing::definition(name), "there is no variable '{}'{}", printable(name),
                suggestion(name, names_in(variables_)));
  }
  guesses.is_made = guesses.is_made || found->second.is_a_guess;
  return found->second;
}

bool Variables::advance(const std::string& name) const {
  if (!steps(find(name).style))
    throw Error("only index, loop and file variables have a next value");
  Variable& variable = variables_.at(name);
  if (variable.current == variable.last) {
    variables_.erase(name);
    return false;
  }
  ++variable.current;
  return true;
}

std::string Variables::text(const std::string& name) const {
  const Variable& variable = find(name);
  if (is_per_particle(variable.style)) {
    throw Error("'{0}' has a value for each particle; refer to it as v_{0}", name);
  }
  if (variable.style != Style::equal) return current_text(variable);
  return fmt::format("{:.15g}",
                     at(variable.place, [&] { return value_of(compile_variable(name)); }));
}

double Variables::value_of(Formula formula) const {
  guesses.is_made = guesses.is_made || (guesses.are_needed && formula.reads_state());
  return formula.value();
}

Formula Variables::compile(std::string_view formula) const {
  // Arguments of functions come back here, each with a parser of its own.
  const Finally leave([&] { --depth_; });
  if (++depth_ > limits::formula_depth) {
    throw Error("a formula is nested more than {} levels deep", limits::formula_depth);
  }
  return parse_formula(formula, [&](const Reference& reference) {
    if (!reference.name.starts_with("v_") || reference.arguments) {
      return compile_symbol(reference, formula);
    }
    Formula result = compile_variable(reference.name.substr(2));
    if (reference.indices.empty()) return result;
    if (reference.indices.size() > 1 || !is_per_particle(find(reference.name.substr(2)).style)) {
      throw Error("only an atom variable takes an index, which is a particle's ID");
    }
    return symbols_.for_particle(std::move(result), reference.indices[0]);
  });
}

Formula Variables::compile_symbol(Reference reference, std::string_view formula) const {
  if (reference.name == "next" && reference.arguments) {
    if (const auto found = variables_.find(join(*reference.arguments, ","));
        found != variables_.end() && found->second.style == Style::atomfile) {
      throw Error("a formula cannot advance an atomfile variable; use the command 'next {}'",
                  found->first);
    }
    return Formula::input([this, name = join(*reference.arguments, ",")] {
      const double value = compile_variable(name).value();
      std::ignore = advance(name);
      return value;
    });
  }
  reference.compile = [this](std::string_view argument) { return compile(argument); };
  reference.site ^= hash_of(fmt::format("{} {}", open_.empty() ? "" : open_.back(), formula));
  reference.in_atom_variable = !open_.empty() && find(open_.back()).style == Style::atom;
  return symbols_.resolve(reference);
}

Formula Variables::compile_variable(const std::string& name) const {
  const Variable& variable = find(name);
  if (variable.style == Style::atomfile) {
    return symbols_.by_particle_id(values_by_id(current_text(variable)));
  }
  if (!has_formula(variable.style)) {
    if (current_text(variable) == "nan") return compile("nan");
    const std::optional<double> value = parse_real(current_text(variable));
    if (!value) {
      throw Error("the variable '{}' is '{}', not a number", name, current_text(variable));
    }
    return Formula(*value);
  }
  if (std::ranges::count(open_, name) > 0) {
    throw Error(
        "the variable '{0}' refers to itself ({1} -> {0}); write ${{{0}}} for its old value", name,
        join(open_, " -> "));
  }
  if (open_.empty()) compiled_ = 0;
  // Through the arguments of functions, a few lines could make a formula of any size.
  compiled_ += variable.values[0].size();
  if (compiled_ > 20 * limits::formula_terms) {
    throw Error("a formula, with its variables, has more than {} terms", limits::formula_terms);
  }
  if (open_.size() == limits::variable_depth) {
    throw Error("variables refer to each other more than {} levels deep", limits::variable_depth);
  }
  open_.push_back(name);
  const Finally close([&] { open_.pop_back(); });
  return at(variable.place, [&] {
    Formula formula = compile(variable.values[0]);
    if (variable.style == Style::equal && formula.per_particle()) {
      throw Error("this formula has a value for each particle, so it needs the style 'atom'");
    }
    return formula;
  });
}

Substitutions Variables::substitutions() const {
  return {[this](const std::string& name) { return text(name); },
          [this](const std::string& formula) {
            return fmt::format("{:.20g}", value_of(compile(formula)));
          }};
}

std::vector<std::pair<std::string, std::string>> Variables::definitions_behind(
    std::string_view text) const {
  std::vector<std::pair<std::string, std::string>> definitions;
  std::set<std::string> seen;
  std::vector<std::string> unread{std::string(text)};
  while (!unread.empty()) {
    std::string names = std::move(unread.back());
    unread.pop_back();
    std::ranges::replace_if(names, [](char c) { return !is_identifier({&c, 1}); }, ' ');
    for (const std::string_view word : split_words(names)) {
      if (!word.starts_with("v_")) continue;
      const auto found = variables_.find(std::string(word.substr(2)));
      if (found == variables_.end() || !seen.insert(found->first).second) continue;
      unread.push_back(current_text(found->second));
      definitions.emplace_back(found->first, unread.back());
    }
  }
  return definitions;
}

void Variables::save(State& state, Archive& archive) const {
  for (const auto& [name, variable] : variables_) {
    State& saved = state.children[name];
    std::vector<Word> values;
    values.reserve(variable.values.size());
    for (const std::string& value : variable.values) values.push_back({value, variable.place});
    archive.put(saved, values);
    saved.put_integer("style", static_cast<int>(variable.style));
    saved.put_integer("current", variable.current);
    saved.put_integer("last", variable.last);
    saved.put_integer("width", variable.width);
  }
}

void Variables::load(const State& state, const Archive& archive) {
  for (const auto& [name, saved] : state.children) {
    Variable& variable = variables_[name] = {.style = static_cast<Style>(saved.integer("style")),
                                             .current = saved.integer("current"),
                                             .last = saved.integer("last"),
                                             .width = static_cast<int>(saved.integer("width"))};
    for (const auto& [text, place] : archive.words(saved)) {
      variable.values.push_back(text);
      variable.place = place;
    }
  }
}

}  // namespace scree
