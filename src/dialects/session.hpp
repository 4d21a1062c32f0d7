#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/servo_watch.hpp"
#include "dialects/definition_log.hpp"
#include "dialects/force_inputs.hpp"
#include "dialects/names.hpp"
#include "domain/lattice.hpp"
#include "engine/engine.hpp"
#include "io/dump.hpp"
#include "io/restart/restart_schedule.hpp"
#include "io/text/summary.hpp"
#include "io/text/thermo.hpp"
#include "script/interpreter.hpp"

namespace scree {

/// What `status_style` has chosen. Where it has not, the defaults hold.
struct StatusStyle {
  std::optional<std::vector<Word>> terminal;
  std::optional<std::vector<Word>> file;
  std::string header_prefix;
};

/// A simulation, the interpreter that drives it, and what only a script has: names and outputs.
class Session {
 public:
  explicit Session(Log& destination);

  Log& log;
  Engine simulation;
  Lattice lattice;
  Names names;
  Interpreter interpreter;
  DefinitionLog definitions;
  Thermo thermo;
  Summary summary;
  ServoWatch servo_watch;
  std::vector<std::unique_ptr<Dump>> dumps;
  std::map<std::string, std::unique_ptr<RestartSchedule>> restart_schedules;
  StatusStyle status_style;
  /// From the command line: another name for the status file, or "none".
  std::optional<std::string> status_path;
  /// The default of many intervals in the keyword dialect.
  Cadence output_interval;
  /// Taken between steps and between commands.
  Pause pause;
  /// Commands are being given again, to rebuild what a checkpoint holds.
  bool replaying = false;
  /// With that: their files are as the checkpoint left them, so they write nothing.
  bool reopens_output = false;
  /// Each is called once, when the clock can no longer be reset before a step.
  std::vector<std::function<void()>> before_next_run;
  /// With one, it is called in place of each run.
  std::function<void(RunLength, const std::vector<Observer*>&)> dry_run;

  void add(Command command);

  // Each of these fails at the word that it is given.
  [[nodiscard]] Groups group(const Word& name) const;
  [[nodiscard]] const Region& region(const Word& id) const;
  [[nodiscard]] int type(const Value& number) const;
  /// A number, or a formula such as `v_name` that is compiled for each run.
  [[nodiscard]] Expression expression(const Word& word);
  /// The same, where one value for all particles is needed.
  [[nodiscard]] Expression global_expression(const Word& word);
  template <class Role>
  [[nodiscard]] Role& fix(const Word& id, const char* what) const {
    definitions.note_use(id.text);
    return *at(id.place, [&] { return &simulation.fixes().get<Role>(id.text, what); });
  }

  void require_box(const Arguments& command) const;
  void require_no_box(const Arguments& command) const;

  void define_fix(const std::string& id, const std::vector<Word>& words, const std::string& style,
                  std::unique_ptr<Fix> fix, Groups group, Forces forces);
  /// Removes an object and its definition.
  void forget(const ObjectId& id);
  /// Lets errors that are laid at `id` point to this command, and a resumed run give it again.
  void note_definition(const ObjectId& id, const Arguments& command, Groups group = 0);
  /// Runs `action`, and puts an error that has a culprit at that culprit's definition.
  void with_blame(const std::function<void()>& action) const;

  void run(Step steps, const std::vector<std::unique_ptr<Observer>>& more_observers = {},
           const Goal& goal = {}, std::optional<Span> span = {});
  /// Runs a script that is part of no other.
  void run_script(std::shared_ptr<const Source> script);
  /// Takes steps without a command. Only the first call after a script or an edit prepares
  /// anything, and thermo output has only the lines that are due.
  void advance(Step steps, const Goal& goal = {}, std::optional<Span> span = {});
  /// A program has changed something that runs are prepared with.
  void note_edit() {
    is_prepared_ = false;
    is_edited_in_run_ = true;
  }
  /// Call after a callback. Returns whether it has made such a change.
  bool follow_edits();
  /// For a caller that changes this extra field of the particles, and nothing else.
  Particles& edit_field(const std::string& name);
  /// Undoes all but the variables and the log.
  void clear();
  [[nodiscard]] State save() const;
  void write_restart(const std::string& path) const;
  void read_restart(const std::string& path);

 private:
  [[nodiscard]] std::vector<Observer*> outputs() const;
  void prepare_forces();
  /// Calls `stepping`, with what any steps need before them and after an error.
  void take_steps(const std::function<void()>& stepping);

  bool has_looked_ahead_ = false;
  /// Nothing has been defined or edited since the last `advance`.
  bool is_prepared_ = false;
  bool is_edited_in_run_ = false;
  /// As of the last run, and in their saved form.
  std::optional<ForceInputs> force_inputs_;
  std::string force_description_;

  /// A script's `shell cd` ends with its session.
  FolderVisit folder_{working_folder()};
};

}  // namespace scree
