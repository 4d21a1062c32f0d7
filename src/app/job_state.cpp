#include "app/job_state.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <ranges>

#include <unistd.h>

#include "base/earlier_output.hpp"
#include "base/output_claims.hpp"
#include "base/text.hpp"
#include "dialects/checkpoint.hpp"
#include "dialects/session.hpp"
#include "io/restart/restart_file.hpp"
#include "io/text/status_file.hpp"
#include "parallel/job_partition.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// What a job writes without being given a name for it.
constexpr std::array usual_logs{liggghts_log, aspherix_log, aspherix_warnings, usual_status_path};

/// A job that Ctrl-C stops sooner is a trial, and the next start may drop its checkpoint.
constexpr double longest_trial_seconds = 60;

std::string script_name(const Options& options) {
  return fs::path(options.script.value_or("scree")).filename();
}

std::string name_of(const std::string& path) { return fs::path(path).filename(); }

std::int64_t hash_of(const Source& source) { return scree::hash_of(join(source.lines, "\n")); }

/// Under its own name, or a numbered one.
bool is_usual_log(const std::string& path) {
  const std::string name = fs::path(path).filename();
  return std::ranges::any_of(usual_logs, [&](const char* usual) {
    return name == usual || series_pattern_of(name) == series_pattern_of(numbered_path(usual, 2));
  });
}

std::vector<std::string> environment_read_by(const Source& source) {
  std::vector<std::string> names;
  for (const std::string& line : source.lines) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() >= 4 && words[0] == "variable" && words[2] == "getenv") {
      names.emplace_back(words[3]);
    }
  }
  return names;
}

bool on_root(const std::function<bool()>& question) {
  bool answer = false;
  ranks::on_root([&] { answer = question(); });
  return ranks::any(answer);
}

}  // namespace

JobState::JobState(const Options& options, Session& session, std::shared_ptr<const Source> script)
    : options_(options),
      session_(session),
      script_(std::move(script)),
      usual_path_(
          job_partition().own(options.checkpoint.value_or(script_name(options) + ".checkpoint"))),
      path_(usual_path_),
      records_(usual_path_) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    environment_[text.substr(0, text.find('='))] = text;
  }
  find_own_checkpoint();
  session.log.output_files().keep_notes_in(path_ + ".files");
}

bool JobState::uses_checkpoints() const {
  return options_.resume || options_.checkpoint || options_.walltime || options_.checkpoint_every;
}

bool JobState::has_checkpoint() const {
  return on_root([&] { return fs::exists(path_); });
}

std::string JobState::variables_text() const {
  std::vector<std::string> flags;
  flags.reserve(options_.variables.size());
  for (const auto& [name, values] : options_.variables) {
    flags.push_back(fmt::format("-var {} {}", name, join(values)));
  }
  std::ranges::sort(flags);
  const auto [own, count] = job_partition();
  return (flags.empty() ? "no -var" : join(flags)) +
         (count > 1 ? fmt::format(", on partition {} of {}", own + 1, count) : "");
}

JobRecord JobState::identity() const {
  return {.script = script_name(options_),
          .name = fmt::format("{} with {}", script_name(options_), variables_text()),
          .usual_checkpoint = name_of(usual_path_)};
}

/// It has got a number if another job of a sweep had the usual name.
void JobState::find_own_checkpoint() {
  ranks::on_root([&] {
    for (const JobRecord& job : records_.all_unfinished()) {
      if (job.is_same_job(identity())) path_ = records_.path_of_checkpoint(job.checkpoint);
    }
  });
  ranks::broadcast(path_);
}

std::int64_t JobState::hash_of_entry(const std::string& name) const {
  const auto found = environment_.find(name);
  return scree::hash_of(found == environment_.end() ? "" : found->second);
}

