#include "dialects/checkpoint.hpp"

#include "base/finally.hpp"
#include "dialects/session.hpp"
#include "io/scene/run_series.hpp"

namespace scree {

State save_checkpoint(Session& session) {
  State state = session.save();
  State& saved = state.children["checkpoint"];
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
  session_.replaying = true;
  session_.log.set_muted(true);
  const Finally done([&] {
    session_.replaying = false;
    session_.log.set_muted(false);
  });
  session_.simulation.resume(state_, saved_.child("simulation"), [&] {
    session_.definitions.replay(
        saved_.child("journal"), archive_,
        {[&](const std::vector<Word>& words) { session_.interpreter.commands().execute(words); },
         [&](const ObjectId& id) { session_.forget(id); }});
    return session_.definitions.fix_ids();
  });
  session_.definitions.load_fix_changes(state_.child("fix_changes"));
  session_.thermo.load(saved_.child("thermo"));
  session_.summary.load(saved_.child("summary"));
  session_.servo_watch.load(saved_.child("servo_watch"));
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
  session_.names.random_draws = saved_.integer("random_draws");
  session_.interpreter.resume(saved_.child("interpreter"), archive_);
}

}  // namespace scree
