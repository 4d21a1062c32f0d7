#include "analysis/continuum.hpp"

#include "analysis/binned_sums.hpp"
#include "analysis/bodies.hpp"
#include "analysis/tensor.hpp"
#include "base/memory_limit.hpp"
#include "engine/engine.hpp"
#include "math/matrix.hpp"

namespace scree {
namespace {

// What is summed for each cell. All but the last two are weighted by mass. The place s is in
// fractions of the grid, and the velocity v is against the flow of the box.
namespace moment {
constexpr std::size_t mass = 0;
constexpr std::size_t laboratory_velocity = 1;
constexpr std::size_t v = 4;
constexpr std::size_t s = 7;
constexpr std::size_t vv = 10;
constexpr std::size_t ss = 16;
constexpr std::size_t vs = 22;
constexpr std::size_t volume = 31;
constexpr std::size_t contact_stress = 32;
constexpr std::size_t count = 41;
}  // namespace moment

constexpr std::size_t table_columns = 28;

void append(std::vector<double>& numbers, const Vec3& v) {
  numbers.insert(numbers.end(), {v.x, v.y, v.z});
}

Vec3 vector_at(const double* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

Bounds grid_bounds(const Engine& simulation, const Bounds& limits) {
  const Bounds box = simulation.setup().cell.tile(simulation.bounds()).clipped(limits);
  if (box.volume() == 0)
    throw Error("the grid has no volume; does its region lie outside the box?");
  return box;
}

SmoothingGrid grid_for(const Continuum::Layout& layout, const Bounds& box, int dimension) {
  Vec3 cells{};
  Vec3 deviations{};
  for (int k = 0; k < 3; ++k) {
    cells[k] =
        layout.cells ? (*layout.cells)[k] : std::max(1.0, std::round(box.size()[k] / layout.width));
    if (k == dimension && layout.cells && cells[k] != 1)
      throw Error("in two dimensions, the grid must have exactly one cell along z");
    if (k == dimension) cells[k] = 1;
    deviations[k] = layout.width * cells[k] / box.size()[k];
  }
  SmoothingGrid grid(cells, deviations);
  require_memory(
      5.0 * sizeof(double) * moment::count * static_cast<double>(grid.size_with_margin()),
      "the grid");
  return grid;
}

/// Finds the periodic images of a point that reach a grid.
class Images {
 public:
  Images(const Cell& cell, const Bounds& box, const SmoothingGrid& grid)
      : cell_(cell),
        box_(box),
        within_{box.low + scaled(grid.reach().low, box.size()),
                box.low + scaled(grid.reach().high, box.size())} {}

  /// Calls `visit(image, its fractions of the grid)`.
  template <class Visit>
  void operator()(const Vec3& point, const Visit& visit) const {
    constexpr double most_periods = 200;
    cell_.for_each_image(point, within_, most_periods, [&](const Vec3& image) {
      const Vec3 from_corner = image - box_.low;
      const Vec3 size = box_.size();
      visit(image, Vec3{from_corner.x / size.x, from_corner.y / size.y, from_corner.z / size.z});
    });
  }

 private:
  const Cell& cell_;
  Bounds box_;
  Bounds within_;
};

/// Of the velocities about the linear flow that fits them best. A mean alone would take the shear
/// within the reach of the smoothing for agitation.
Tensor velocity_covariance(const double* sums, const std::array<int, 3>& shape) {
  const double mass = sums[moment::mass];
  const Vec3 v = vector_at(sums + moment::v) / mass;
  const Vec3 s = vector_at(sums + moment::s) / mass;
  const auto centred = [&](std::size_t first, const Vec3& mean) {
    Tensor result = outer_product(mean, mean);
    for (std::size_t k = 0; k < result.size(); ++k) result[k] = sums[first + k] / mass - result[k];
    return result;
  };
  Tensor spread = centred(moment::ss, s);
  // Bodies in one plane have no gradient across it.
  for (int k = 0; k < 3; ++k) spread[k] = std::max(spread[k], 0.0) + 1e-6 / shape[k] / shape[k];
  const auto matrix = SymmetricMatrix::of(vector_at(spread.data()), vector_at(&spread[3]));
  Tensor covariance = centred(moment::vv, v);
  // Far from any body, the sums are mostly rounding.
  if (!matrix.is_positive_definite()) return {};
  const auto with_place = [&](int k) {
    return vector_at(sums + moment::vs + 3 * k) / mass - v[k] * s;
  };
  for (std::size_t k = 0; k < covariance.size(); ++k) {
    covariance[k] -=
        dot(with_place(tensor_axes[k][0]), matrix.solve(with_place(tensor_axes[k][1])));
    if (k < 3) covariance[k] = std::max(covariance[k], 0.0);
  }
  return covariance;
}

}  // namespace

Continuum::Continuum(Settings common, const Layout& layout, const Engine& simulation)
    : PeriodicAverage(std::move(common)),
      layout_(layout),
      dimension_(simulation.setup().cell.dimension),
      sampled_bounds_(grid_bounds(simulation, layout.limits)),
      grid_(grid_for(layout, sampled_bounds_, dimension_)),
      table_{table_columns} {
  fill_table(std::vector<double>(grid_.size() * moment::count));
}

std::size_t Continuum::size_of_sums() const { return grid_.size_with_margin() * moment::count; }

std::vector<double> Continuum::begin_period(const Engine& /*simulation*/, bool /*is_alone*/) {
  return std::vector<double>(size_of_sums());
}

std::vector<double> Continuum::moments_of(const Bodies& bodies, const Cell& cell) const {
  const Images images(cell, sampled_bounds_, grid_);
  std::vector<Vec3> places;
  std::vector<double> items;
  for (const Body& body : bodies.all) {
    if ((body.groups & layout_.group) == 0) continue;
    images(body.centre, [&](const Vec3& image, const Vec3& s) {
      const Vec3& v = body.velocity;
      places.push_back(s);
      items.push_back(body.mass);
      for (const Vec3& vector : {v + cell.streaming_velocity(image), v, s})
        append(items, body.mass * vector);
      for (const Vec3& vector : {v, s}) {
        std::ranges::copy(outer_product(body.mass * vector, vector), std::back_inserter(items));
      }
      for (int k = 0; k < 3; ++k) append(items, body.mass * v[k] * s);
      items.push_back(body.volume);
    });
  }
  BinnedSums sums(grid_.size_with_margin(), moment::contact_stress, items);
  for (std::size_t k = 0; k < places.size(); ++k) {
    grid_.for_each_share(places[k], [&](std::size_t bin, double share) {
      sums.add(bin, &items[k * moment::contact_stress], share);
    });
  }
  return std::move(sums).values();
}

/// Each body carries a contact's force along its half of the branch, or all the way to a wall.
std::vector<double> Continuum::contact_moments_of(const Engine& simulation,
                                                  const Bodies& bodies) const {
  std::vector<ContactEnd> ends = contact_ends(simulation, bodies, true);
  std::erase_if(ends, [&](const ContactEnd& end) {
    return (bodies.all[end.body].groups & layout_.group) == 0;
  });
  std::vector<double> items;
  for (ContactEnd& end : ends) {
    if (!end.is_at_wall()) end.branch = 0.5 * end.branch;
    for (int k = 0; k < 3; ++k) append(items, -end.branch[k] * end.force);
  }
  const Images images(simulation.setup().cell, sampled_bounds_, grid_);
  BinnedSums sums(grid_.size_with_margin(), 9, items);
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const int points =
        1 + static_cast<int>(std::min(2.5 * norm(ends[k].branch) / layout_.width, 100.0));
    for (int point = 0; point < points; ++point) {
      images(bodies.all[ends[k].body].centre + ((point + 0.5) / points) * ends[k].branch,
             [&](const Vec3& /*image*/, const Vec3& place) {
               grid_.for_each_share(place, [&](std::size_t bin, double share) {
                 sums.add(bin, &items[9 * k], share / points);
               });
             });
    }
  }
  return std::move(sums).values();
}

void Continuum::add_sample(const Engine& simulation, double weight, std::vector<double>& sums) {
  const Cell& cell = simulation.setup().cell;
  sampled_bounds_ = grid_bounds(simulation, layout_.limits);
  const double per_volume =
      weight * static_cast<double>(grid_.size()) / cell.measure(sampled_bounds_);
  const auto add = [&](const std::vector<double>& sample, std::size_t first, std::size_t columns) {
    for (std::size_t bin = 0; bin < grid_.size_with_margin(); ++bin) {
      for (std::size_t k = 0; k < columns; ++k) {
        sums[bin * moment::count + first + k] += per_volume * sample[bin * columns + k];
      }
    }
  };
  const Bodies bodies(simulation.particles(), cell);
  add(moments_of(bodies, cell), 0, moment::contact_stress);
  add(contact_moments_of(simulation, bodies), moment::contact_stress, 9);
}

void Continuum::set_result(const Sums& window) {
  std::vector<double> moments = grid_.smoothed(window.values, moment::count);
  for (double& value : moments) value /= window.weight;
  fill_table(moments);
}

void Continuum::fill_table(const std::vector<double>& moments) {
  bounds_ = sampled_bounds_;
  std::vector<double>& row = table_.values;
  row.clear();
  for (std::size_t bin = 0; bin < grid_.size(); ++bin) {
    for (std::size_t k = 0, rest = bin; k < 3; rest /= shape()[k++]) {
      const auto axis = static_cast<int>(k);
      row.push_back(std::lerp(bounds_.low[axis], bounds_.high[axis],
                              (static_cast<double>(rest % shape()[k]) + 0.5) / shape()[k]));
    }
    const double* sums = &moments[bin * moment::count];
    const double density = sums[moment::mass];
    const Tensor covariance = density > 0 ? velocity_covariance(sums, shape()) : Tensor{};
    std::array<Vec3, 3> kinetic =
        SymmetricMatrix::of(vector_at(covariance.data()), vector_at(&covariance[3])).rows;
    std::array<Vec3, 3> stress{};
    for (int k = 0; k < 3; ++k) {
      kinetic[k] = density * kinetic[k];
      stress[k] = kinetic[k] + vector_at(sums + moment::contact_stress + 3 * k);
    }
    row.insert(row.end(), {density, sums[moment::volume]});
    append(row, density > 0 ? vector_at(sums + moment::laboratory_velocity) / density : Vec3{});
    row.push_back(mean_of_diagonal(covariance, dimension_));
    row.push_back(mean_of_diagonal({stress[0].x, stress[1].y, stress[2].z}, dimension_));
    for (const Vec3& line : stress) append(row, line);
    for (const Vec3& line : kinetic) append(row, line);
  }
}

void Continuum::save_layout(State& state) const {
  const auto [x, y, z] = shape();
  state.put("cells_deviations", std::array{Vec3{1.0 * x, 1.0 * y, 1.0 * z}, grid_.deviations()});
  state.put("grid_box", bounds_);
  state.put_rows("result", table_.values);
}

void Continuum::load_layout(const State& state) {
  const auto [cells, deviations] = state.get<std::array<Vec3, 2>>("cells_deviations");
  grid_ = SmoothingGrid(cells, deviations);
  bounds_ = state.get<Bounds>("grid_box");
  table_.values = state.rows<double>("result", grid_.size() * table_columns);
}

}  // namespace scree