void JobState::check_is_unchanged(const JobRecord& job) const {
  for (const auto& [name, hash] : job.environment) {
    if (hash == hash_of_entry(name)) continue;
    throw Error(
        "{} has already finished, with a different value of the environment variable {}. Give each "
        "job its own --checkpoint, or use --fresh in place of --resume",
        job.name, name);
  }
  for (std::size_t k = 0; k < job.scripts.size(); ++k) {
    const auto& [path, hash] = job.scripts[k];
    if (k > 0 && !fs::is_regular_file(path)) continue;
    if (hash == hash_of(k == 0 ? *script_ : *Source::from_text(path, read_file(path)))) continue;
    throw Error(
        "{} has finished, and '{}' has changed since. To run it again and replace its results, "
        "give --fresh in place of --resume",
        job.name, path);
  }
}

bool JobState::is_done() const {
  return options_.resume && on_root([&] {
           const std::optional<JobRecord> job = records_.finished(identity());
           if (!job || job->has_lost_all_results()) return false;
           check_is_unchanged(*job);
           note(fmt::format(
               "the job is done: {} has finished. --fresh in place of --resume runs it again",
               job->name));
           return true;
         });
}

void JobState::claim_checkpoint() const {
  if (fs::is_directory(path_)) {
    throw Error("the checkpoint cannot be '{}', which is a folder", path_);
  }
  // Better now than when the job is about to be killed.
  check_writable(path_ + ".tmp");
  if (try_to_claim(path_)) return;
  throw Error(
      "'{}' is the checkpoint of another job, which is running; wait for it to end, or give each "
      "job its own --checkpoint",
      path_);
}

std::optional<State> JobState::find_checkpoint() {
  // The jobs of a sweep share the default name, so those that may never need it do not claim it.
  if (uses_checkpoints() || has_checkpoint()) ranks::on_root([&] { claim_checkpoint(); });
  if (!options_.resume || !has_checkpoint()) return std::nullopt;
  return read_checkpoint();
}

void JobState::start_from_top() {
  if (has_checkpoint()) {
    if (!options_.fresh && !checkpoint_is_disposable()) {
      throw Error(
          "a stopped job has left the checkpoint '{}'. Give --resume to continue that job, or "
          "--fresh to start again and replace its results. A different job needs its own "
          "--checkpoint",
          path_);
    }
    note(fmt::format("starting from the beginning, and removing the checkpoint '{}'", path_));
    remove_checkpoint();
  }
  ranks::on_root([&] {
    records_.remove(identity());
    protect_other_jobs();
  });
}

State JobState::read_checkpoint() {
  State state = read_restart_file(path_);
  if (!state.children.contains("checkpoint")) {
    throw Error("'{}' is a restart file, not a checkpoint; a script reads it with read_restart",
                path_);
  }
  const State& saved = state.child("checkpoint");
  const std::string& variables = saved.text("command_line_variables");
  if (variables != variables_text()) {
    throw Error(
        "'{}' is from a run with {}, but this one has {}; give each job its own --checkpoint",
        path_, variables, variables_text());
  }
  // A job that went on in the other precision would silently give other results.
  const bool was_mixed = saved.tables.contains("mixed_precision");
  if (was_mixed != (options_.precision == Precision::mixed)) {
    throw Error("'{0}' is from a run in {1} precision; resume it with --precision {1}", path_,
                was_mixed ? "mixed" : "double");
  }
  owns_checkpoint_ = true;
  earlier_seconds_ = saved.get("seconds");
  note(fmt::format("resuming from '{}' at step {}", path_, state.child("clock").integer("step")));
  return state;
}

bool JobState::checkpoint_is_disposable() const {
  // With notes, a run has gone on from it, for who knows how long.
  if (on_root([&] { return fs::exists(path_ + ".files"); })) return false;
  try {
    const State state = read_restart_file(path_);
    const State& saved = state.child("checkpoint");
    return saved.integer("after_ctrl_c") != 0 && saved.get("seconds") < longest_trial_seconds;
  } catch (const Error&) {
    // It is damaged.
    return false;
  }
}

