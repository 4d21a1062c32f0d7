#include "dialects/session.hpp"

#include "analysis/advice.hpp"
#include "analysis/overlap_watch.hpp"
#include "base/earlier_output.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/blow_up_report.hpp"
#include "dialects/later_output.hpp"
#include "dialects/liggghts/commands.hpp"
#include "engine/blow_up.hpp"
#include "io/restart/restart_file.hpp"
#include "parallel/ranks.hpp"

namespace scree {

Session::Session(Log& destination)
    : log(destination),
      simulation(log),
      names(simulation, log),
      interpreter(names, log),
      thermo(log),
      servo_watch(log) {
  earlier_output().continue_from(std::nullopt);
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
  definitions.note_use("region " + id.text);
  return *at(id.place, [&] { return &names.region(id.text); });
}

int Session::type(const Value& number) const {
  return at(number.place, [&] { return simulation.checked_type(number.integer()); });
}

Expression Session::expression(const Word& word) {
  if (const std::optional<double> number = parse_real(word.text)) return *number;
  return Expression([this, word] {
    return at(word.place,
              [&] { return interpreter.variables().compile_required(word.text, word.place); });
  });
}

Expression Session::global_expression(const Word& word) {
  Expression any = expression(word);
  if (any.is_constant()) return any;
  return Expression([any, word]() mutable {
    any.compile();
    if (any->per_particle()) {
      word.place.fail("this has a value for each particle, but one is needed");
    }
    return *any;
  });
}

void Session::require_box(const Arguments& command) const {
  if (simulation.setup().type_count > 0) return;
  throw Error(
      "{} needs the box: put it after create_box, simulation_domain, or the reading of a file",
      command.name);
}

void Session::require_no_box(const Arguments& command) const {
  if (simulation.setup().type_count == 0) return;
  throw Error("{} must come before the box is defined", command.name);
}

void Session::define_fix(const std::string& id, const std::vector<Word>& words,
                         const std::string& style, std::unique_ptr<Fix> part, Groups group,
                         Forces forces) {
  if (definitions.define({id, words, group, forces})) simulation.invalidate_forces();
  simulation.add_fix(
      id, style, std::move(part),
      [&] {
        const auto changes = Source::from_text("(restart file)", definitions.restored_changes(id));
        for (std::size_t next = 0; next < changes->lines.size();) {
          interpreter.commands().execute(Line::read(changes, next).words());
        }
      },
      definitions.definition_of(id));
}

void Session::forget(const std::string& id) {
  const std::size_t blank = id.find(' ');
  const std::string name = id.substr(blank + 1);
  if (blank == std::string::npos) simulation.remove_fix(id);
  if (id.starts_with("region ")) names.regions.erase(name);
  if (id.starts_with("compute ")) names.computes.erase(name);
  std::erase_if(dumps, [&](const auto& dump) { return dump->settings().id == id; });
  restart_schedules.erase(id);
  if (!replaying) simulation.drop_unheld_fields();
  if (definitions.remove(id)) simulation.invalidate_forces();
}

void Session::note_definition(const std::string& id, const Arguments& command, Groups group) {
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
    place->fail(error.what());
  }
}

std::string Session::describe_forces() {
  const Setup& setup = simulation.setup();
  std::string text = definitions.force_definitions();
  text += interpreter.variables().definitions_behind(text);
  if (const std::optional<ModelSettings>& model = setup.pair_model) {
    for (const auto& [kind, law] : model->laws) text += fmt::format("pair {} {}\n", kind, law);
    for (const auto& [name, on] : model->switches) text += fmt::format("pair {} {}\n", name, on);
  }
  for (const auto& [a, b] : setup.exclusions.groups) {
    text += fmt::format("exclude group {} {}\n", a, b);
  }
  for (const auto& [a, b] : setup.exclusions.types) {
    text += fmt::format("exclude type {} {}\n", a, b);
  }
  return text;
}

void Session::run(Step steps, const std::vector<std::unique_ptr<Observer>>& more_observers,
                  const Goal& goal, std::optional<Span> span) {
  std::vector<Observer*> observers;
  observers.reserve(dumps.size() + restart_schedules.size() + more_observers.size() + 5);
  for (const std::unique_ptr<Dump>& dump : dumps) observers.push_back(dump.get());
  for (const auto& [id, schedule] : restart_schedules) observers.push_back(schedule.get());
  for (const std::unique_ptr<Observer>& observer : more_observers) {
    observers.push_back(observer.get());
  }
  OverlapWatch overlap_watch(log);
  Advice advice(log);
  observers.insert(observers.end(), {&advice, &overlap_watch, &servo_watch, &summary, &thermo});
  definitions.forget_restored();
  simulation.describe_forces(describe_forces());
  if (dry_run) {
    // A run with a goal has no length.
    with_blame([&] { dry_run(goal.every > 0 ? goal.every : steps, observers); });
    return;
  }
  const bool resumes = interpreter.take_interruption();
  if (!std::exchange(has_looked_ahead_, true)) check_later_output_paths(interpreter);
  earlier_output().note_time(simulation.clock().time());
  for (const std::function<void()>& action : std::exchange(before_next_run, {})) action();
  try {
    with_blame([&] {
      if (resumes) {
        simulation.finish_run(observers, pause, goal);
      } else {
        simulation.run(steps, observers, pause, goal, span);
      }
    });
  } catch (const BlowUp& blow_up) {
    report_blow_up(*this, blow_up);
  }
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
  earlier_output().continue_from(std::nullopt);
  simulation.clear();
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
  const State state = read_restart_file(path);
  simulation.load(state);
  earlier_output().continue_from(simulation.clock().time());
  definitions.load_fix_changes(state.child("fix_changes"));
}

}  // namespace scree
