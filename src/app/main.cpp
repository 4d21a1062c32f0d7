#include <cstdlib>
#include <iostream>
#include <iterator>

#include <unistd.h>

#include "app/options.hpp"
#include "app/version.hpp"
#include "commands/session.hpp"
#include "core/runtime.hpp"
#include "core/text.hpp"
#include "script/help.hpp"

namespace scree {
namespace {

enum Status : std::uint8_t { success = 0, failure = 1, bad_usage = 2 };

/// Copies that do not know of each other would write over each other's files.
void refuse_several_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    const char* size = std::getenv(name);
    if (size == nullptr || parse_integer(size).value_or(1) <= 1) continue;
    throw Error("Scree runs as one process: start it without mpirun, and set OMP_NUM_THREADS");
  }
}

std::shared_ptr<const Source> read_script(const Options& options) {
  if (options.script) return Source::from_file(*options.script);
  return Source::from_text("(standard input)", {std::istreambuf_iterator<char>(std::cin), {}});
}

void run(const Options& options, Log& log) {
  refuse_several_ranks();
  const std::shared_ptr<const Source> script = read_script(options);
  if (options.screen) log.send_screen_to(*options.screen);
  log.open_file(options.log);
  const Runtime runtime;
  log.line(fmt::format("Scree {} on {} thread{}", version(), thread_count(),
                       thread_count() == 1 ? "" : "s"));
  Session session(log);
  session.interpreter.echo_to(options.echo);
  for (const auto& [name, values] : options.variables) {
    session.interpreter.variables().define_index(name, values);
  }
  session.interpreter.run(script);
}

void help(const std::string& topic, Log& log) {
  const Runtime runtime;
  Session session(log);
  const CommandTable& table = session.interpreter.commands();
  std::cout << (topic == "--markdown" ? reference_page(table) : help_on(table, topic));
}

Status run_command_line(const std::vector<std::string>& arguments) {
  Log log;
  Status on_error = bad_usage;
  try {
    if (arguments.empty() && isatty(STDIN_FILENO) != 0)
      throw Error("no script; see 'scree --help'");
    const Options options = parse_options(arguments);
    on_error = failure;
    switch (options.task) {
      case Options::Task::run: run(options, log); break;
      case Options::Task::usage: std::cout << usage; break;
      case Options::Task::version: std::cout << "Scree " << version() << '\n'; break;
      case Options::Task::help: help(options.topic, log); break;
    }
    return success;
  } catch (const LocatedError& error) {
    log.report_failure(error.what());
  } catch (const std::exception& error) {
    log.report_failure(std::string("scree: error: ") + error.what());
  }
  return on_error;
}

}  // namespace
}  // namespace scree

int main(int argc, char** argv) { return scree::run_command_line({argv + 1, argv + argc}); }
