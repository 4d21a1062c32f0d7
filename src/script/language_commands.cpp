#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/text.hpp"
#include "parallel/ranks.hpp"
#include "script/checker.hpp"
#include "script/interpreter.hpp"

namespace scree {
namespace {

using Style = Variables::Style;

Variables::Variable loop_from(std::vector<Value> words) {
  const bool padded = words.size() > 1 && words.back().text == "pad";
  if (padded) words.pop_back();
  if (words.size() > 2) words[2].place.fail("a loop takes a last value, or a first and a last one");
  const std::int64_t first = words.size() == 2 ? words[0].integer() : 1;
  const std::int64_t last = words.back().integer();
  if (last < first) words.back().place.fail(fmt::format("the loop would end before {}", first));
  const int width = padded ? static_cast<int>(std::to_string(last).size()) : 0;
  return {.style = Style::loop, .current = first, .last = last, .width = width};
}

std::vector<std::string> values_in(const std::string& path) {
  std::vector<std::string> values;
  const std::shared_ptr<const Source> file = read_script(path);
  for (const std::string_view line : file->lines) {
    values.emplace_back(trim(line.substr(0, line.find('#'))));
  }
  std::erase(values, "");
  if (values.empty()) throw Error("the file '{}' holds no value", path);
  return values;
}

void add_variable_commands(CommandTable& table, Variables& variables) {
  const auto formula_of = [&variables](Style style) {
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
             formula_of(Style::equal)});
  table.add({"variable <name:id> boolean <formula:word+>",
             "The same, for a condition.",
             {},
             formula_of(Style::equal)});
  table.add({"variable <name:id> atom <formula:word+>",
             "A formula with a value for each particle.",
             {},
             formula_of(Style::atom)});
  table.add(
      {"variable <name:id> string <text:word>", "A text.", {}, [&variables](const Arguments& a) {
         variables.define(a["name"].text, {Style::string, {a["text"].text}});
       }});
  table.add(
      {"variable <name:id> <style:index|universe> <value:word+>",
       "A list that `next` steps through. Does nothing if the variable exists, as after -var.",
       {},
       [&variables](const Arguments& a) {
         variables.define_index(a["name"].text, texts_of(a.head.list("value")));
       }});
  table.add({"variable <name:id> <style:loop|uloop> <bound:word+>",
             "Counts from 1, or from a first bound, to the last. A final `pad` adds leading zeros.",
             {},
             [&variables](const Arguments& a) {
               variables.define(a["name"].text, loop_from(a.head.list("bound")));
             }});
  table.add({"variable <name:id> world <value:word>",
             "An index variable with one value, since all ranks form one partition.",
             {},
             [&variables](const Arguments& a) {
               variables.define_index(a["name"].text, {a["value"].text});
             }});
  table.add({"variable <name:id> file <file:word>",
             "An index variable with a value for each line of a file.",
             {},
             [&variables](const Arguments& a) {
               variables.define_index(
                   a["name"].text, at(a["file"].place, [&] { return values_in(a["file"].text); }));
             }});
  table.add({"variable <name:id> getenv <entry:word>",
             "A text from the environment, which is empty if it is not set.",
             {},
             [&variables](const Arguments& a) {
               const char* entry = std::getenv(a["entry"].text.c_str());
               std::string text = entry != nullptr ? entry : "";
               ranks::broadcast(text);
               variables.define(a["name"].text, {Style::string, {text}});
             }});
  table.add(
      {"variable <name:id> delete", "Removes a variable.", {}, [&variables](const Arguments& a) {
         variables.remove(a["name"].text);
       }});
}

bool holds(const Variables& variables, const Value& condition) {
  return at(condition.place, [&] {
    const std::string text = expand(condition, variables.substitutions());
    return variables.value_of(variables.compile_required(text, condition.place)) != 0;
  });
}

void run_if(Interpreter& interpreter, const Arguments& arguments) {
  const std::vector<Value>& words = arguments.head.values;
  const auto is_divider = [](const Value& word) {
    return word.text == "elif" || word.text == "else";
  };
  if (Checker* checker = interpreter.checker) {
    checker->note_branches(arguments.head.list("command"));
  }
  const Variables& variables = interpreter.variables();
  const Value* condition = words.data();
  for (auto begin = words.begin() + 1;;) {
    const auto end = std::find_if(begin, words.end(), is_divider);
    if (begin == end) (begin - 1)->place.fail("a command in quotes must follow");
    const bool chosen = condition == nullptr || holds(variables, *condition);
    if (chosen) interpreter.run_quoted({begin, end});
    if (chosen || end == words.end()) return;
    begin = end + 1;
    condition = end->text == "elif" && begin != words.end() ? &*begin++ : nullptr;
  }
}

void add_control_commands(CommandTable& table, Interpreter& interpreter) {
  const auto source_named = [&interpreter](const Value& file) {
    return at(file.place, [&] { return interpreter.scripts().open(file.text); });
  };
  table.add({"include <file:word>",
             "Runs another script, then goes on.",
             {},
             [&interpreter, source_named](const Arguments& a) {
               interpreter.run(source_named(a["file"]));
             }});
  table.add(
      {"if <condition:word> then <command:word+>",
       "Runs quoted commands. `elif <condition> <command>...` and `else <command>...` may follow.",
       {},
       [&interpreter](const Arguments& a) { run_if(interpreter, a); }});
  table.add({"while <condition:word> do",
             "Repeats the lines up to `done` while a quoted condition holds.",
             {},
             [&interpreter](const Arguments& a) {
               interpreter.begin_loop(a.head.place, holds(interpreter.variables(), a["condition"]));
             }});
  table.add({"done", "Ends the lines of a `while`.", {}, [&interpreter](const Arguments& a) {
               interpreter.repeat_loop(a.head.place);
             }});
  table.add({"label <name:word>", "Marks a place for `jump`.", {}, [](const Arguments&) {}});
  table.add({"jump <file:word> <label:word...>",
             "Goes on in a script (`SELF` for this one), from its top or from a label.",
             {},
             [&interpreter, source_named](const Arguments& a) {
               if (a.words.size() > 3) a.words[3].place.fail("jump takes one label at most");
               if (!interpreter.may_repeat(a.head.place)) return;
               interpreter.jump(a["file"].text == "SELF" ? nullptr : source_named(a["file"]),
                                a.head.find("label"));
             }});
  table.add({"next <name:id+>",
             "Advances variables. One that has run out is removed, and the next `jump` is skipped.",
             {},
             [&interpreter](const Arguments& a) {
               for (const Value& name : a.head.values) {
                 if (!at(name.place, [&] { return interpreter.variables().advance(name.text); })) {
                   interpreter.skip_next_jump();
                 }
               }
             }});
  table.add({"quit", "Ends the program, with status 0.", {}, [&interpreter](const Arguments&) {
               interpreter.quit();
             }});
}

void print(Interpreter& interpreter, const Arguments& a) {
  const std::string text = expand(a["text"], interpreter.variables().substitutions());
  if (a["screen"].yes()) interpreter.log().line(text);
  if (!a.has("file") && !a.has("append")) return;
  const Clause& target = a.one_of({"file", "append"});
  OutputFile file =
      interpreter.log().output_files().open(target["file"].text, target.key == "append");
  file.write(text + '\n');
  file.flush();
}

void add_text_commands(CommandTable& table, Interpreter& interpreter) {
  table.add({"print <text:word>",
             "Writes a line, with `$` replaced even inside the quotes.",
             {{"file <file:output>", "Writes it to a new file too."},
              {"append <file:output>", "Adds it to a file too."},
              {"screen <on:yes|no>", "Writes it to the screen and the log.", "yes"}},
             [&interpreter](const Arguments& a) { print(interpreter, a); }});
  table.add({"echo <where:none|screen|log|both>",
             "Says where commands are repeated as they are read.",
             {},
             [&interpreter](const Arguments& a) {
               interpreter.echo_to(log_destination(a["where"].text));
             }});
  table.add({"log <file:output>",
             "Goes on with another log file, or with `none`.",
             {{"append", "Keeps what the file holds."}},
             [&interpreter](const Arguments& a) {
               interpreter.log().open_file(a["file"].text, a.has("append"));
             }});
}

}  // namespace

void add_language_commands(Interpreter& interpreter) {
  CommandTable& table = interpreter.commands();
  table.chapter("Language");
  add_variable_commands(table, interpreter.variables());
  add_control_commands(table, interpreter);
  add_text_commands(table, interpreter);
  add_shell_commands(interpreter);
}

}  // namespace scree
