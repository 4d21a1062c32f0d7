#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <sys/wait.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/output_claims.hpp"
#include "base/text.hpp"
#include "io/vtk/series_index.hpp"
#include "parallel/ranks.hpp"
#include "script/interpreter.hpp"

namespace scree {
namespace {

/// The root does it, and the others wait.
void on_one_rank(const std::function<void()>& action) {
  if (is_dry_run()) return;
  ranks::on_root([&] {
    complete_indexes();
    action();
    note_shell_command();
  });
}

/// Scripts clear away what an earlier run may have left, so a file that is not there is no error.
/// Nor is a folder that stays.
void fail_unless_harmless(Log& log, const Word& name, const char* deed) {
  const int cause = errno;
  const std::string text = fmt::format("cannot {} '{}': {}", deed, name.text, std::strerror(cause));
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(name.text, ignored);
  const bool is_absent = status.type() == std::filesystem::file_type::not_found;
  const bool folder_stays = std::string_view(deed) == "remove" && is_directory(status);
  if (!is_absent && !folder_stays) throw Error("{}", text);
  log.warn(fmt::format("{}: {}", name.place.file_and_line(), text));
}

void run_in_shell(Interpreter& interpreter, const std::string& command) {
  interpreter.take_interruption();
  int status = 0;
  on_one_rank([&] {
    status = std::system(command.c_str());
    // `system` has kept a Ctrl-C from this process.
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) std::raise(SIGINT);
  });
  status = static_cast<int>(ranks::from_root(status));
  if (status == 0) return;
  // A signal to the whole job ends the command too. The job then stops, and repeats it on resuming.
  interpreter.between_commands();
  throw Error("the shell command '{}' failed{}; to continue the script regardless, add '|| true'",
              command,
              WIFEXITED(status) ? fmt::format(" with status {}", WEXITSTATUS(status)) : "");
}

/// Scree's own commands know no operators, so a line with one goes to the system's shell.
bool ran_in_shell(Interpreter& interpreter, const Arguments& a) {
  const auto is_operator = [](const Word& word) { return word.text == "||" || word.text == "&&"; };
  if (std::ranges::none_of(a.words, is_operator)) return false;
  run_in_shell(interpreter, text_of({a.words.begin() + 1, a.words.end()}));
  return true;
}

void make_folders(const Arguments& a) {
  for (const Value& folder : a.head.values) {
    if (folder.text == "-p") continue;
    if (is_dry_run()) note_written(folder.text + '/');
    at(folder.place, [&] { create_folders_for(folder.text + '/'); });
  }
}

void remove_named(Log& log, const Arguments& a) {
  const bool are_folders = a["action"].text == "rmdir";
  const auto remove = are_folders ? rmdir : unlink;
  for (const Value& name : a.head.list("name")) {
    on_one_rank([&] {
      if (are_folders) release_empty_folder(name.text);
      if (remove(name.text.c_str()) != 0) fail_unless_harmless(log, name, "remove");
    });
  }
}

/// A dry run has not made the script's folders. `pretended` leads to the one that it would be in.
void change_folder(const std::string& name, std::filesystem::path& pretended) {
  ranks::barrier();
  const std::string folder = is_dry_run() ? (pretended / name).lexically_normal().string() : name;
  const auto lies_in_it = [&](const std::string& path) {
    return path.starts_with(from_first_folder(folder));
  };
  std::error_code ignored;
  const bool pretends = is_dry_run() && !std::filesystem::exists(folder, ignored) &&
                        std::ranges::any_of(written_files(), lies_in_it);
  pretended = pretends ? folder : "";
  if (!pretends) set_working_folder(from_first_folder(folder));
}

}  // namespace

void add_shell_commands(Interpreter& interpreter) {
  CommandTable& table = interpreter.commands();
  Log& log = interpreter.log();
  table.add(
      {"shell mkdir <folder:word+>",
       "Creates folders, including any missing parent folders.\n\nEach `folder` is a path. A "
       "folder that already exists is not an error, and the option `-p` is accepted and ignored.",
       {},
       [&interpreter](const Arguments& a) {
         if (!ran_in_shell(interpreter, a)) make_folders(a);
       }});
  table.add({"shell cd <folder:word>",
             "Changes the working folder to `folder`. Later commands take relative file names from "
             "there.",
             {},
             [pretended = std::filesystem::path()](const Arguments& a) mutable {
               change_folder(a["folder"].text, pretended);
             }});
  table.add({"shell <action:rm|rmdir> <name:word+>",
             "Removes files (`rm`) or empty folders (`rmdir`).\n\nEach `name` is used literally: "
             "wildcards such as `*` are not expanded. A file that does not exist, or a folder that "
             "cannot be removed, gives a warning and not an error.",
             {},
             [&interpreter, &log](const Arguments& a) {
               if (!ran_in_shell(interpreter, a)) remove_named(log, a);
             }});
  table.add({"shell mv <old:word> <new:word>",
             "Renames the file `old` to `new`. If `old` does not exist, Scree gives a warning and "
             "continues.",
             {},
             [&log](const Arguments& a) {
               on_one_rank([&] {
                 if (std::rename(a["old"].text.c_str(), a["new"].text.c_str()) != 0) {
                   fail_unless_harmless(log, a["old"], "rename");
                 }
               });
             }});
  table.add({"shell putenv <setting:word+>",
             "Sets environment variables until the program ends. Each `setting` has the form "
             "`NAME=value`. Later shell commands and [variable "
             "getenv](commands/liggghts/variable_getenv.md) see the new values.",
             {},
             [](const Arguments& a) {
               for (const Value& setting : a.head.values) {
                 const std::size_t sign = setting.text.find('=');
                 if (sign == std::string::npos ||
                     setenv(setting.text.substr(0, sign).c_str(),
                            setting.text.substr(sign + 1).c_str(), 1) != 0) {
                   setting.place.fail("expected NAME=value");
                 }
               }
             }});
  table.add(
      {"shell <command:word+>",
       "Runs `command` in the shell of the operating system.\n\nThe forms below are exceptions: "
       "Scree does those itself. One MPI rank runs "
       "the command while the others wait. If the command fails, the script stops with an "
       "error; add `|| true` to continue regardless. `--check` runs no shell commands. See "
       "[shell commands](reference/scripts.md#shell-commands).",
       {},
       [&interpreter](const Arguments& a) {
         run_in_shell(interpreter, join(texts_of(a.head.values)));
       }});
}

}  // namespace scree
