#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>

#include <unistd.h>

#include "app/job_state.hpp"
#include "app/options.hpp"
#include "app/preemption.hpp"
#include "app/progress.hpp"
#include "app/tools.hpp"
#include "base/context.hpp"
#include "base/output_claims.hpp"
#include "base/range.hpp"
#include "base/text.hpp"
#include "dialects/check.hpp"
#include "dialects/checkpoint.hpp"
#include "dialects/liggghts/styles.hpp"
#include "dialects/session.hpp"
#include "io/image/movie.hpp"
#include "io/vtk/series_index.hpp"
#include "parallel/job_partition.hpp"
#include "parallel/ranks.hpp"
#include "parallel/runtime.hpp"
#include "scree/version.hpp"
#include "script/help.hpp"
#include "script/reference_pages.hpp"
#include "script/unused_variables.hpp"

namespace scree {
namespace {

/// 75 is `EX_TEMPFAIL`: try again later.
enum Status : std::uint8_t { success = 0, failure = 1, bad_usage = 2, stopped = 75 };

void define_variables(const Options& options, Session& session) {
  for (const auto& [name, values] : options.variables) {
    session.interpreter.variables().define_index(name, values);
  }
}

std::shared_ptr<const Source> script_from(const Options& options) {
  if (!options.conversion) return read_script(options.script);
  return Source::from_text(
      "-restart", fmt::format("read_restart \"{}\"\nwrite_data \"{}\"", options.conversion->first,
                              options.conversion->second));
}

/// Each partition is checked in turn, so that one process will do.
Status check(const Options& options, Log& log) {
  set_dry_run(true);
  // There is nothing to save.
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  const std::shared_ptr<const Source> script = script_from(options);
  const int count = std::max(1, static_cast<int>(options.partitions.size()));
  int errors = 0;
  for (int index = 0; index < count; ++index) {
    job_partition() = {index, count};
    if (count > 1) log.line(fmt::format("Partition {} of {}", index + 1, count));
    Session session(log);
    session.simulation.set_precision(options.precision);
    session.status_path = options.status;
    define_variables(options, session);
    errors += check_script(session, script);
  }
  return errors == 0 ? success : failure;
}

void open_warnings(const Options& options, Log& log, bool append) {
  if (options.warnings == "none" || !(options.warnings || has_aspherix_logs(options))) return;
  log.copy_warnings_to(
      options.warnings ? *options.warnings : log.output_files().own_name_for(aspherix_warnings),
      append);
}

void summarise(Session& session, const JobState& job, Preemption::Clock::time_point program_start) {
  std::vector<std::string> files(written_files().begin(), written_files().end());
  std::erase_if(files, [&](const std::string& path) { return path.starts_with(job.path()); });
  const std::chrono::duration<double> seconds = Preemption::Clock::now() - program_start;
  session.summary.report(session.simulation, seconds.count(), files, session.log);
}

/// Closing a copy makes a network's file system tell of what it could not write.
void check_standard_output() {
  const int copy = dup(STDOUT_FILENO);
  if (copy >= 0 && close(copy) != 0) {
    throw Error("cannot write to standard output: {}", std::strerror(errno));
  }
}

void start(const Options& options, Session& session, JobState& job,
           const std::shared_ptr<const Source>& script) {
  define_variables(options, session);
  // A misspelt variable must cost no checkpoint and no log.
  const std::vector<std::string> warnings =
      check_unused_variables(session.interpreter.variables(), script);
  job.start_from_top();
  if (options.screen) session.log.send_screen_to(*options.screen);
  OutputFileRegistry& output_files = session.log.output_files();
  session.log.open_file(
      options.log
          ? *options.log
          : output_files.own_name_for(has_aspherix_logs(options) ? aspherix_log : liggghts_log));
  open_warnings(options, session.log, false);
  session.log.line(
      fmt::format("Scree {} on {}{}{}", version(),
                  ranks::count() > 1 ? counted(ranks::count(), "rank") + " with " : "",
                  counted(thread_count(), "thread"),
                  options.precision == Precision::mixed ? ", in mixed precision" : ""));
  session.interpreter.echo_to(options.echo);
  for (const std::string& warning : warnings) session.log.warn(warning);
  session.interpreter.run(script);
}

void run(const Options& options, Log& log, Preemption::Clock::time_point program_start) {
  const std::shared_ptr<const Source> script = script_from(options);
  Preemption::catch_signals();
  if (ranks::count() > 1 && ranks::any(thread_count() > allowed_cores())) {
    note(
        "warning: a rank has more threads than cores; start the job with 'mpirun --bind-to none' "
        "or 'srun -c', or lower OMP_NUM_THREADS");
  }
  Session session(log);
  session.status_path = options.status;
  session.simulation.set_loop_shape(options.loop);
  session.simulation.set_precision(options.precision);
  JobState job(options, session, script);
  if (job.is_done()) return;
  Preemption preemption(options, session, job, program_start);
  preemption.attach();
  Progress progress(session.simulation, options.progress_every);
  session.pause.is_wanted = [&progress, is_wanted = session.pause.is_wanted] {
    progress.tick();
    return is_wanted();
  };
  if (std::optional<State> checkpoint = job.find_checkpoint()) {
    Resumption resumption(session, std::move(*checkpoint), script);
    ranks::fail_together([&] { resumption.rewind_output(); });
    if (options.screen) log.send_screen_to(*options.screen, true);
    open_warnings(options, log, true);
    resumption.run();
  } else {
    start(options, session, job, script);
  }
  complete_indexes();
  // That completes the movies.
  session.dumps.clear();
  summarise(session, job, program_start);
  // No rank may still fail when the job counts as done.
  ranks::fail_together([] {
    close_open_files();
    check_standard_output();
  });
  job.finish();
  remove_kept_movie_frames();
}

std::string help(const std::string& topic, Log& log) {
  Session session(log);
  const CommandTable& table = session.interpreter.commands();
  if (topic == "--styles") return styles_page(table);
  constexpr std::string_view markdown = "--markdown";
  if (topic.substr(0, topic.find(' ')) != markdown) return help_on(table, topic);
  const std::string_view folder = trim(std::string_view(topic).substr(markdown.size()));
  std::string text;
  for (const auto& [path, page] : reference_pages(table)) {
    if (folder.empty()) {
      text += page + '\n';
    } else {
      write_whole_file(fmt::format("{}/{}", folder, path), page);
    }
  }
  return text;
}

void show(std::string_view text) {
  if (ranks::is_root()) std::cout << text;
}

/// All but a run must work on a login node, where Kokkos would find no GPU.
bool needs_kokkos(Options::Task task) { return task == Options::Task::run; }

Status run_command_line(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && names_tool(arguments[0])) {
    std::cerr << "scree: error: " + hand_over_to_tool(arguments) + '\n';
    return failure;
  }
  const auto program_start = Preemption::Clock::now();
  // A write past the limit on file sizes is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  // Starting MPI can take a while. Ctrl-C still ends the wait for a script from a terminal.
  if (isatty(STDIN_FILENO) == 0) Preemption::catch_signals();
  Context job;
  const ContextScope scope(job);
  // They outlast the log, which may still get an error.
  const OutputClaims claims;
  Log log;
  Runtime runtime([&](const std::string& message) { log.report_failure(message); },
                  Runtime::Start::without_kokkos);
  Status on_error = bad_usage;
  try {
    if (arguments.empty() && isatty(STDIN_FILENO) != 0) {
      throw Error("no script was given; see 'scree --help'");
    }
    const Options options = parse_options(arguments);
    on_error = failure;
    if (needs_kokkos(options.task)) runtime.start_kokkos();
    switch (options.task) {
      case Options::Task::run:
        check_launch();
        if (!options.partitions.empty()) runtime.split(options.partitions);
        run(for_own_partition(options), log, program_start);
        break;
      case Options::Task::check: check_launch(); return check(options, log);
      case Options::Task::usage: show(usage); break;
      case Options::Task::version: show(fmt::format("Scree {}\n", version())); break;
      case Options::Task::help: show(help(options.topic, log)); break;
    }
    return success;
  } catch (const Stopped&) {
    return stopped;
  } catch (const LocatedError& error) {
    runtime.fail(error.what());
  } catch (const std::exception& error) {
    runtime.fail(std::string("scree: error: ") + error.what());
  }
  return on_error;
}

}  // namespace
}  // namespace scree

int main(int argc, char** argv) { return scree::run_command_line({argv + 1, argv + argc}); }
