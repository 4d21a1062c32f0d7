#include "analysis/time_average.hpp"

#include <algorithm>

#include "base/state.hpp"
#include "engine/engine.hpp"

namespace scree {

void TimeAverage::prepare(const Engine& /*simulation*/) {
  for (Expression& value : settings_.values) value.compile();
}

void TimeAverage::begin_run(const Engine& simulation) {
  if (due(simulation.clock().step) && last_sampled_ != simulation.clock().step) observe(simulation);
}

bool TimeAverage::due(Step step) const {
  const Step wait = steps_to_average(step);
  return step >= settings_.first_step && wait % settings_.between_samples == 0 &&
         wait / settings_.between_samples < settings_.samples;
}

void TimeAverage::observe(const Engine& simulation) {
  const Step step = last_sampled_ = simulation.clock().step;
  if (steps_to_average(step) == (settings_.samples - 1) * settings_.between_samples) {
    std::ranges::fill(sums_, 0);
    sampled_ = 0;
  }
  std::vector<double> sample(sums_.size());
  for (std::size_t k = 0; k < sample.size(); ++k) {
    sums_[k] += sample[k] = settings_.values[k]->value();
  }
  if (++sampled_ != settings_.samples || steps_to_average(step) != 0) return;
  close_average(sample);
  if (settings_.report) settings_.report(step, means_);
}

void TimeAverage::close_average(const std::vector<double>& last_sample) {
  const std::size_t size = sums_.size();
  ++averages_;
  if (settings_.window > 0 && kept_.size() >= settings_.window * size) {
    kept_.erase(kept_.begin(),
                kept_.end() - static_cast<std::ptrdiff_t>((settings_.window - 1) * size));
  }
  if (settings_.window > 0 || kept_.empty()) kept_.resize(kept_.size() + size);
  const std::size_t rows = kept_.size() / size;
  for (std::size_t k = 0; k < size; ++k) {
    kept_[(rows - 1) * size + k] += sums_[k] / static_cast<double>(sampled_);
    double total = 0;
    for (std::size_t row = 0; row < rows; ++row) total += kept_[row * size + k];
    means_[k] = settings_.unaveraged[k]
                    ? last_sample[k]
                    : total / (settings_.window > 0 ? static_cast<double>(rows)
                                                    : static_cast<double>(averages_));
  }
}

std::string TimeAverage::description() const {
  std::string text =
      fmt::format("{} {} {} {} start {} window {}", settings_.between_samples, settings_.samples,
                  settings_.period, settings_.names, settings_.first_step, settings_.window);
  for (std::size_t k = 0; k < settings_.unaveraged.size(); ++k) {
    if (settings_.unaveraged[k]) text += fmt::format(" off {}", k + 1);
  }
  return text;
}

void TimeAverage::save(State& state) const {
  state.texts["description"] = description();
  state.put_rows("sums", sums_);
  state.put_rows("kept", kept_);
  state.put_rows("means", means_);
  state.put_integer("sampled", sampled_);
  state.put_integer("last_sampled", last_sampled_);
  state.put_integer("averages", averages_);
}

void TimeAverage::load(const State& state) {
  // With other values or intervals, it starts anew.
  if (state.texts.contains("description") && state.text("description") != description()) return;
  if (state.rows<double>("sums").size() != sums_.size()) return;
  sums_ = state.rows<double>("sums");
  kept_ = state.rows<double>("kept");
  means_ = state.rows<double>("means", sums_.size());
  sampled_ = state.integer("sampled");
  last_sampled_ = state.integer("last_sampled");
  averages_ = state.integer("averages");
}

}  // namespace scree
