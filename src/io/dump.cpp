#include "io/dump.hpp"

#include <algorithm>

#include "simulation/simulation.hpp"

namespace scree {

std::string path_at_step(std::string path, Step step, int pad, std::string_view before) {
  const std::size_t star = path.rfind('*');
  if (star != std::string::npos) path.replace(star, 1, fmt::format("{}{:0{}}", before, step, pad));
  return path;
}

Dump::Dump(DumpSettings settings) : settings_(std::move(settings)) {
  if (settings_.path.ends_with(".gz") || settings_.path.ends_with(".bin")) {
    throw Error("compressed and binary text dumps are not supported; choose another file ending");
  }
  // It stands for the number of the process.
  std::ranges::replace(settings_.path, '%', '0');
  create_folders_for(path_at_step(settings_.path, 0));
}

void Dump::prepare(const Simulation& /*simulation*/) {
  on_behalf_of(settings_.id, [&] {
    for (Column& column : settings_.columns) column.value.compile();
    for (Expression& condition : settings_.conditions) condition.compile();
  });
}

void Dump::begin_run(const Simulation& simulation) {
  const Step step = simulation.clock().step;
  if ((due(step) && last_written_ != step) || (settings_.first && !last_written_)) {
    observe(simulation);
  }
}

void Dump::observe(const Simulation& simulation) {
  on_behalf_of(settings_.id, [&] {
    const Step step = simulation.clock().step;
    const std::string bytes = frame(simulation);
    const bool many_files = settings_.path.find('*') != std::string::npos;
    if (many_files || !single_file_) {
      single_file_.emplace(path_at_step(settings_.path, step, settings_.pad), settings_.append);
    }
    single_file_->write(bytes);
    single_file_->flush();
    if (many_files) single_file_.reset();
    last_written_ = step;
  });
}

}  // namespace scree