/// A protected default log makes this job take a numbered one.
void JobState::protect_other_jobs() const {
  for (const JobRecord& job : records_.all_unfinished()) {
    const Protection protection{
        fmt::format("belongs to another job: {}, which has not finished. Use another name, or "
                    "remove or rename its checkpoint '{}'",
                    job.name, records_.path_of_checkpoint(job.checkpoint)),
        [](double /*time*/) { return true; }};
    protect_outputs(job.results, protection);
    protect_outputs(job.logs, protection);
  }
  if (!options_.resume) return;
  for (const JobRecord& job : records_.all_finished()) {
    if (job.script != script_name(options_)) continue;
    // A later stage may go on with these files, but not another case from the same start.
    const Protection protection{
        fmt::format("is a result of {}, which has finished. Use another name, or give --fresh in "
                    "place of --resume to replace it",
                    job.name),
        [start = job.restart_time](double time) { return start == time; }};
    protect_outputs(job.results, protection);
    if (!options_.log) protect_outputs(job.logs, protection);
  }
}

void JobState::remove_checkpoint() {
  ranks::on_root([&] {
    std::error_code error;
    fs::remove(path_, error);
    if (error) throw Error("cannot remove '{}': {}", path_, error.message());
    records_.remove({.checkpoint = name_of(path_)});
  });
  session_.log.output_files().discard_notes();
}

/// One signal may stop all jobs of a sweep.
void JobState::find_free_path() {
  ranks::on_root([&] {
    for (std::int64_t number = 2; !try_to_claim(path_) || fs::exists(path_); ++number) {
      path_ = numbered_path(usual_path_, number);
    }
  });
  ranks::broadcast(path_);
  session_.log.output_files().keep_notes_in(path_ + ".files");
}

void JobState::write_checkpoint(double seconds, bool after_ctrl_c) {
  State state = save_checkpoint(session_);
  State& saved = state.children["checkpoint"];
  saved.texts["command_line_variables"] = variables_text();
  const double all_seconds = ranks::from_root(earlier_seconds_ + seconds);
  saved.put("seconds", all_seconds);
  saved.put_integer("after_ctrl_c", after_ctrl_c ? 1 : 0);
  const FolderVisit visit;
  if (!uses_checkpoints()) find_free_path();
  write_restart_file(path_, std::move(state));
  owns_checkpoint_ = true;
  session_.log.output_files().discard_notes();
  ranks::on_root([&] {
    JobRecord job = describe(false);
    if (after_ctrl_c && all_seconds < longest_trial_seconds) job.results = job.logs = {};
    records_.write(job);
  });
}

JobRecord JobState::describe(bool has_finished) const {
  JobRecord job = identity();
  if (!has_finished) job.checkpoint = name_of(path_);
  job.restart_time = earlier_output().restart_time();
  const auto add = [&](const Source& source) {
    job.scripts.emplace_back(source.name, hash_of(source));
    for (const std::string& name : environment_read_by(source)) {
      job.environment.emplace_back(name, hash_of_entry(name));
    }
  };
  add(*script_);
  Archive archive;
  State state;
  session_.interpreter.scripts().save(state, archive, session_.log.output_files());
  archive.save(state.children["sources"]);
  for (const State* source : state.child("sources").items() | std::views::drop(1)) {
    add(*Source::from_text(source->text("name"), source->text("text")));
  }
  constexpr std::size_t most_results = 1000;
  // For each series, its only file or else its pattern.
  std::map<std::string, std::string> series;
  for (const std::string& path : written_files()) {
    const bool is_named_log = path == options_.log || path == options_.screen;
    if (path.starts_with(path_) || (has_finished && is_named_log)) continue;
    const std::string pattern = series_pattern_of(path);
    if (is_usual_log(path)) {
      job.logs.push_back(path);
    } else if (series.contains(pattern)) {
      series[pattern] = pattern;
    } else if (series.size() < most_results && holds_output(path)) {
      series[pattern] = path;
    }
  }
  for (const auto& [pattern, path] : series) job.results.push_back(path);
  return job;
}

void JobState::finish() {
  const FolderVisit visit;
  ranks::on_root([&] {
    // A plain job may run in a folder that it cannot write to.
    if (uses_checkpoints() || records_.can_be_written()) records_.write(describe(true));
  });
  if (owns_checkpoint_) remove_checkpoint();
}

}  // namespace scree
