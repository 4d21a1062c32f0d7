#include "io/dump.hpp"

#include <algorithm>
#include <filesystem>

#include "base/earlier_output.hpp"
#include "base/gzip_output.hpp"
#include "base/state.hpp"
#include "engine/engine.hpp"
#include "io/vtk/series_index.hpp"
#include "io/vtk/vtk.hpp"
#include "math/rounding.hpp"
#include "parallel/ranks.hpp"

namespace scree {

std::string path_at_step(std::string path, Step step, int pad, std::string_view before) {
  const std::size_t star = path.rfind('*');
  if (star != std::string::npos) path.replace(star, 1, fmt::format("{}{:0{}}", before, step, pad));
  return path;
}

std::string text_header(const Engine& simulation, std::string_view items, std::int64_t count,
                        std::string_view columns) {
  const Cell& cell = simulation.setup().cell;
  std::string text = fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF {}\n{}\nITEM: BOX BOUNDS {}{}\n",
      simulation.clock().step, items, count, cell.is_triclinic ? "xy xz yz " : "", cell.letters());
  const Bounds bounds = cell.hull(simulation.bounds());
  for (int k = 0; k < 3; ++k) {
    text += fmt::format("{:g} {:g}", bounds.low[k], bounds.high[k]);
    text += cell.is_triclinic ? fmt::format(" {:g}\n", cell.tilt[k]) : "\n";
  }
  return text + fmt::format("ITEM: {} {} \n", items, columns);
}

Dump::Dump(DumpSettings settings) : settings_(std::move(settings)) {
  if (is_gzip_path(settings_.path) && is_vtk_path(std::filesystem::path(settings_.path).stem())) {
    throw Error(
        "ParaView cannot open a VTK file inside a .gz file; write .vtp or .vtu files with "
        "'compressor zlib' instead");
  }
  // It stands for the number of the process.
  std::ranges::replace(settings_.path, '%', '0');
  check_writable(path_at_step(settings_.path, 0));
  ranks::on_root([&] { claim_output(settings_.path); });
  create_folders_for(path_at_step(settings_.path, 0));
  if (is_dry_run()) note_written(settings_.path);
}

void Dump::prepare(const Engine& simulation) {
  // The breaks that are kept follow a change of the step number, so this must too.
  const Step shifted = simulation.steps_shifted();
  if (settings_.writes_breaks && !settings_.is_cumulative && last_written_)
    *last_written_ += shifted - shift_seen_.value_or(shifted);
  shift_seen_ = shifted;
  element_names_ = settings_.elements;
  // As in LIGGGHTS.
  element_names_.resize(simulation.setup().type_count, "C");
  on_behalf_of(settings_.id, [&] {
    for (Column& column : settings_.columns) column.value.compile();
    for (Expression& condition : settings_.conditions) condition.compile();
    if (settings_.next_step) settings_.next_step->compile();
  });
}

void Dump::begin_run(const Engine& simulation) {
  const Step step = simulation.clock().step;
  // The step that led here may have been shorter than the present one. If it was due, it was
  // written.
  const bool is_settled = settings_.cadence && settings_.cadence->goes_by_time() && last_written_ &&
                          *last_written_ <= step;
  if ((due(step) && last_written_ != step && !is_settled) || (settings_.first && !last_written_)) {
    observe(simulation);
  } else if (next_ <= step) {
    plan(step);
  }
}

std::optional<Step> Dump::needs_breaks_after() const {
  if (!settings_.writes_breaks) return std::nullopt;
  return settings_.is_cumulative || !last_written_ ? std::numeric_limits<Step>::min()
                                                   : *last_written_;
}

Step Dump::last_step_of_earlier_breaks(Step now) const {
  if (settings_.is_cumulative) return std::numeric_limits<Step>::min();
  // A restart file may also have the breaks that a slower dump has yet to write.
  const bool is_regular =
      !settings_.next_step && !(settings_.cadence && settings_.cadence->goes_by_time());
  const Step interval = settings_.cadence ? settings_.cadence->steps() : settings_.every;
  return last_written_.value_or(is_regular ? now - interval : std::numeric_limits<Step>::min());
}

void Dump::plan(Step now) {
  if (settings_.next_step) {
    next_ = std::max<Step>(now + 1, round_within((*settings_.next_step)->value()));
  }
}

void Dump::write_rows(const std::vector<double>& values, const ByteSink& sink,
                      std::string_view row_end) const {
  const std::vector<Column>& columns = settings_.columns;
  std::vector<bool> is_word(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) is_word[k] = columns[k].name == "element";
  std::vector<NumberFormat> formats = settings_.formats;
  for (std::size_t k = formats.size(); k < columns.size(); ++k) {
    const char* for_number = columns[k].integer ? "%d" : "%g";
    formats.emplace_back(is_word[k] ? "%s" : for_number, is_word[k]);
  }
  std::string text;
  for (std::size_t row = 0; row < values.size(); row += columns.size()) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (is_word[k]) {
        formats[k].append_word(element_names_.at(std::llround(values[row + k]) - 1), text);
      } else {
        formats[k].append(values[row + k], text);
      }
      text += k + 1 < columns.size() ? " " : row_end;
    }
  }
  ranks::funnel(text, sink);
}

OutputFile Dump::open(const Clock& clock) const {
  const FolderVisit visit(has_many_files() ? working_folder() : folder_);
  const std::string path = path_at_step(settings_.path, clock.step, settings_.pad);
  const bool is_replaced = file_holds_one_frame() && !has_many_files();
  const bool append = !is_replaced && (settings_.append || (!has_many_files() && last_written_));
  const bool grows = append || !file_holds_one_frame();
  // The working folder may be another one by now.
  claim_output(settings_.path);
  return grows && settings_.output_files != nullptr ? settings_.output_files->open(path, append)
                                                    : OutputFile(path, append);
}

void Dump::write(const Engine& simulation) {
  // The old file stays until the frame has been worked out, which may fail.
  const auto file = [&]() -> OutputFile& {
    return file_ ? *file_ : file_.emplace(open(simulation.clock()));
  };
  write_frame(simulation, [&](std::string_view bytes) { file().write(bytes); });
  file().flush();
  if (!file_holds_one_frame()) return;
  file().close();
  file_.reset();
}

void Dump::observe(const Engine& simulation) {
  on_behalf_of(settings_.id, [&] {
    // `write_dump` needs no run.
    earlier_output().note_time(simulation.clock().time());
    if (has_many_files() && settings_.stands_alone && !settings_.append &&
        earlier_output().frames_may_clash(settings_.path)) {
      complete_indexes();
      earlier_output().keep_frames(frame_paths());
    }
    write(simulation);
    last_written_ = simulation.clock().step;
    plan(simulation.clock().step);
  });
}

void Dump::save(State& state) const {
  state.put_integer("next_step", next_);
  if (last_written_) state.put_integer("last_written", *last_written_);
}

void Dump::load(const State& state) {
  next_ = state.integer("next_step");
  if (state.tables.contains("last_written")) last_written_ = state.integer("last_written");
}

}  // namespace scree
