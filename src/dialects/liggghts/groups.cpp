#include <algorithm>

#include "dialects/liggghts/commands.hpp"
#include "dialects/liggghts/selection.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

using Test = std::function<bool(std::int64_t)>;

/// From `n`, `first:last` or `first:last:stride`.
Test sequence(const Value& word) {
  std::vector<std::int64_t> numbers;
  for (std::size_t begin = 0, colon = 0; colon != std::string::npos; begin = colon + 1) {
    colon = word.text.find(':', begin);
    numbers.push_back(
        Value{{word.text.substr(begin, colon - begin), word.place}, word.name}.integer());
  }
  const std::int64_t stride = numbers.size() == 3 ? numbers[2] : 1;
  if (numbers.size() > 3 || stride < 1)
    word.place.fail("expected n, first:last or first:last:stride");
  return [first = numbers[0], last = numbers[numbers.size() == 1 ? 0 : 1], stride](std::int64_t n) {
    return n >= first && n <= last && (n - first) % stride == 0;
  };
}

Test number_test(const std::vector<Value>& words) {
  const std::string& sign = words[0].text;
  if (sign.find_first_of("<>=!") != 0) {
    std::vector<Test> tests(words.size());
    std::ranges::transform(words, tests.begin(), sequence);
    return [tests](std::int64_t n) {
      return std::ranges::any_of(tests, [n](const Test& t) { return t(n); });
    };
  }
  if (sign == "<>" && words.size() == 3) {
    return [low = words[1].integer(), high = words[2].integer()](std::int64_t n) {
      return n >= low && n <= high;
    };
  }
  if (words.size() != 2) words[0].place.fail("expected a comparison and one number, or <> and two");
  return [operation = at(words[0].place, [&] { return comparison_named(sign); }),
          limit = words[1].real()](std::int64_t n) {
    return perform(operation, static_cast<double>(n), limit) != 0;
  };
}

std::vector<Index> by_number(const Session& session, const Arguments& a) {
  const Test test = number_test(a.head.list("number"));
  Attribute attribute = a["by"].text == "id" ? Attribute::id : Attribute::type;
  if (a["by"].text == "molecule") attribute = Attribute::mol;
  return particles_where(session, [&](Index i) {
    return test(std::llround(read(session.simulation.particles(), i, attribute)));
  });
}

std::vector<Index> by_variable(Session& session, const Arguments& a) {
  const std::vector<Index> everyone = members(session.simulation.particles(), all_particles);
  const std::vector<double> values =
      values_for(session, {"v_" + a["name"].text, a["name"].place}, everyone);
  std::vector<Index> chosen;
  for (std::size_t k = 0; k < everyone.size(); ++k) {
    if (values[k] != 0) chosen.push_back(everyone[k]);
  }
  return chosen;
}

std::vector<Index> by_groups(const Session& session, const Arguments& a) {
  const Groups first = session.group(a["group"]);
  Groups others = 0;
  for (const Value& name : a.head.list("other")) others |= session.group(name);
  const std::string& operation = a["operation"].text;
  return particles_where(session, [&](Index i) {
    const Groups own = groups_of(session.simulation.particles(), i);
    if (operation == "union") return (own & (first | others)) != 0;
    return (own & first) != 0 && (own & others) == (operation == "subtract" ? 0 : others);
  });
}

void add_group(Session& session, const std::string& pattern, const std::string& help,
               std::function<std::vector<Index>(const Arguments&)> choose) {
  session.add(
      {"group <ID:word> " + pattern,
       help +
           "\n\nThe command creates the group `ID` if it does not exist, and otherwise adds to it. "
           "Particles are selected once, when the command is executed, and stay in the group "
           "wherever they move. The group `all` always exists, and there can be at most 63 groups.",
       {},
       [&session, chosen = std::move(choose)](const Arguments& a) {
         session.require_box(a);
         Engine& simulation = session.simulation;
         const std::vector<Index> indices = chosen(a);
         const Groups group = simulation.edit_setup().groups.find_or_add(a["ID"].text);
         const std::int64_t before = count(simulation.particles(), {group});
         simulation.set_membership(group, indices, true);
         const std::int64_t after = count(simulation.particles(), {group});
         if (after != before && (group & groups_in_use(session)) != 0)
           simulation.invalidate_forces();
         session.log.line(fmt::format("{} atoms in group {}", after, a["ID"].text));
       }});
}

}  // namespace

void add_group_commands(Session& session) {
  add_group(session, "region <region:word>",
            "Adds the particles whose centres are currently in a region to a group.",
            [&session](const Arguments& a) {
              return particles_in(session, session.region(a["region"]));
            });
  add_group(session, "<by:type|id|molecule> <number:word+>",
            "Adds particles to a group by their material type, particle ID or molecule ID.\n\n"
            "The selection is a list of numbers and ranges (`n`, `first:last` or "
            "`first:last:stride`), a comparison with one number (such as `<= 3`), or `<> low high` "
            "for all values from `low` to `high` inclusive.",
            [&session](const Arguments& a) { return by_number(session, a); });
  add_group(
      session, "variable <name:id>",
      "Adds the particles for which an atom-style variable is currently non-zero to a group.\n\n"
      "`name` is the name of the variable, without the prefix `v_`.",
      [&session](const Arguments& a) { return by_variable(session, a); });
  add_group(session, "<operation:union|intersect|subtract> <group:word> <other:word...>",
            "Adds the union, intersection or difference of existing groups to a group.\n\n"
            "`union` selects the particles that are in any of the listed groups, and `intersect` "
            "those that are in all of them. `subtract` selects the particles of the first listed "
            "group that are in none of the others.",
            [&session](const Arguments& a) { return by_groups(session, a); });
  add_group(session, "initialize",
            "Defines a group without selecting any particles, for example to receive particles "
            "that are inserted later.",
            [](const Arguments&) { return std::vector<Index>(); });
  session.add({"group <ID:word> delete",
               "Deletes a group, but not its particles.\n\n"
               "The group must not be in use, for example by a fix, a compute or a dump.",
               {},
               [&session](const Arguments& a) { delete_group(session, a["ID"]); }});
}

}  // namespace scree
