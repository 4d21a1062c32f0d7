#include <algorithm>

#include "base/text.hpp"
#include "script/checker.hpp"
#include "script/interpreter.hpp"
#include "script/variable_commands.hpp"

namespace scree {
namespace {

bool holds(Interpreter& interpreter, const Value& condition) {
  const Variables& variables = interpreter.variables();
  const bool result = at(condition.place, [&] {
    const std::string text = expand(condition, variables.substitutions());
    return variables.value_of(variables.compile_required(text, condition.place)) != 0;
  });
  if (interpreter.checker != nullptr) interpreter.checker->note_decision();
  return result;
}

void run_if(Interpreter& interpreter, const Arguments& arguments) {
  const std::vector<Value>& words = arguments.head.values;
  const auto is_divider = [](const Value& word) {
    return word.text == "elif" || word.text == "else";
  };
  if (Checker* checker = interpreter.checker) {
    checker->note_branches(arguments.head.list("command"));
  }
  const Value* condition = words.data();
  for (auto begin = words.begin() + 1;;) {
    const auto end = std::find_if(begin, words.end(), is_divider);
    if (begin == end) (begin - 1)->place.fail("a command in quotes must follow");
    const bool chosen = condition == nullptr || holds(interpreter, *condition);
    if (chosen && interpreter.checker != nullptr) interpreter.checker->note_taken({begin, end});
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
               interpreter.begin_loop(a.head.place, holds(interpreter, a["condition"]));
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
  file.write(a["newline"].yes() ? text + '\n' : text);
  file.flush();
}

void add_text_commands(CommandTable& table, Interpreter& interpreter) {
  table.add({"print <text:word>",
             "Writes a line, with `$` replaced even inside the quotes.",
             {{"file <file:output>", "Writes it to a new file too."},
              {"append <file:output>", "Adds it to a file too."},
              {"screen <on:yes|no>", "Writes it to the screen and the log.", "yes"},
              {"newline <on:yes|no>",
               "With `no`, the next text goes on in the same line of the file. The screen and the "
               "log get whole lines.",
               "yes"}},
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
  table.chapter(Dialect::liggghts, "Language");
  add_variable_commands(table, interpreter.variables());
  add_control_commands(table, interpreter);
  add_text_commands(table, interpreter);
  add_shell_commands(interpreter);
}

}  // namespace scree
