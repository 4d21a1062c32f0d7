#include "io/text/thermo.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/state.hpp"
#include "engine/engine.hpp"
#include "io/keywords.hpp"
#include "math/rounding.hpp"
#include "parallel/ranks.hpp"
#include "parallel/runtime.hpp"
#include "particles/totals.hpp"

namespace scree {

void Thermo::reset() {
  copy_.reset();
  csv_.reset();
  style_ = {};
  last_line_.reset();
  set_interval(0);
}

void Thermo::prepare(const Engine& simulation) {
  if (is_continuous_ && every_.steps() == 0 && !next_step_) return;
  columns_ = run_columns_;
  if (columns_.empty()) columns_ = style_.columns;
  if (columns_.empty()) {
    for (const char* word : {"step", "atoms", "ke", "cpu", "vol"}) {
      if (auto column = thermo_keyword(word, simulation)) columns_.push_back(*column);
    }
    if (!simulation.setup().cell.can_change()) columns_.pop_back();
  }
  for (Column& column : columns_) column.value.compile();
  if (next_step_) next_step_->compile();
  if (!is_dry_run()) return;
  // These have the values of the real run's first line.
  for (Column& column : columns_) {
    if (column.value->reads_state()) continue;
    on_behalf_of("thermo style", [&] { return column.value->value(); });
  }
}

void Thermo::begin_run(const Engine& simulation) {
  lost_at_last_line_ = simulation.progress().lost_before;
  const Step step = simulation.clock().step;
  if (!is_continuous_) {
    write_header(simulation);
  } else if (last_line_ == step || (next_step_ ? next_ > step : !due(step))) {
    return;
  }
  observe(simulation);
}

void Thermo::write_header(const Engine& simulation) {
  if (is_continuous_)
    table_start_ = {simulation.progress().first_step, simulation.time_spent().runs};
  // Tools that read logs find the start of a table by these words.
  log_.line(
      fmt::format("Memory usage per processor = {:.6g} Mbytes", peak_memory_bytes() / 0x1p20));
  std::string header;
  for (const Column& column : columns_) {
    header += fmt::format("{:>{}} ", column.name, column.integer ? 8 : 14);
  }
  if (!style_.multi_line) write(header);
  if (csv_) csv_->set_columns(names_in(columns_));
}

void Thermo::observe(const Engine& simulation) {
  react_to_losses(simulation);
  const bool normalise = style_.normalise.value_or(simulation.setup().units == "lj");
  const auto particles =
      static_cast<double>(std::max<std::int64_t>(1, count(simulation.particles())));
  std::vector<double> values;
  for (Column& column : columns_) {
    const double value = on_behalf_of("thermo style", [&] { return column.value->value(); });
    values.push_back(normalise && column.extensive ? value / particles : value);
  }
  if (is_continuous_ && !table_start_) write_header(simulation);
  write(text_of(values, simulation));
  last_line_ = simulation.clock().step;
  if (on_line) on_line(columns_, values);
  if (csv_) csv_->add_row(values);
  if (!next_step_) return;
  next_ = round_within((*next_step_)->value());
  if (next_ <= simulation.clock().step &&
      simulation.clock().step < simulation.progress().last_step) {
    throw Error(
        "the next line of output would be due at step {}, but this is step {}; the variable must "
        "give a later step",
        next_, simulation.clock().step);
  }
}

const NumberFormat& Thermo::format_of(std::size_t column) const {
  static const std::array integers{NumberFormat("%8d"), NumberFormat("%14d")};
  static const std::array reals{NumberFormat("%14.8g"), NumberFormat("%14.4f")};
  const auto own = style_.column_formats.find(column);
  if (own != style_.column_formats.end()) return own->second;
  const bool is_integer = columns_[column].integer;
  const std::optional<NumberFormat>& chosen =
      is_integer ? style_.integer_format : style_.real_format;
  return chosen ? *chosen : (is_integer ? integers : reals)[style_.multi_line ? 1 : 0];
}

std::string Thermo::text_of(const std::vector<double>& values, const Engine& simulation) const {
  std::string text;
  if (style_.multi_line) {
    const Step step = simulation.clock().step;
    const RunProgress& run = simulation.progress();
    text = fmt::format("---------------- Step {:8} ----- CPU = {:11.4f} (sec) ----------------",
                       step, step > run.first_step ? run.seconds() : 0.0);
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (style_.multi_line)
      text += fmt::format("{}{:<8} = ", k % 3 == 0 ? "\n" : "", columns_[k].name);
    if (columns_[k].is_time_of_day) {
      text += fmt::format("{:>14}", as_time_of_day(values[k]));
    } else {
      format_of(k).append(values[k], text);
    }
    text += ' ';
  }
  return text;
}

void Thermo::write(const std::string& line) {
  log_.line(line);
  if (!copy_) return;
  copy_->write(line + '\n');
  copy_->flush();
}

void Thermo::react_to_losses(const Engine& simulation) {
  const std::int64_t lost =
      simulation.lost() - std::exchange(lost_at_last_line_, simulation.lost());
  if (lost == 0 || style_.on_loss == OnLoss::ignore) return;
  const std::string text =
      fmt::format("{} particles have left the box by step {}, and {} remain", lost,
                  simulation.clock().step, count(simulation.particles()));
  if (style_.on_loss == OnLoss::fail) throw Error("{}", text);
  log_.warn(text);
}

void Thermo::end_table(const Engine& simulation, double seconds, Step steps) {
  log_.line(fmt::format("Loop time of {:g} on {} procs for {} steps with {} atoms\n", seconds,
                        ranks::count(), steps, count(simulation.particles())));
}

void Thermo::end_continuous_table(const Engine& simulation) {
  if (const std::optional<TableStart> start = std::exchange(table_start_, std::nullopt)) {
    end_table(simulation, simulation.time_spent().runs - start->seconds,
              simulation.clock().step - start->step);
  }
}

void Thermo::end_run(const Engine& simulation) {
  if (is_continuous_) {
    react_to_losses(simulation);
    return;
  }
  const RunProgress& run = simulation.progress();
  end_table(simulation, run.seconds(), run.last_step - run.first_step);
  if (ranks::count() > 1) report_balance(simulation.rank_loads());
  if (run.steps_on_device > 0) {
    log_.line(fmt::format("Steps on the device = {}", run.steps_on_device));
    log_.line(fmt::format("Kernel launches = {}\nWaits for the device = {}, and {} in rebuilds",
                          run.traffic.launches, run.traffic.waits - run.waits_in_rebuilds,
                          run.waits_in_rebuilds));
    log_.line(fmt::format("Bytes copied = {} to the host, {} to the device",
                          run.traffic.bytes_to_host, run.traffic.bytes_to_device));
  }
  log_.line(fmt::format("Neighbor list builds = {}\nParticles lost = {}\n", run.list_builds,
                        simulation.lost() - run.lost_before));
}

void Thermo::report_balance(const std::vector<RankLoad>& loads) {
  const auto spread_of = [&](std::int64_t RankLoad::* figure) {
    std::vector<double> values;
    values.reserve(loads.size());
    for (const RankLoad& load : loads) values.push_back(static_cast<double>(load.*figure));
    return std::array{std::reduce(values.begin(), values.end()) / ranks::count(),
                      std::ranges::max(values), std::ranges::min(values)};
  };
  for (const auto& [label, figure] : {std::pair{"Nlocal:", &RankLoad::particles},
                                      {"Nghost:", &RankLoad::ghosts},
                                      {"Nsource:", &RankLoad::sources}}) {
    const auto [mean, most, least] = spread_of(figure);
    log_.line(fmt::format("{:<10} {:g} ave {:g} max {:g} min", label, mean, most, least));
  }
  const auto [mean, most, least] = spread_of(&RankLoad::work);
  log_.line(
      fmt::format("Work of the busiest rank over the mean = {:.3f}", mean > 0 ? most / mean : 1));
}

void Thermo::save(State& state) const {
  state.put_integer("lost_at_last_line", lost_at_last_line_);
  state.put_integer("next_step", next_);
  if (csv_) csv_->save(state.children["csv"]);
}
void Thermo::load(const State& state) {
  lost_at_last_line_ = state.integer("lost_at_last_line");
  next_ = state.integer("next_step");
  if (csv_) csv_->load(state.child("csv"));
}

}  // namespace scree
