#include "analysis/cell_averages.hpp"

#include <algorithm>

#include "base/memory_limit.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

struct Item {
  std::int64_t cell;
  ParticleId id;
  Vec3 velocity;
  double mass, volume, radius, virial_trace;
};

CellAverages::Average average(std::span<const Item> items, double volume) {
  CellAverages::Average cell;
  double mass = 0;
  for (const Item& item : items) {
    mass += item.mass;
    cell.velocity += item.mass * item.velocity;
    cell.radius += item.radius / static_cast<double>(items.size());
  }
  cell.velocity = cell.velocity / mass;
  if (volume == 0) return cell;
  for (const Item& item : items) {
    cell.volume_fraction += item.volume / volume;
    cell.pressure += (item.mass * norm_squared(item.velocity - cell.velocity) - item.virial_trace) /
                     (3 * volume);
  }
  return cell;
}

class Grid {
 public:
  Grid(const Bounds& box, double least_width) : box_(box) {
    for (int k = 0; k < 3; ++k) counts_[k] = std::max(1.0, std::floor(box.size()[k] / least_width));
    constexpr double most_cells = 1e8;
    if (counts_.x * counts_.y * counts_.z > most_cells) {
      throw Error("the grid would have more than {:g} cells; use larger cells", most_cells);
    }
    require_memory(static_cast<double>(size()) * 4 * sizeof(CellAverages::Average), "the grid");
  }

  [[nodiscard]] const Vec3& counts() const { return counts_; }
  [[nodiscard]] std::int64_t size() const {
    return std::llround(counts_.x * counts_.y * counts_.z);
  }

  [[nodiscard]] std::int64_t cell_of(const Vec3& point) const {
    double number = 0;
    for (int k = 2; k >= 0; --k) {
      number = number * counts_[k] +
               std::clamp(std::floor((point[k] - box_.low[k]) / width(k)), 0.0, counts_[k] - 1);
    }
    return std::llround(number);
  }

  [[nodiscard]] Bounds bounds_of(std::int64_t cell) const {
    Bounds bounds;
    for (int k = 0; k < 3; cell /= std::llround(counts_[k++])) {
      bounds.low[k] = box_.low[k] + width(k) * static_cast<double>(cell % std::llround(counts_[k]));
      bounds.high[k] = bounds.low[k] + width(k);
    }
    return bounds;
  }

 private:
  [[nodiscard]] double width(int k) const { return box_.size()[k] / counts_[k]; }

  Bounds box_;
  Vec3 counts_{};
};

}  // namespace

double CellAverages::least_width(const Particles& particles) const {
  return settings_.relative_width * 2 * std::abs(range_of_radii(particles).greatest);
}

std::array<int, 3> CellAverages::shape(const Particles& particles, const Bounds& box) const {
  const auto [x, y, z] = Grid(box, least_width(particles)).counts();
  return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
}

std::vector<CellAverages::Average> CellAverages::cells(const Particles& particles,
                                                       const Bounds& box, const Periods& periods,
                                                       const std::vector<Virial>& virials) const {
  const Grid grid(box, least_width(particles));
  // One rank adds up each cell, in the order of the IDs.
  ranks::PerRank<Item> messages(ranks::count());
  for (const Index i : particles.in_id_order(settings_.group)) {
    const auto& [centre, radius] = particles.sphere[i];
    // In a tilted box, it may be an image that lies on the grid.
    const Vec3 turns =
        periods.is_tilted ? periods.turns(centre - 0.5 * (box.low + box.high)) : Vec3{};
    const std::int64_t cell = grid.cell_of(periods.without(centre, turns));
    messages[ranks::holder_of(cell)].push_back(
        {cell, particles.id[i], particles.body_velocity(i) - periods.velocity * turns,
         particles.mass[i], particles.solid_volume(i), radius,
         virials[i][0] + virials[i][1] + virials[i][2]});
  }
  std::vector<Item> items = ranks::deliver(std::move(messages));
  std::ranges::sort(items, {}, [](const Item& item) { return std::pair(item.cell, item.id); });

  std::vector<Average> cells(grid.size());
  for (auto first = items.begin(); first != items.end();) {
    const auto last = std::ranges::upper_bound(first, items.end(), first->cell, {}, &Item::cell);
    const Bounds bounds = grid.bounds_of(first->cell);
    cells[first->cell] = average(
        {first, last}, settings_.region ? settings_.region->volume(bounds, 2000) : bounds.volume());
    first = last;
  }
  ranks::add_up_each(std::span(reinterpret_cast<double*>(cells.data()),
                               cells.size() * (sizeof(Average) / sizeof(cells[0].radius))));
  for (std::int64_t k = 0; k < grid.size(); ++k) {
    cells[k].centre = 0.5 * (grid.bounds_of(k).low + grid.bounds_of(k).high);
  }
  return cells;
}

}  // namespace scree
