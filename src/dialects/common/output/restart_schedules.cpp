#include "dialects/common/output/restart_schedules.hpp"

#include "dialects/aspherix/commands.hpp"

namespace scree {
namespace {

/// For one file, and for two.
constexpr std::array schedule_ids{"restart files", "restart files in turns"};

void end_restart_schedules(Session& session) {
  for (const char* id : schedule_ids) session.forget(ObjectId::restart_schedule(id));
}

void schedule_restarts(Session& session, const Arguments& a, RestartSchedule::Settings settings,
                       const std::vector<Value>& files) {
  if (files.empty() || files.size() > schedule_ids.size()) {
    a.words.back().place.fail("restart takes one file name, or two that take turns");
  }
  for (const Value& file : files) {
    const bool needs_step = files.size() == 1 && file.text.find('*') == std::string::npos;
    settings.paths.push_back(restart_path(file) + (needs_step ? ".*" : ""));
    at(file.place, [&] { check_writable(path_at_step(settings.paths.back(), 0)); });
    if (is_dry_run()) note_written(settings.paths.back());
  }
  const char* id = schedule_ids[files.size() - 1];
  session.restart_schedules[id] = std::make_unique<RestartSchedule>(
      std::move(settings), [&session, id](const std::string& path) {
        on_behalf_of(id, [&] { session.write_restart(path); });
      });
  session.note_definition(ObjectId::restart_schedule(id), a);
}

void schedule_restarts_by_step(Session& session, const Arguments& a) {
  const Value& every = a["every"];
  std::vector<Value> files = a.head.list("file");
  // All ranks write one file.
  while (files.size() > 2 &&
         (files.end()[-2].text == "nfile" || files.end()[-2].text == "fileper")) {
    std::ignore = files.back().integer();
    files.resize(files.size() - 2);
  }
  if (every.text.starts_with("v_")) {
    schedule_restarts(session, a, {.next_step = session.global_expression(every)}, files);
  } else if (every.integer() > 0) {
    schedule_restarts(session, a, {.every = every.integer()}, files);
  } else if (every.integer() == 0) {
    end_restart_schedules(session);
  } else {
    every.place.fail("the interval cannot be negative");
  }
}

}  // namespace

void add_restart_schedule_command(Session& session) {
  session.add({"restart <every:value> <file:output...>",
               "Writes restart files at regular intervals during a run.\n\n"
               "`every` is the number of steps between [restart files](guides/restart.md), or a "
               "variable `v_name` that gives the step of the next one. With one file name, every "
               "file is kept: the step number replaces a `*` in the name, or else is appended to "
               "it. With two names, the two files are overwritten in turn. One schedule of each "
               "kind can be active at the same time, and `restart 0` ends both.\n\n"
               "A final `nfile N` or `fileper N` is accepted for compatibility with LIGGGHTS and "
               "has no effect, because all MPI ranks write one file.",
               {},
               [&session](const Arguments& a) { schedule_restarts_by_step(session, a); }});
}

void add_restart_schedule_keyword_command(Session& session) {
  aspherix::add(session,
                {"write_restart_timestep <time:nonnegative>",
                 "Writes restart files at a regular interval of simulated time. A `time` of 0 "
                 "stops the writing of all periodic [restart files](guides/restart.md).",
                 {{"file <file:output>",
                   "The name of the restart files. Without `second_file`, every file is kept: the "
                   "step number replaces a `*` in the name, or else is appended to it. It is "
                   "required unless `time` is 0."},
                  {"second_file <file:output>",
                   "A second file name. The two files are then overwritten in turn."}},
                 [&session](const Arguments& a) {
                   if (a["time"].real() == 0) {
                     end_restart_schedules(session);
                     return;
                   }
                   std::vector files{a["file"]};
                   if (a.has("second_file")) files.push_back(a["second_file"]);
                   schedule_restarts(session, a,
                                     {.every = aspherix::cadence_of(session, a["time"].real())},
                                     files);
                 }});
}

}  // namespace scree
