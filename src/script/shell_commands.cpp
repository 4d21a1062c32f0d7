#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <unistd.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "parallel/ranks.hpp"
#include "script/interpreter.hpp"

namespace scree {
namespace {

/// The root does it, and the others wait. As in a shell script, a failure does not end the run.
void attempt(Log& log, const Arguments& a, const std::function<std::string()>& action) {
  if (is_dry_run()) return;
  ranks::on_root([&] {
    const std::string failure = action();
    note_shell_command();
    if (!failure.empty()) log.warn(fmt::format("{}: {}", a.head.place.file_and_line(), failure));
  });
}

std::string outcome(int status, const char* deed, const std::string& path) {
  return status == 0 ? "" : fmt::format("cannot {} '{}': {}", deed, path, std::strerror(errno));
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
  table.add({"shell mkdir <folder:word+>",
             "Creates folders, with their parents.",
             {},
             [](const Arguments& a) {
               for (const Value& folder : a.head.values) {
                 if (folder.text != "-p") {
                   if (is_dry_run()) note_written(folder.text + '/');
                   at(folder.place, [&] { create_folders_for(folder.text + '/'); });
                 }
               }
             }});
  table.add({"shell cd <folder:word>",
             "Changes the working folder.",
             {},
             [pretended = std::filesystem::path()](const Arguments& a) mutable {
               change_folder(a["folder"].text, pretended);
             }});
  table.add({"shell <action:rm|rmdir> <name:word+>",
             "Removes files, or empty folders. A `*` stands for itself.",
             {},
             [&log](const Arguments& a) {
               const auto remove = a["action"].text == "rm" ? unlink : rmdir;
               for (const Value& name : a.head.list("name")) {
                 attempt(log, a,
                         [&] { return outcome(remove(name.text.c_str()), "remove", name.text); });
               }
             }});
  table.add({"shell mv <old:word> <new:word>", "Renames a file.", {}, [&log](const Arguments& a) {
               attempt(log, a, [&] {
                 return outcome(std::rename(a["old"].text.c_str(), a["new"].text.c_str()), "rename",
                                a["old"].text);
               });
             }});
  table.add({"shell putenv <setting:word+>",
             "Sets `NAME=value` in the environment, until the program ends.",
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
  table.add({"shell <command:word+>",
             "Has one rank run anything else in the system's shell. A failure gives a warning.",
             {},
             [&log](const Arguments& a) {
               attempt(log, a, [command = join(texts_of(a.head.values))] {
                 return std::system(command.c_str()) == 0 ? ""
                                                          : fmt::format("'{}' failed", command);
               });
             }});
}

}  // namespace scree
