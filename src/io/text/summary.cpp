#include "io/text/summary.hpp"

#include <filesystem>
#include <map>
#include <sstream>

#include "analysis/overlap.hpp"
#include "base/memory_limit.hpp"
#include "base/output_claims.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "parallel/ranks.hpp"
#include "parallel/runtime.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

std::string where_the_time_went(const TimeSpent& spent, double seconds) {
  const auto share = [&](double part) { return fmt::format("{:.0f}%", 100 * part / seconds); };
  std::string text = fmt::format(
      "{:.2f} s: forces and motion {}, neighbour lists {}, insertion and removal {}, output {}, "
      "between runs {}",
      seconds, share(spent.runs - spent.lists - spent.editing - spent.output), share(spent.lists),
      share(spent.editing), share(spent.output), share(seconds - spent.runs));
  if (ranks::count() > 1) {
    text +=
        fmt::format("; {} of the total was spent waiting for other ranks", share(seconds_waited()));
  }
  return text;
}

/// A line for each file, or series of files, that is still there.
std::vector<std::string> describe_files(const std::vector<std::string>& paths) {
  struct Series {
    std::string first;
    std::int64_t count = 0;
    double bytes = 0;
  };
  std::map<std::string, Series> all;
  const FolderVisit visit;
  for (const std::string& path : paths) {
    std::error_code is_gone;
    const std::uintmax_t bytes = fs::file_size(path, is_gone);
    if (is_gone) continue;
    Series& series = all.try_emplace(series_pattern_of(path), Series{path}).first->second;
    ++series.count;
    series.bytes += static_cast<double>(bytes);
  }
  std::vector<std::string> lines;
  lines.reserve(all.size());
  for (const auto& [pattern, series] : all) {
    const std::string size = readable_size(series.bytes);
    lines.push_back(series.count == 1
                        ? fmt::format("{} ({})", series.first, size)
                        : fmt::format("{} ({} files, {})", pattern, series.count, size));
  }
  return lines;
}

}  // namespace

bool Summary::due(Step step) const { return step % Engine::steps_between_looks == 0; }

void Summary::begin_run(const Engine& simulation) { counts_.last_id = simulation.ids_given(); }

void Summary::observe(const Engine& simulation) {
  const Greatest now = deepest_overlap(simulation);
  if (now.value <= deepest_overlap_) return;
  deepest_overlap_ = now.value;
  counts_.deepest_particle = now.particle;
  counts_.deepest_step = simulation.clock().step;
}

void Summary::end_run(const Engine& simulation) {
  observe(simulation);
  const RunProgress& run = simulation.progress();
  ++counts_.runs;
  counts_.steps += run.last_step - run.first_step;
  counts_.inserted += simulation.ids_given() - counts_.last_id;
  counts_.lost += simulation.lost() - run.lost_before;
}

void Summary::report(const Engine& simulation, double seconds,
                     const std::vector<std::string>& files, Log& log) const {
  if (counts_.runs == 0) return;
  const auto row = [&](std::string_view label, const std::string& text) {
    log.line(fmt::format("  {:<17}{}", label, text));
  };
  log.line("Summary");
  row("Simulated",
      fmt::format("{} steps, up to the time {:g}", counts_.steps, simulation.clock().time()));
  row("Wall time", where_the_time_went(simulation.time_spent(), seconds));
  row("Particles", fmt::format("{} at the end, {} inserted, {} lost", count(simulation.particles()),
                               counts_.inserted, counts_.lost));
  row("Largest overlap",
      deepest_overlap_ > 0
          ? fmt::format("{:.3g}% of a radius, of particle {} at step {}", 100 * deepest_overlap_,
                        counts_.deepest_particle, counts_.deepest_step)
          : "none seen");
  if (log.warning_count() > 0) row("Warnings", fmt::format("{}, above", log.warning_count()));
  if (!ranks::is_root()) return;
  for (const std::string& line : describe_files(files)) row("Wrote", line);
}

void Summary::save(State& state) const {
  state.put_rows<std::int64_t>("runs_steps_inserted_lost_id_particle_step", std::vector{counts_});
  state.put("deepest_overlap", deepest_overlap_);
  state.texts["files"] = join({written_files().begin(), written_files().end()}, "\n");
}

void Summary::load(const State& state) {
  counts_ = state.rows<Counts, std::int64_t>("runs_steps_inserted_lost_id_particle_step", 1)[0];
  deepest_overlap_ = state.get("deepest_overlap");
  std::istringstream files(state.text("files"));
  for (std::string path; std::getline(files, path);) written_files().insert(path);
}

}  // namespace scree
