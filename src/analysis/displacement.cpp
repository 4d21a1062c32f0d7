#include "analysis/displacement.hpp"

#include <cmath>

#include "math/exact_sums.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace {

std::string origin_field(const std::string& id, int axis) {
  return fmt::format("origin_for_{}[{}]", id, axis + 1);
}

}  // namespace

struct Origins {
  std::array<std::shared_ptr<Field<double>>, 3> fields;
};

std::shared_ptr<const Origins> remember_positions(Particles& particles, const Cell& cell,
                                                  const std::string& id) {
  Origins origins;
  for (int k = 0; k < 3; ++k) {
    const std::string label = origin_field(id, k);
    const bool fills = particles.find_extra_field(label) == nullptr;
    Field<double>& field = *(origins.fields[k] = particles.extra_field(label, infinity));
    field.inheritance = static_cast<Inheritance>(k);
    for (Index i = 0; fills && i < particles.size(); ++i) {
      field[i] = cell.unwrapped(particles.sphere[i].centre, particles.image[i])[k];
    }
  }
  return std::make_shared<const Origins>(origins);
}

bool has_origins(const Particles& particles, const std::string& id) {
  return particles.find_extra_field(origin_field(id, 0)) != nullptr;
}

std::vector<std::array<double, 4>> displacements_from(const Origins& origins,
                                                      const Particles& particles,
                                                      const Cell& cell) {
  std::vector<std::array<double, 4>> rows(particles.size());
  const auto& [x, y, z] = origins.fields;
  for (Index i = 0; i < particles.size(); ++i) {
    const Vec3 move = cell.unwrapped(particles.sphere[i].centre, particles.image[i]) -
                      Vec3{(*x)[i], (*y)[i], (*z)[i]};
    if (std::isfinite(move.x)) rows[i] = {move.x, move.y, move.z, norm(move)};
  }
  return rows;
}

std::array<double, 5> displacement_moments(const Origins& origins, const Particles& particles,
                                           const Cell& cell, Groups group, bool without_drift) {
  const std::vector<std::array<double, 4>> rows = displacements_from(origins, particles, cell);
  const auto has_origin = [&](Index i) {
    return std::isfinite(std::as_const(*origins.fields[0])[i]);
  };
  Vec3 drift{};
  if (without_drift) {
    ExactSums<4> moved;
    for (Index i = 0; i < particles.size(); ++i) {
      if (!particles.in(i, group) || !has_origin(i)) continue;
      moved.add({rows[i][0], rows[i][1], rows[i][2], 1}, particles.mass[i]);
    }
    const auto [x, y, z, mass] = ranks::merged(moved).values();
    if (mass > 0) drift = Vec3{x, y, z} / mass;
  }
  ExactSums<6> sums;
  for (Index i = 0; i < particles.size(); ++i) {
    if (!particles.in(i, group)) continue;
    const Vec3 d = has_origin(i) ? Vec3{rows[i][0], rows[i][1], rows[i][2]} - drift : Vec3{};
    const double square = norm_squared(d);
    sums.add({d.x * d.x, d.y * d.y, d.z * d.z, square, square * square, 1});
  }
  const std::array<double, 6> totals = ranks::merged(sums).values();
  std::array<double, 5> means{};
  for (std::size_t k = 0; k < means.size() && totals[5] > 0; ++k) means[k] = totals[k] / totals[5];
  return means;
}

}  // namespace scree
