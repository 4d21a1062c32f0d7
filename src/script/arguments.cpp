#include "script/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"

namespace scree {

double Value::real() const {
  const std::optional<double> value = parse_real(text);
  if (value) return *value;
  const char* hint =
      text.find(',') == std::string::npos ? "" : "; use a decimal point, not a comma";
  if (text.starts_with("v_")) hint = "; write ${name} for the value of a variable";
  if (text == "nan") hint = "; a formula gives nan if it reads a particle that does not exist";
  place.fail(fmt::format("expected a number for <{}>, not '{}'{}", name, printable(text), hint));
}

double Value::fraction() const {
  return text.ends_with('%') ? Value{{text.substr(0, text.size() - 1), place}, name}.real() / 100
                             : real();
}

std::int64_t Value::whole_part() const {
  return std::abs(real()) < 0x1p52 ? static_cast<std::int64_t>(real()) : integer();
}

std::int64_t Value::integer() const {
  const std::optional<std::int64_t> value = parse_integer(text);
  if (value) return *value;
  if (text == "nan") std::ignore = real();
  place.fail(fmt::format("expected a whole number for <{}>, not '{}'", name, printable(text)));
}

const Value* Clause::find(std::string_view name) const { return find_named(values, name); }

const Value& Clause::operator[](std::string_view name) const {
  const Value* value = find(name);
  if (value == nullptr) throw std::logic_error(fmt::format("'{}' declares no <{}>", key, name));
  return *value;
}

std::vector<Value> Clause::list(std::string_view name) const {
  std::vector<Value> found = values;
  std::erase_if(found, [&](const Value& value) { return value.name != name; });
  return found;
}

Vec3 Clause::vector(std::string_view first) const {
  const std::size_t k = &(*this)[first] - values.data();
  return {values.at(k).real(), values.at(k + 1).real(), values.at(k + 2).real()};
}

Vec3 Clause::direction(std::string_view first) const {
  const Vec3 unit = unit_or_zero(vector(first));
  if (unit == Vec3{}) (*this)[first].place.fail("a direction cannot be zero");
  return unit;
}

const Clause* Arguments::find(std::string_view keyword) const {
  for (const std::vector<Clause>* clauses : {&given, &defaults}) {
    const auto found = std::ranges::find(clauses->rbegin(), clauses->rend(), keyword, &Clause::key);
    if (found != clauses->rend()) return &*found;
  }
  return nullptr;
}

const Clause& Arguments::clause(std::string_view keyword) const {
  const Clause* found = find(keyword);
  if (found == nullptr) throw Error("{} needs the keyword '{}'", name, keyword);
  return *found;
}

bool Arguments::has(std::string_view keyword) const {
  return std::ranges::find(given, keyword, &Clause::key) != given.end();
}

const Value& Arguments::operator[](std::string_view value_or_keyword) const {
  const Value* own = head.find(value_or_keyword);
  return own != nullptr ? *own : clause(value_or_keyword).values.at(0);
}

std::optional<double> Arguments::optional_real(std::string_view keyword) const {
  return has(keyword) ? std::optional((*this)[keyword].real()) : std::nullopt;
}

const Clause& Arguments::one_of(const std::vector<std::string>& keywords) const {
  const Clause* chosen = nullptr;
  for (const Clause& clause : given) {
    if (std::ranges::count(keywords, clause.key) == 0) continue;
    if (chosen != nullptr && chosen->key == clause.key) {
      clause.place.fail("only one of these alternatives can be given, and only once");
    }
    if (chosen != nullptr) {
      clause.place.fail(
          fmt::format("'{}' and '{}' cannot be used together", chosen->key, clause.key));
    }
    chosen = &clause;
  }
  if (chosen == nullptr) throw Error("{} needs one of: {}", name, join(keywords, ", "));
  return *chosen;
}

std::vector<std::string> texts_of(const std::vector<Value>& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), &Word::text);
  return texts;
}

}  // namespace scree
