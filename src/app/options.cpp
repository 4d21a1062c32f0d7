#include "app/options.hpp"

#include <span>

#include "core/text.hpp"

namespace scree {
namespace {

/// A negative number is a value.
bool is_flag(const std::string& argument) {
  return argument.starts_with('-') && !parse_real(argument);
}

}  // namespace

const char* const usage = R"(usage: scree [FILE] [options]
       scree help [COMMAND]

Runs a script: FILE, or standard input.

  -in, -i FILE             the script
  -var, -v NAME VALUE...   defines an index variable
  -log, -l FILE|none       the log file (default: log.liggghts)
  -screen, -sc FILE|none   where screen output goes
  -echo, -e none|screen|log|both
                           where commands are repeated (default: log)
  --help, -help, -h        this text
  --version                the version

OMP_NUM_THREADS sets the number of threads (default: all cores). No result depends on it.
The exit status is 0 on success, 1 after an error, and 2 for a mistake on the command line.
)";

Options parse_options(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments[0] == "help") {
    return {.task = Options::Task::help, .topic = join({arguments.begin() + 1, arguments.end()})};
  }
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& flag = *next++;
    const auto value = [&]() -> const std::string& {
      if (next == arguments.end()) throw Error("a value is missing after {}", flag);
      return *next++;
    };
    if (flag == "-in" || flag == "-i" || !flag.starts_with('-')) {
      if (options.script)
        throw Error("there can be only one script, and '{}' is one", *options.script);
      options.script = flag.starts_with('-') ? value() : flag;
    } else if (flag == "-var" || flag == "-v") {
      auto& [name, values] = options.variables.emplace_back(value(), std::vector<std::string>());
      if (!is_identifier(name)) throw Error("'{}' cannot be the name of a variable", name);
      do {
        values.push_back(value());
      } while (next != arguments.end() && !is_flag(*next));
    } else if (flag == "-log" || flag == "-l") {
      options.log = value();
    } else if (flag == "-screen" || flag == "-sc") {
      options.screen = value();
    } else if (flag == "-echo" || flag == "-e") {
      options.echo = log_destination(value());
    } else if (flag == "--help" || flag == "-help" || flag == "-h") {
      return {.task = Options::Task::usage};
    } else if (flag == "--version") {
      return {.task = Options::Task::version};
    } else if (flag != "-nocite" && flag != "-nc") {
      throw Error(
          "unknown option '{}'{}", flag,
          suggestion(flag, {"-in", "-var", "-log", "-screen", "-echo", "--help", "--version"}));
    }
  }
  return options;
}

}  // namespace scree
