#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "app/job_records.hpp"
#include "app/options.hpp"
#include "base/state.hpp"

namespace scree {

class Session;
struct Source;

/// What a job leaves on the disk for its next start: a checkpoint, or the record that it is done.
/// All ranks make the same calls.
class JobState {
 public:
  JobState(const Options& options, Session& session, std::shared_ptr<const Source> script);

  /// Whether `--resume` has nothing left to do. It touches no file.
  [[nodiscard]] bool is_done() const;
  /// The checkpoint to go on from, if that was asked for and there is one.
  std::optional<State> find_checkpoint();
  /// Otherwise, call this before any output. It throws if a stopped job would be lost.
  void start_from_top();

  /// `seconds` are those since this start.
  void write_checkpoint(double seconds, bool after_ctrl_c);
  /// All files that checkpoints need start with this.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// The script has ended, and all output is closed.
  void finish();

 private:
  [[nodiscard]] bool uses_checkpoints() const;
  [[nodiscard]] bool has_checkpoint() const;
  [[nodiscard]] std::string variables_text() const;
  /// Enough of a record to tell this job from others.
  [[nodiscard]] JobRecord identity() const;
  [[nodiscard]] JobRecord describe(bool has_finished) const;

  [[nodiscard]] std::int64_t hash_of_entry(const std::string& name) const;

  void find_own_checkpoint();
  void check_is_unchanged(const JobRecord& job) const;
  void claim_checkpoint() const;
  State read_checkpoint();
  [[nodiscard]] bool checkpoint_is_disposable() const;
  void protect_other_jobs() const;
  void remove_checkpoint();
  void find_free_path();

  const Options& options_;
  Session& session_;
  std::shared_ptr<const Source> script_;
  /// The checkpoint that the options name, and the one that is used.
  std::string usual_path_;
  std::string path_;
  JobRecords records_;
  /// As it was at the start, since a script may change it.
  std::map<std::string, std::string> environment_;
  /// The file is this run's, not one that another has left.
  bool owns_checkpoint_ = false;
  /// How long earlier starts of this job ran.
  double earlier_seconds_ = 0;
};

}  // namespace scree
