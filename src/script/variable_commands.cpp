#include "script/variable_commands.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "parallel/job_partition.hpp"
#include "parallel/ranks.hpp"
#include "script/scripts.hpp"

namespace scree {
namespace {

using Variable = Variables::Variable;

Variable loop_from(std::vector<Value> words) {
  const bool padded = words.size() > 1 && words.back().text == "pad";
  if (padded) words.pop_back();
  if (words.size() > 2) {
    words[2].place.fail(
        "a loop variable takes one number (its last value) or two (its first and last values)");
  }
  const std::int64_t first = words.size() == 2 ? words[0].integer() : 1;
  const std::int64_t last = words.back().integer();
  if (last < first) {
    words.back().place.fail(
        fmt::format("the last value of the loop must be at least its first value, {}", first));
  }
  const int width = padded ? static_cast<int>(std::to_string(last).size()) : 0;
  return {.style = Variables::Style::loop, .current = first, .last = last, .width = width};
}

/// The partitions take the values in turn. So no file depends on which of them is faster, and a
/// job that resumes needs no record of the others.
std::vector<std::string> share_of(const std::vector<std::string>& values) {
  const auto [own, count] = job_partition();
  if (std::ssize(values) < count) {
    throw Error("each partition needs a value: there are {}, but only {}",
                counted(count, "partition"), counted(std::ssize(values), "value"));
  }
  std::vector<std::string> share;
  for (std::size_t k = own; k < values.size(); k += count) share.push_back(values[k]);
  return share;
}

void define_shared_loop(Variables& variables, const Arguments& a) {
  const Variable whole = loop_from(a.head.list("bound"));
  if (job_partition().count == 1) {
    variables.define(a["name"].text, whole);
    return;
  }
  constexpr double most_values = 1e6;
  if (static_cast<double>(whole.last) - static_cast<double>(whole.current) >= most_values) {
    throw Error("with several partitions, a uloop variable can have at most {} values",
                most_values);
  }
  std::vector<std::string> values(whole.last - whole.current + 1);
  for (std::int64_t k = 0; k < std::ssize(values); ++k) {
    values[k] = fmt::format("{:0{}}", whole.current + k, whole.width);
  }
  variables.define_index(a["name"].text, share_of(values));
}

void define_world(Variables& variables, const Arguments& a) {
  const std::vector<std::string> values = texts_of(a.head.list("value"));
  if (std::ssize(values) != job_partition().count) {
    throw Error(
        "a world variable needs one value for each partition, and the job has {}; see the option "
        "-partition",
        job_partition().count);
  }
  variables.define_index(a["name"].text, share_of(values));
}

/// The lines that hold more than a comment.
std::vector<Word> lines_in(const Value& file) {
  const std::shared_ptr<const Source> source =
      at(file.place, [&] { return read_script(file.text); });
  std::vector<Word> lines;
  for (std::size_t k = 0; k < source->lines.size(); ++k) {
    const std::string_view line = source->lines[k];
    const std::string_view text = trim(line.substr(0, line.find('#')));
    if (!text.empty()) lines.push_back({std::string(text), {source, k, 0, line.size()}});
  }
  if (lines.empty()) file.place.fail(fmt::format("the file '{}' contains no values", file.text));
  return lines;
}

std::vector<std::string> values_in(const Value& file) {
  const std::vector<Word> lines = lines_in(file);
  std::vector<std::string> values(lines.size());
  std::ranges::transform(lines, values.begin(), &Word::text);
  return values;
}

/// Each set is one text of IDs and values in turn.
Variable atomfile_from(const Value& file) {
  const std::vector<Word> lines = lines_in(file);
  Variable variable{.style = Variables::Style::atomfile, .place = file.place};
  for (auto line = lines.begin(); line != lines.end();) {
    const std::int64_t count = parse_integer(split_words(line->text)[0]).value_or(-1);
    if (count < 0) line->place.fail("expected the number of lines in a set of values");
    if (count >= lines.end() - line)
      line->place.fail("the file ends before this set of values is complete");
    std::string& set = variable.values.emplace_back();
    for (const auto end = ++line + count; line != end; ++line) {
      const std::vector<std::string_view> words = split_words(line->text);
      if (words.size() != 2 || !parse_integer(words[0]) || !parse_real(words[1])) {
        line->place.fail("expected the ID of a particle, and its value");
      }
      set += line->text + ' ';
    }
  }
  variable.last = std::ssize(variable.values) - 1;
  return variable;
}

void add_formula_variables(CommandTable& table, Variables& variables) {
  const auto formula_of = [&variables](Variables::Style style) {
    return [&variables, style](const Arguments& a) {
      const std::vector<Value> words = a.head.list("formula");
      if (words.size() > 1) words[1].place.fail("a formula with blanks in it needs quotes");
      variables.define(a["name"].text,
                       {style, {expand(words[0], variables.substitutions())}, words[0].place});
    };
  };
  table.add(
      {"variable <name:id> equal <formula:word+>",
       "Defines a variable whose value is a formula, which is evaluated each time the variable is "
       "used.\n\nThe [formula](reference/scripts.md#formulas) gives a single number. It can use "
       "arithmetic, mathematical functions, thermo keywords such as `time`, other variables, and "
       "the outputs of computes and fixes. Put it in quotes if it contains blanks. Inside the "
       "formula, `v_a` follows later changes of the variable `a`, whereas `${a}` is replaced once, "
       "by the value that `a` has now.\n\nWrite `${name}` to insert the current value into a "
       "command. Write `v_name` in another formula, or where a command accepts a value that "
       "changes during a run. Defining the variable again replaces its formula.",
       {},
       formula_of(Variables::Style::equal)});
  table.add({"variable <name:id> boolean <formula:word+>",
             "Defines a variable whose value is a condition, which is evaluated each time the "
             "variable is used.\n\nThis style is a synonym of [variable "
             "equal](commands/liggghts/variable_equal.md). In the "
             "[formula](reference/scripts.md#formulas), comparisons and logical operators give 1 "
             "for true and 0 for false. Put the formula in quotes if it contains blanks.",
             {},
             formula_of(Variables::Style::equal)});
  table.add({"variable <name:id> atom <formula:word+>",
             "Defines a per-particle variable: a formula that is evaluated for each particle "
             "whenever the variable is used.\n\nThe `formula` can use everything that [variable "
             "equal](commands/liggghts/variable_equal.md) can, and also [per-particle "
             "values](reference/scripts.md#values-of-particles) such as `x`, `vz`, `mass` and the "
             "radius `r`. Put it in quotes if it contains blanks.\n\nWrite `v_name` where a "
             "command takes per-particle values, as `dump custom` and `compute reduce` do. In a "
             "formula, `v_name[7]` is the value for the particle with the ID 7. The variable "
             "cannot be substituted with `${name}`.",
             {},
             formula_of(Variables::Style::atom)});
}

void add_list_variables(CommandTable& table, Variables& variables) {
  table.add(
      {"variable <name:id> index <value:word+>",
       "Defines a variable with a list of values, of which one is current at a time.\n\nEach "
       "`value` is a number or a word. The variable starts with the first value, and "
       "[next](commands/liggghts/next.md) advances it to the following one.\n\nThe command does "
       "nothing if the variable already exists. An index variable therefore gives a parameter a "
       "default, which the [command-line "
       "option](reference/scripts.md#variables-from-the-command-line) `-var NAME VALUE` overrides.",
       {},
       [&variables](const Arguments& a) {
         variables.define_index(a["name"].text, texts_of(a.head.list("value")));
       }});
  table.add(
      {"variable <name:id> loop <bound:word+>",
       "Defines a variable that counts through a range of integers, for use in a loop.\n\nWith one "
       "`bound`, N, the values are 1 to N. With two, they run from the first to the second, "
       "inclusive. If the last word is `pad`, the values get leading zeros so that all have as "
       "many digits as the last one, which suits file names.\n\n[next](commands/liggghts/next.md) "
       "advances the variable by 1. The command does nothing if the variable already exists.",
       {},
       [&variables](const Arguments& a) {
         variables.define(a["name"].text, loop_from(a.head.list("bound")));
       }});
  table.add({"variable <name:id> world <value:word+>",
             "Defines a variable that has a different value on each partition of the job.\n\nGive "
             "exactly one `value` for each [partition](guides/clusters.md#partitions), in the "
             "order of the partitions. A job that is started without the option `-partition` has "
             "one partition. The command does nothing if the variable already exists.",
             {},
             [&variables](const Arguments& a) { define_world(variables, a); }});
  table.add(
      {"variable <name:id> universe <value:word+>",
       "Defines a list of values that is divided among the partitions of the job, for a parameter "
       "sweep.\n\nThe values are assigned to the [partitions](guides/clusters.md#partitions) in "
       "rotation: with two partitions, the first gets values 1, 3, 5 and so on. There must be at "
       "least one `value` for each partition. On each partition, [next](commands/liggghts/next.md) "
       "advances the variable to that partition's next value. With a single partition, this is the "
       "same as [variable index](commands/liggghts/variable_index.md). The command does nothing if "
       "the variable already exists.",
       {},
       [&variables](const Arguments& a) {
         variables.define_index(a["name"].text, share_of(texts_of(a.head.list("value"))));
       }});
  table.add(
      {"variable <name:id> uloop <bound:word+>",
       "Defines a range of integers that is divided among the partitions of the job, for a "
       "parameter sweep.\n\nWith one `bound`, N, the values are 1 to N. With two, they run from "
       "the first to the second, inclusive. If the last word is `pad`, the values get leading "
       "zeros so that all have as many digits as the last one.\n\nThe values are assigned to the "
       "[partitions](guides/clusters.md#partitions) in rotation, and there must be at least one "
       "for each partition. On each partition, [next](commands/liggghts/next.md) advances the "
       "variable to that partition's next value. With a single partition, this is the same as "
       "[variable loop](commands/liggghts/variable_loop.md). The command does nothing if the "
       "variable already exists.",
       {},
       [&variables](const Arguments& a) { define_shared_loop(variables, a); }});
  table.add({"variable <name:id> file <file:word>",
             "Defines a variable that takes its values from the lines of a text file.\n\nEach line "
             "of `file` is one value. Comments, which start with `#`, and blank lines are ignored. "
             "The whole file is read when the variable is defined. The variable starts with the "
             "first value, and [next](commands/liggghts/next.md) advances it to the following one. "
             "The command does nothing if the variable already exists.",
             {},
             [&variables](const Arguments& a) {
               variables.define_index(a["name"].text, values_in(a["file"]));
             }});
  table.add({"variable <name:id> atomfile <file:word>",
             "Defines a per-particle variable whose values are read from a text file.\n\nThe "
             "`file` contains one or more sets of values. A set starts with a line that gives a "
             "count N, followed by N lines that each give a particle ID and its value. Particles "
             "that the set does not list have the value 0. Comments, which start with `#`, and "
             "blank lines are ignored.\n\nUse the variable as `v_name`, like an [atom "
             "variable](commands/liggghts/variable_atom.md). It starts with the first set, and "
             "[next](commands/liggghts/next.md) advances it to the following one. The command does "
             "nothing if the variable already exists.",
             {},
             [&variables](const Arguments& a) {
               variables.define(a["name"].text, atomfile_from(a["file"]));
             }});
}

}  // namespace

void add_variable_commands(CommandTable& table, Variables& variables) {
  add_formula_variables(table, variables);
  table.add({"variable <name:id> string <text:word>",
             "Defines a variable that holds a piece of text, such as a file name.\n\nPut `text` in "
             "quotes if it contains blanks. Write `${name}` to insert the text into a command. If "
             "the text is a number, a formula can also read it as `v_name`. Defining the variable "
             "again replaces its text.",
             {},
             [&variables](const Arguments& a) {
               variables.define(a["name"].text, {Variables::Style::string, {a["text"].text}});
             }});
  add_list_variables(table, variables);
  table.add({"variable <name:id> getenv <entry:word>",
             "Defines a string variable with the value of an environment variable.\n\n`entry` is "
             "the name of the environment variable, which is read once, when this command runs. If "
             "it is not set, the value is an empty string.",
             {},
             [&variables](const Arguments& a) {
               const char* entry = std::getenv(a["entry"].text.c_str());
               std::string text = entry != nullptr ? entry : "";
               ranks::broadcast(text);
               variables.define(a["name"].text, {Variables::Style::string, {text}});
             }});
  table.add({"variable <name:id> delete",
             "Deletes a variable, so that its name can be defined again with another style or "
             "another list of values.\n\nIt is not an error if the variable does not exist.",
             {},
             [&variables](const Arguments& a) { variables.remove(a["name"].text); }});
}

}  // namespace scree
