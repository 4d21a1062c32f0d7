#include "app/job_records.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <unistd.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr const char* subfolder = ".scree_jobs/";

std::string to_text(const JobRecord& job) {
  std::ostringstream text;
  const auto put = [&](const char* key, const std::string& value) {
    text << key << ' ' << std::quoted(value) << '\n';
  };
  put("script", job.script);
  put("name", job.name);
  put("usual_checkpoint", job.usual_checkpoint);
  put("checkpoint", job.checkpoint);
  for (const auto& [path, hash] : job.scripts) {
    text << "read " << std::quoted(path) << ' ' << hash << '\n';
  }
  for (const auto& [name, hash] : job.environment) {
    text << "getenv " << std::quoted(name) << ' ' << hash << '\n';
  }
  if (job.restart_time) put("restart_time", fmt::format("{}", *job.restart_time));
  for (const std::string& path : job.results) put("result", path);
  for (const std::string& path : job.logs) put("log", path);
  return text.str();
}

std::optional<JobRecord> read_record(const std::string& path) {
  std::ifstream text(path);
  JobRecord job;
  for (std::string key, value; text >> key >> std::quoted(value);) {
    if (key == "script") job.script = value;
    if (key == "name") job.name = value;
    if (key == "usual_checkpoint") job.usual_checkpoint = value;
    if (key == "checkpoint") job.checkpoint = value;
    if (key == "read") text >> job.scripts.emplace_back(value, 0).second;
    if (key == "getenv") text >> job.environment.emplace_back(value, 0).second;
    if (key == "restart_time") job.restart_time = parse_real(value);
    if (key == "result") job.results.push_back(value);
    if (key == "log") job.logs.push_back(value);
  }
  return job.scripts.empty() ? std::nullopt : std::optional(job);
}

}  // namespace

bool JobRecord::has_lost_all_results() const {
  return !results.empty() && std::ranges::all_of(results, [](const std::string& path) {
    return files_matching(path).empty();
  });
}

JobRecords::JobRecords(const std::string& any_checkpoint)
    : folder_(any_checkpoint.substr(0, any_checkpoint.rfind('/') + 1)) {}

std::string JobRecords::path_of_checkpoint(const std::string& name) const { return folder_ + name; }

bool JobRecords::can_be_written() const {
  const std::string records = folder_ + subfolder;
  return access((fs::exists(records) ? records : folder_ + '.').c_str(), W_OK) == 0;
}

std::string JobRecords::path_of(const JobRecord& job) const {
  // A new checkpoint under an old name then replaces the old one's record.
  if (!job.checkpoint.empty()) {
    return fmt::format("{}{}{}.unfinished", folder_, subfolder, hash_of(job.checkpoint));
  }
  return fmt::format("{}{}{}.finished", folder_, subfolder,
                     hash_of(job.usual_checkpoint + '/' + job.name));
}

std::optional<JobRecord> JobRecords::finished(const JobRecord& job) const {
  return read_record(path_of(job));
}

std::vector<JobRecord> JobRecords::read_all(const std::string& ending) const {
  std::vector<JobRecord> jobs;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ + subfolder, ignored)) {
    if (entry.path().extension() != ending) continue;
    if (std::optional<JobRecord> job = read_record(entry.path())) jobs.push_back(std::move(*job));
  }
  return jobs;
}

std::vector<JobRecord> JobRecords::all_unfinished() const {
  std::vector<JobRecord> jobs = read_all(".unfinished");
  std::erase_if(
      jobs, [&](const JobRecord& job) { return !fs::exists(path_of_checkpoint(job.checkpoint)); });
  return jobs;
}

void JobRecords::write(const JobRecord& job) const {
  const std::string path = path_of(job);
  // Two copies of one job may end together.
  const std::string draft = fmt::format("{}.{}", path, getpid());
  OutputFile file = OutputFile::scratch(draft, false);
  file.write(to_text(job));
  file.close();
  // The checkpoint may go next.
  sync_to_disk(draft);
  std::error_code error;
  fs::rename(draft, path, error);
  if (error) fail_to_write(path, error.value());
}

void JobRecords::remove(const JobRecord& job) const {
  std::error_code ignored;
  fs::remove(path_of(job), ignored);
}

}  // namespace scree
