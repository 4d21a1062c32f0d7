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
    if (begin == end) (begin - 1)->place.fail("expected a command in quotes after this word");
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
             "Runs the commands of another script, and then continues with the next line of the "
             "current script.\n\nA relative `file` name is taken from the working folder, not from "
             "the folder of the script that includes it. The two scripts use the same variables "
             "and the same simulation. An included script may include others.",
             {},
             [&interpreter, source_named](const Arguments& a) {
               interpreter.run(source_named(a["file"]));
             }});
  table.add(
      {"if <condition:word> then <command:word+>",
       "Runs one or more commands if a condition is true.\n\nThe `condition` is a "
       "[formula](reference/scripts.md#formulas), which is true if its value is not zero. Put the "
       "condition and each `command` in quotes. Variables such as `${name}` are substituted inside "
       "these quotes too.\n\nAny number of branches `elif <condition> <command>...` and a final "
       "branch `else <command>...` may follow. Only the first branch whose condition is true is "
       "run. The whole `if` is one command, so continue it over several lines with `&`.",
       {},
       [&interpreter](const Arguments& a) { run_if(interpreter, a); }});
  table.add({"while <condition:word> do",
             "Repeats the lines between `while` and the matching [done](commands/liggghts/done.md) "
             "as long as a condition is true.\n\nThe `condition` is a "
             "[formula](reference/scripts.md#formulas) in quotes, which is true if its value is "
             "not zero. It is evaluated before each iteration. Loops may be nested. `while` and "
             "`done` must each start a line of the same script.",
             {},
             [&interpreter](const Arguments& a) {
               interpreter.begin_loop(a.head.place, holds(interpreter, a["condition"]));
             }});
  table.add({"done",
             "Marks the end of a [while](commands/liggghts/while.md) loop.\n\nThe script returns "
             "to the matching `while` and tests its condition again. `done` must start a line.",
             {},
             [&interpreter](const Arguments& a) { interpreter.repeat_loop(a.head.place); }});
  table.add({"label <name:word>",
             "Marks a line of the script as a target for "
             "[jump](commands/liggghts/jump.md).\n\n`name` is the label that the `jump` command "
             "gives. When the script reaches a `label` line, it simply continues.",
             {},
             [](const Arguments&) {}});
  table.add(
      {"jump <file:word> <label:word...>",
       "Continues execution in another script, or at another line of the current script.\n\n`file` "
       "is the name of the script, or `SELF` for the current one. Execution continues after the "
       "first [label](commands/liggghts/label.md) line with the name `label`, or at the first line "
       "if no label is given. Unlike [include](commands/liggghts/include.md), `jump` does not "
       "return. A jump inside an included script replaces only that script, so the script with the "
       "`include` still continues afterwards.\n\nTogether with [next](commands/liggghts/next.md), "
       "`jump` forms a loop: it is skipped once after `next` has found that a variable has no more "
       "values.",
       {},
       [&interpreter, source_named](const Arguments& a) {
         if (a.words.size() > 3) a.words[3].place.fail("jump takes at most one label");
         if (!interpreter.may_repeat(a.head.place)) return;
         interpreter.jump(a["file"].text == "SELF" ? nullptr : source_named(a["file"]),
                          a.head.find("label"));
       }});
  table.add({"next <name:id+>",
             "Advances one or more variables to their next value.\n\nEach `name` is a variable of "
             "the style `index`, `loop`, `file`, `atomfile`, `world`, `universe` or `uloop`. If a "
             "variable has no more values, it is deleted and the next "
             "[jump](commands/liggghts/jump.md) command is skipped, which ends a loop.",
             {},
             [&interpreter](const Arguments& a) {
               for (const Value& name : a.head.values) {
                 if (!at(name.place, [&] { return interpreter.variables().advance(name.text); })) {
                   interpreter.skip_next_jump();
                 }
               }
             }});
  table.add({"quit",
             "Ends the program with exit status 0, without running the rest of the script.",
             {},
             [&interpreter](const Arguments&) { interpreter.quit(); }});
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
  table.add(
      {"print <text:word>",
       "Prints a line of text to the screen and the log, and optionally to a file.\n\nPut `text` "
       "in quotes if it contains blanks. `${name}` is replaced by the value of a variable and "
       "`$(formula)` by the value of a formula, even inside the quotes. To print during a run, use "
       "[fix print](commands/liggghts/fix_print.md).",
       {{"file <file:output>",
         "Also writes the text to this file, replacing its contents. It cannot be combined with "
         "`append`."},
        {"append <file:output>",
         "Also adds the text to the end of this file. It cannot be combined with `file`."},
        {"screen <on:yes|no>", "Whether the text is printed to the screen and the log.", "yes"},
        {"newline <on:yes|no>",
         "Whether a line break follows the text in the file. With `no`, the next text that is "
         "appended continues the same line. The screen and the log always get whole lines.",
         "yes"}},
       [&interpreter](const Arguments& a) { print(interpreter, a); }});
  table.add({"echo <where:none|screen|log|both>",
             "Sets where each command of the script is echoed as it is read.\n\nCommands can be "
             "echoed to the screen, to the log file, to both or to neither. A line that contains "
             "variables is echoed a second time, with their values substituted. The default is "
             "`log`, unless the command-line option `-echo` sets another destination.",
             {},
             [&interpreter](const Arguments& a) {
               interpreter.echo_to(log_destination(a["where"].text));
             }});
  table.add(
      {"log <file:output>",
       "Closes the current log file and continues the log in another file.\n\n`file` is the name "
       "of the new log. With `none`, no log is written from here on. The command-line option "
       "`-log` names the first log file.",
       {{"append", "Adds to the end of an existing file, instead of replacing its contents."}},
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
