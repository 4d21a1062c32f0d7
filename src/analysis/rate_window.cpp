#include "analysis/rate_window.hpp"

namespace scree {
namespace {

constexpr const char* window_table = "window_steps_dt_mass_count";

}  // namespace

void RateWindow::add_step(double dt, Step length) {
  if (empty() || stretches_.back().dt != dt || stretches_.back().count > 0) {
    stretches_.push_back({0, dt});
  }
  stretches_.back().steps += 1;
  steps_ += 1;
  while (steps_ > static_cast<double>(length)) {
    Stretch& oldest = stretches_.front();
    const double dropped = std::min(oldest.steps, steps_ - static_cast<double>(length));
    oldest.steps -= dropped;
    steps_ -= dropped;
    if (oldest.steps == 0) stretches_.pop_front();
  }
}

void RateWindow::add(double mass, double count) {
  stretches_.back().mass += mass;
  stretches_.back().count += count;
}

std::pair<double, double> RateWindow::rates() const {
  double time = 0;
  double mass = 0;
  double count = 0;
  for (const Stretch& stretch : stretches_) {
    time += stretch.steps * stretch.dt;
    mass += stretch.mass;
    count += stretch.count;
  }
  return {mass / time, count / time};
}

void RateWindow::save(State& state) const {
  state.put_rows(window_table, std::vector(stretches_.begin(), stretches_.end()));
}

void RateWindow::load(const State& state) {
  const std::vector<Stretch> saved = state.rows<Stretch>(window_table);
  stretches_.assign(saved.begin(), saved.end());
  steps_ = 0;
  for (const Stretch& stretch : stretches_) {
    steps_ += stretch.steps;
    const bool is_count = stretch.steps >= 1 && stretch.steps == std::floor(stretch.steps);
    if (!is_count || steps_ >= 0x1p53) throw Error("the saved rates of a flow meter are not valid");
  }
}

}  // namespace scree
