#include "io/restart/restart_schedule.hpp"

#include <cmath>
#include <filesystem>

#include "base/state.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/dump.hpp"
#include "math/rounding.hpp"
#include "parallel/ranks.hpp"

namespace scree {

RestartSchedule::RestartSchedule(Settings settings,
                                 std::function<void(const std::string& path)> write)
    : settings_(std::move(settings)), write_(std::move(write)) {
  ranks::on_root([&] { std::ranges::for_each(settings_.paths, claim_output); });
}

void RestartSchedule::observe(const Engine& simulation) {
  const std::string& path = settings_.paths[written_++ % settings_.paths.size()];
  write_(path_at_step(path, simulation.clock().step));
  plan(simulation);
}

void RestartSchedule::plan(const Engine& simulation) {
  if (settings_.every.steps() > 0) return;
  next_ = round_within(settings_.next_step->value());
  if (next_ > simulation.clock().step) return;
  throw Error(
      "the next restart file would be due at step {}, but this is step {}; the variable must give "
      "a later step",
      next_, simulation.clock().step);
}

void RestartSchedule::save(State& state) const {
  state.put_integer("next_step", next_);
  state.put_integer("written", written_);
}

void RestartSchedule::load(const State& state) {
  next_ = state.integer("next_step");
  written_ = state.integer("written");
}

std::string latest_restart(const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(path).parent_path();
  const std::string pattern = fs::path(path).filename();
  const std::size_t star = pattern.rfind('*');
  if (star == std::string::npos) return path;
  const std::string ending = pattern.substr(star + 1);
  std::string latest;
  ranks::on_root([&] {
    Step highest = -1;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", ignored)) {
      const std::string name = entry.path().filename();
      if (name.size() < pattern.size() || !name.starts_with(pattern.substr(0, star)) ||
          !name.ends_with(ending)) {
        continue;
      }
      const Step step =
          parse_integer(name.substr(star, name.size() - star - ending.size())).value_or(-1);
      if (step <= highest) continue;
      highest = step;
      latest = folder / name;
    }
    if (!latest.empty()) return;
    throw Error(Missing::file(path), "there is no file '{}' with a step in place of the '*'", path);
  });
  ranks::broadcast(latest);
  return latest;
}

}  // namespace scree
