#include "dialects/checkpoint.hpp"

#include "base/finally.hpp"
#include "dialects/session.hpp"
#include "io/scene/run_series.hpp"

namespace scree {

State save_checkpoint(Session& session) {
  State state = session.save();
  State& saved = state.children["checkpoint"];
  if (session.simulation.setup().precision == Precision::mixed) {
    saved.put_integer("mixed_precision", 1);
  }
  saved.texts["folder"] = working_folder();
  saved.put_integer("random_draws", session.names.random_draws);
  const FolderVisit visit;
  Archive archive;
  session.interpreter.save(saved.children["interpreter"], archive);
  session.definitions.save(saved.children["journal"], archive);
  archive.save(saved.children["sources"]);
  session.simulation.save_progress(saved.children["simulation"]);
  session.log.save(saved.children["log"]);
  session.thermo.save(saved.children["thermo"]);
  session.summary.save(saved.children["summary"]);
  session.servo_watch.save(saved.children["servo_watch"]);
  run_series().save(saved);
  State& dumps = saved.children["dumps"];
  for (const std::unique_ptr<Dump>& dump : session.dumps) dump->save(dumps.add_item());
  State& schedules = saved.children["restart_schedules"];
  for (const auto& [id, schedule] : session.restart_schedules) {
    schedule->save(schedules.children[id]);
  }
  return state;
}

void restore_definitions(Session& session, const State& checkpoint, const Archive& archive,
                         const CommandSurroundings& surround) {
  const State& saved = checkpoint.child("checkpoint");
  session.replaying = true;
  session.log.set_muted(true);
  const Finally done([&] {
    session.replaying = false;
    session.log.set_muted(false);
  });
  const auto execute = [&](const std::vector<Word>& words, const State& command) {
    surround(command, [&] { session.interpreter.commands().execute(words); });
  };
  session.simulation.resume(checkpoint, saved.child("simulation"), [&] {
    session.definitions.replay(saved.child("journal"), archive,
                               {execute, [&](const ObjectId& id) { session.forget(id); }});
    return session.definitions.fix_ids();
  });
  session.definitions.load_fix_changes(checkpoint.child("fix_changes"));
  session.servo_watch.load(saved.child("servo_watch"));
  session.names.random_draws = saved.integer("random_draws");
}

Resumption::Resumption(Session& session, State checkpoint,
                       const std::shared_ptr<const Source>& script)
    : session_(session),
      state_(std::move(checkpoint)),
      saved_(state_.child("checkpoint")),
      archive_(saved_.child("sources")) {
  session.interpreter.scripts().load(saved_.child("interpreter"), archive_, script);
}

void Resumption::rewind_output() { session_.log.load(saved_.child("log")); }

void Resumption::restore() {
  session_.reopens_output = true;
  const Finally done([&] { session_.reopens_output = false; });
  restore_definitions(session_, state_, archive_, [](const State& command, const auto& execute) {
    const FolderVisit visit(command.text("folder"));
    execute();
  });
  session_.thermo.load(saved_.child("thermo"));
  session_.summary.load(saved_.child("summary"));
  run_series().load(saved_);
  const std::vector<const State*> dumps = saved_.child("dumps").items();
  for (std::size_t k = 0; k < dumps.size(); ++k) session_.dumps.at(k)->load(*dumps[k]);
  for (const auto& [id, schedule] : session_.restart_schedules) {
    schedule->load(saved_.child("restart_schedules").child(id));
  }
}

void Resumption::run() {
  restore();
  state_ = {};
  set_working_folder(saved_.text("folder"));
  session_.interpreter.resume(saved_.child("interpreter"), archive_);
}

}  // namespace scree
