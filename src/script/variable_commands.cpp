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
  if (words.size() > 2) words[2].place.fail("a loop takes a last value, or a first and a last one");
  const std::int64_t first = words.size() == 2 ? words[0].integer() : 1;
  const std::int64_t last = words.back().integer();
  if (last < first) words.back().place.fail(fmt::format("the loop would end before {}", first));
  const int width = padded ? static_cast<int>(std::to_string(last).size()) : 0;
  return {.style = Variables::Style::loop, .current = first, .last = last, .width = width};
}

/// The partitions take the values in turn. So no file depends on which of them is faster, and a
/// job that resumes needs no record of the others.
std::vector<std::string> share_of(const std::vector<std::string>& values) {
  const auto [own, count] = job_partition();
  if (std::ssize(values) < count) {
    throw Error("there are {}, but only {}", counted(count, "partition"),
                counted(std::ssize(values), "value"));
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
    throw Error("the limit on the values that partitions share is {}", most_values);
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
    throw Error("this needs one value for each partition, and the job has {}; see -partition",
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
  if (lines.empty()) file.place.fail(fmt::format("the file '{}' holds no value", file.text));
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
      line->place.fail("the file ends before this set of values does");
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
  table.add({"variable <name:id> equal <formula:word+>",
             "A formula that is evaluated whenever it is used.",
             {},
             formula_of(Variables::Style::equal)});
  table.add({"variable <name:id> boolean <formula:word+>",
             "A condition that is evaluated whenever it is used.",
             {},
             formula_of(Variables::Style::equal)});
  table.add({"variable <name:id> atom <formula:word+>",
             "A formula with a value for each particle.",
             {},
             formula_of(Variables::Style::atom)});
}

void add_list_variables(CommandTable& table, Variables& variables) {
  table.add(
      {"variable <name:id> index <value:word+>",
       "A list that `next` steps through. Does nothing if the variable exists, as after -var.",
       {},
       [&variables](const Arguments& a) {
         variables.define_index(a["name"].text, texts_of(a.head.list("value")));
       }});
  table.add({"variable <name:id> loop <bound:word+>",
             "Counts from 1, or from a first bound, to the last. A final `pad` adds leading zeros.",
             {},
             [&variables](const Arguments& a) {
               variables.define(a["name"].text, loop_from(a.head.list("bound")));
             }});
  table.add({"variable <name:id> world <value:word+>",
             "Gives each [partition](guides/clusters.md#partitions) its own value.",
             {},
             [&variables](const Arguments& a) { define_world(variables, a); }});
  table.add(
      {"variable <name:id> universe <value:word+>",
       "An index variable whose values the [partitions](guides/clusters.md#partitions) take in turn.",
       {},
       [&variables](const Arguments& a) {
         variables.define_index(a["name"].text, share_of(texts_of(a.head.list("value"))));
       }});
  table.add({"variable <name:id> uloop <bound:word+>",
             "A loop variable whose values the [partitions](guides/clusters.md#partitions) take in turn.",
             {},
             [&variables](const Arguments& a) { define_shared_loop(variables, a); }});
  table.add({"variable <name:id> file <file:word>",
             "An index variable with a value for each line of a file.",
             {},
             [&variables](const Arguments& a) {
               variables.define_index(a["name"].text, values_in(a["file"]));
             }});
  table.add({"variable <name:id> atomfile <file:word>",
             "A value for each particle, from a file. A set of values is a line with a count, and "
             "then that many lines of an ID and a value. Other particles get 0. `next` goes on to "
             "the next set.",
             {},
             [&variables](const Arguments& a) {
               variables.define(a["name"].text, atomfile_from(a["file"]));
             }});
}

}  // namespace

void add_variable_commands(CommandTable& table, Variables& variables) {
  add_formula_variables(table, variables);
  table.add(
      {"variable <name:id> string <text:word>", "A text.", {}, [&variables](const Arguments& a) {
         variables.define(a["name"].text, {Variables::Style::string, {a["text"].text}});
       }});
  add_list_variables(table, variables);
  table.add({"variable <name:id> getenv <entry:word>",
             "A text from the environment, which is empty if it is not set.",
             {},
             [&variables](const Arguments& a) {
               const char* entry = std::getenv(a["entry"].text.c_str());
               std::string text = entry != nullptr ? entry : "";
               ranks::broadcast(text);
               variables.define(a["name"].text, {Variables::Style::string, {text}});
             }});
  table.add(
      {"variable <name:id> delete", "Removes a variable.", {}, [&variables](const Arguments& a) {
         variables.remove(a["name"].text);
       }});
}

}  // namespace scree
