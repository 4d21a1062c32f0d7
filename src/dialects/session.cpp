#include "dialects/session.hpp"

#include <filesystem>

#include "analysis/advice.hpp"
#include "analysis/overlap_watch.hpp"
#include "base/earlier_output.hpp"
#include "base/finally.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/blow_up_report.hpp"
#include "dialects/later_output.hpp"
#include "dialects/liggghts/commands.hpp"
#include "engine/blow_up.hpp"
#include "engine/contacts_unknown.hpp"
#include "engine/stop_rule.hpp"
#include "interactions/liquid_film.hpp"
#include "io/restart/restart_file.hpp"
#include "io/scene/run_series.hpp"
#include "parallel/ranks.hpp"
#include "script/checker.hpp"

namespace scree {

Session::Session(Log& destination)
    : log(destination),
      simulation(log),
      names(simulation, lattice.spacing, log),
      interpreter(names, log),
      thermo(log),
      servo_watch(log) {
  earlier_output().continue_from(std::nullopt);
  run_series() = {};
  add_language_commands(interpreter);
  add_liggghts_commands(*this);
  add_aspherix_commands(*this);
  interpreter.between_commands = [this] {
    check_closed_files();
    if (ranks::any(pause.is_wanted())) pause.take();
  };
}

void Session::add(Command command) {
  command.action = [this, action = std::move(command.action)](const Arguments& arguments) {
    definitions.begin_command();
    action(arguments);
  };
  interpreter.commands().add(std::move(command));
}

Groups Session::group(const Word& name) const {
  return at(name.place, [&] { return simulation.setup().groups.find(name.text); });
}

const Region& Session::region(const Word& id) const {
  definitions.note_use(ObjectId::region(id.text));
  return *at(id.place, [&] { return &names.region(id.text); });
}

int Session::type(const Value& number) const {
  return at(number.place, [&] { return simulation.checked_type(number.integer()); });
}

Expression Session::expression(const Word& word) {
  if (const std::optional<double> number = parse_real(word.text)) return *number;
  return Expression([this, word] {
    return at(word.place, [&] {
      Formula formula = interpreter.variables().compile_required(word.text, word.place);
      // No step will evaluate it.
      if (dry_run && simulation.moment()) check_use_of_contacts([&] { formula.refresh(); });
      return formula;
    });
  });
}

Expression Session::global_expression(const Word& word) {
  Expression any = expression(word);
  if (any.is_constant()) return any;
  return Expression([any, word]() mutable {
    any.compile();
    if (any->per_particle()) {
      word.place.fail("this has a value for each particle, but a single number is needed");
    }
    return *any;
  });
}

void Session::require_box(const Arguments& command) const {
  if (simulation.setup().type_count > 0) return;
  throw Error(
      Missing::box(),
      "{} needs the box: put it after create_box, simulation_domain, or the reading of a file",
      command.name);
}

void Session::require_no_box(const Arguments& command) const {
  if (simulation.setup().type_count == 0) return;
  throw Error("{} must come before the box is defined", command.name);
}

void Session::define_fix(const std::string& id, const std::vector<Word>& words,
                         const std::string& style, std::unique_ptr<Fix> fix, Groups group,
                         Forces forces) {
  if (definitions.define({id, words, group, forces})) simulation.invalidate_forces();
  simulation.add_fix(
      id, style, std::move(fix),
      [&] {
        const auto changes = Source::from_text("(restart file)", definitions.restored_changes(id));
        for (std::size_t next = 0; next < changes->lines.size();) {
          interpreter.commands().execute(Line::read(changes, next).words());
        }
      },
      definitions.definition_of(id));
}

void Session::forget(const ObjectId& id) {
  using enum ObjectId::Kind;
  switch (id.kind) {
    case fix: simulation.remove_fix(id.name); break;
    case region: names.regions.erase(id.name); break;
    case compute:
      names.computes.erase(id.name);
      // One that adds up as the steps go has a fix under its label.
      if (simulation.fixes().has(id.label())) simulation.remove_fix(id.label());
      break;
    case dump:
      std::erase_if(dumps, [&](const auto& each) { return each->settings().id == id.label(); });
      break;
    case restart_schedule: restart_schedules.erase(id.name); break;
    case setting: break;
  }
  if (!replaying) simulation.drop_unheld_fields();
  if (definitions.remove(id)) simulation.invalidate_forces();
}

void Session::note_definition(const ObjectId& id, const Arguments& command, Groups group) {
  definitions.define({id, command.words, group});
}

void Session::with_blame(const std::function<void()>& action) const {
  try {
    action();
  } catch (const LocatedError&) {
    throw;
  } catch (const Error& error) {
    const Place* place = definitions.place_of(error.culprit());
    if (place == nullptr) throw;
    place->fail(error);
  }
}

std::vector<Observer*> Session::outputs() const {
  std::vector<Observer*> observers;
  observers.reserve(dumps.size() + restart_schedules.size());
  for (const std::unique_ptr<Dump>& dump : dumps) observers.push_back(dump.get());
  for (const auto& [id, schedule] : restart_schedules) observers.push_back(schedule.get());
  return observers;
}

void Session::prepare_forces() {
  definitions.forget_restored();
  ForceInputs inputs = ForceInputs::of(simulation.setup(), definitions, interpreter.variables());
  if (inputs != force_inputs_) {
    // Without earlier inputs, the forces may be a restart file's. Its description then decides.
    if (force_inputs_) simulation.invalidate_forces();
    force_description_ = inputs.saved(definitions);
    force_inputs_ = std::move(inputs);
  }
  simulation.describe_forces(force_description_);
}

bool Session::follow_edits() {
  if (!std::exchange(is_edited_in_run_, false)) return false;
  prepare_forces();
  return true;
}

void Session::take_steps(const std::function<void()>& stepping) {
  earlier_output().note_time(simulation.clock().time());
  for (const std::function<void()>& action : std::exchange(before_next_run, {})) action();
  is_edited_in_run_ = false;
  try {
    with_blame(stepping);
  } catch (const BlowUp& blow_up) {
    report_blow_up(*this, blow_up);
  }
}

void Session::run(Step steps, const std::vector<std::unique_ptr<Observer>>& more_observers,
                  const Goal& goal, std::optional<Span> span) {
  std::vector<Observer*> observers = outputs();
  for (const std::unique_ptr<Observer>& observer : more_observers) {
    observers.push_back(observer.get());
  }
  thermo.set_continuous(false);
  const Finally restore_columns([&] { thermo.use_for_run({}); });
  OverlapWatch overlap_watch(log, true);
  Advice advice(log);
  observers.insert(observers.end(), {&advice, &overlap_watch, &servo_watch, &summary, &thermo});
  prepare_forces();
  if (dry_run) {
    // A run with a goal has no length.
    RunLength length = steps;
    if (goal.interval > 0) length = goal.interval;
    if (goal.every > 0 && steps == endless) length = goal.every;
    if (span && span->last_time) length = *span->last_time - span->first_time;
    with_blame([&] { dry_run(length, observers); });
    return;
  }
  const bool resumes = interpreter.take_interruption();
  for (const auto& [id, rule] : simulation.fixes().all<StopRule>()) {
    if (resumes || !rule->forbids_runs()) continue;
    const std::string text = fmt::format(
        "runs are skipped, because fix {0} has halted a run; to allow further runs, use 'unfix "
        "{0}', or define the fix with 'error continue'",
        id);
    log.warn_once(text, text);
    return;
  }
  if (!std::exchange(has_looked_ahead_, true)) check_later_output_paths(interpreter);
  take_steps([&] {
    if (resumes) {
      simulation.finish_run(observers, pause, goal);
    } else {
      simulation.run(steps, observers, pause, goal, span);
    }
  });
}

void Session::run_script(std::shared_ptr<const Source> script) {
  is_prepared_ = false;
  thermo.end_continuous_table(simulation);
  thermo.use_for_run({});
  const Finally done([&] { interpreter.forget_scripts(); });
  interpreter.run(std::move(script));
}

void Session::advance(Step steps, const Goal& goal, std::optional<Span> span) {
  if (!is_prepared_) {
    // Only the keyword dialect names materials, and it leaves some of its set-up to `simulate`.
    if (!simulation.setup().materials.empty()) {
      aspherix::complete_setup(*this);
      aspherix::choose_status_columns(*this, program_words("simulate").front().place);
    }
    prepare_forces();
    is_prepared_ = true;
  }
  thermo.set_continuous(true);
  OverlapWatch overlap_watch(log, false);
  Advice advice(log);
  std::vector<Observer*> observers = outputs();
  observers.insert(observers.end(), {&advice, &overlap_watch, &servo_watch, &thermo});
  take_steps([&] { simulation.advance(steps, observers, pause, goal, span); });
}

Particles& Session::edit_field(const std::string& name) {
  note_edit();
  const bool is_new_source =
      name == liquid_source_field && simulation.particles().find_extra_field(name) == nullptr;
  if (name != liquid_field && !is_new_source) return simulation.edit_labels();
  // They would get these fields only at the next run. Until then, nothing else holds them.
  Particles& particles = is_new_source ? simulation.edit_labels() : simulation.edit_particles();
  before_next_run.emplace_back([film = LiquidFilm::field_in(particles, simulation.materials()),
                                source = is_new_source ? particles.extra_field(name) : nullptr] {});
  return particles;
}

void Session::clear() {
  dumps.clear();
  restart_schedules.clear();
  names.regions.clear();
  names.computes.clear();
  thermo.reset();
  definitions = {};
  lattice = {};
  status_style = {};
  output_interval = {};
  servo_watch.forget();
  before_next_run.clear();
  force_inputs_.reset();
  earlier_output().continue_from(std::nullopt);
  run_series() = {};
  simulation.clear();
  if (interpreter.checker != nullptr) interpreter.checker->note_copies(0);
}

State Session::save() const {
  State state = simulation.save();
  definitions.save_fix_changes(state.children["fix_changes"]);
  return state;
}

void Session::write_restart(const std::string& path) const {
  ranks::on_root([&] { claim_output(path); });
  write_restart_file(path, save());
}

void Session::read_restart(const std::string& path) {
  ranks::on_root([&] {
    std::error_code error;
    if (std::filesystem::exists(path, error) || error) return;
    throw Error(Missing::file(path), "cannot read the restart file '{}': {}", path,
                std::generic_category().message(ENOENT));
  });
  const State state = read_restart_file(path);
  simulation.load(state);
  force_inputs_.reset();
  earlier_output().continue_from(simulation.clock().time());
  definitions.load_fix_changes(state.child("fix_changes"));
}

}  // namespace scree
