#include "dynamics/heat.hpp"

#include <algorithm>

#include "interactions/pair_list.hpp"
#include "parallel/ranks.hpp"
#include "particles/halo.hpp"
#include "particles/particles.hpp"
#include "walls/wall.hpp"

namespace scree {

namespace {

/// A wall has radius 0.
double root_of_area(const HeatArea& area, double radius1, double radius2, double overlap,
                    double overlap_factor) {
  if (!(overlap > 0)) return 0;
  if (area.kind == HeatArea::Kind::constant) return std::sqrt(area.constant);
  if (area.kind == HeatArea::Kind::projection) return std::sqrt(pi) * std::max(radius1, radius2);
  const double smaller = radius2 > 0 ? std::min(radius1, radius2) : radius1;
  return std::sqrt(pi * (overlap < smaller
                             ? cut_radius_squared(radius1, radius2, overlap_factor * overlap)
                             : smaller * smaller));
}

}  // namespace

HeatConduction::HeatConduction(const HeatSettings& settings, Particles& particles)
    : settings_(settings),
      particles_(particles),
      temperature_(particles.extra_field(temperature_field, settings.initial_temperature)),
      flow_(particles.extra_field("heatFlux")),
      source_(particles.extra_field("heatSource")) {}

void HeatConduction::prepare(const Materials& materials, bool linear,
                             const std::vector<Wall*>& walls) {
  using enum Materials::Must;
  has_linear_pairs_ = linear;
  const bool corrects =
      settings_.area.is_corrected ||
      std::ranges::any_of(walls, [](const Wall* wall) { return wall->heat_area().is_corrected; });
  capacities_.clear();
  for (int type = 1; type <= materials.type_count(); ++type) {
    capacities_.push_back(materials.of_type("thermalCapacity", type, be_positive));
  }
  const auto true_compliance = [&](int type) {
    return (1 - std::pow(materials.poisson(type), 2)) /
           materials.of_type("youngsModulusOriginal", type, be_positive);
  };
  constants_ = tabulate(materials, [&](const MaterialPair& pair) {
    const double one = materials.of_type("thermalConductivity", pair.type1, not_be_negative);
    const double two = materials.of_type("thermalConductivity", pair.type2, not_be_negative);
    const double softening =
        corrects ? pair.young() * (true_compliance(pair.type1) + true_compliance(pair.type2)) : 1;
    return PairConstants{one + two > 0 ? 4 * one * two / (one + two) : 0, softening,
                         std::pow(softening, 2.0 / 3)};
  });
}

const HeatConduction::PairConstants& HeatConduction::constants(Index i, int other_type) const {
  return constants_[material_row(particles_.type(i), other_type,
                                 static_cast<int>(capacities_.size()))];
}

double HeatConduction::conductance(Index i, Index j, double overlap) const {
  const PairConstants& k = constants(i, particles_.type(j));
  return k.conductivity * root_of_area(settings_.area, particles_.sphere[i].radius,
                                       particles_.sphere[j].radius, overlap,
                                       k.overlap_factor(settings_.area, has_linear_pairs_));
}

double HeatConduction::conductance(Index i, const Wall& wall, double overlap) const {
  const PairConstants& k = constants(i, wall.type());
  return k.conductivity * root_of_area(wall.heat_area(), particles_.sphere[i].radius, 0, overlap,
                                       k.overlap_factor(wall.heat_area(), wall.is_linear()));
}

double HeatConduction::heat_capacity(Index i) const {
  return particles_.mass[i] * capacities_.at(particles_.type(i) - 1);
}

void HeatConduction::add_flows(const Scene& scene, int partition) {
  const Range own = scene.partitions[partition];
  const auto add = [&](Index i, double flow) {
    // No stable step comes near this flow.
    if (own.contains(i)) {
      flows_[i].add(flow, 0x1p20 * heat_capacity(i) / scene.dt);
    }
  };
  if (!scene.pairs.partitions().empty()) {
    const PairList::Partition& list = scene.pairs.partitions()[partition];
    list.for_each_touching([&](std::size_t slot) {
      const auto [i, j] = list.pairs[slot];
      const Sphere& one = particles_.sphere[i];
      const Sphere& two = particles_.sphere[j];
      const double overlap =
          one.radius + two.radius - norm(scene.periods.nearest_image(one.centre - two.centre));
      const double flow = conductance(i, j, overlap) * (temperatures_[j] - temperatures_[i]);
      add(i, flow);
      add(j, -flow);
    });
  }
  for (const Wall* wall : scene.walls) {
    if (!wall->temperature) continue;
    wall->partition(partition).for_each_contact([&](const WallContact& c) {
      add(c.particle, conductance(c.particle, *wall, c.imprint.overlap) *
                          (*wall->temperature - temperatures_[c.particle]));
    });
  }
}

void HeatConduction::level_out_clumps() {
  clumps_.update(particles_);
  for_each_index("level out clumps", clumps_.size(), [&](Index clump) {
    double heat = 0;
    double capacity = 0;
    for (const Index i : clumps_[clump]) {
      if (!particles_.in(i, settings_.group)) continue;
      heat += heat_capacity(i) * (*temperature_)[i];
      capacity += heat_capacity(i);
    }
    for (const Index i : clumps_[clump]) {
      if (particles_.in(i, settings_.group)) (*temperature_)[i] = heat / capacity;
    }
  });
}

void HeatConduction::conduct(const Scene& scene) {
  scene.halo.extend(particles_, *temperature_, temperatures_);
  flows_.assign(particles_.size(), {});
  for_each_partition("conduct heat", scene.partitions.count(), [&](int partition) {
    add_flows(scene, partition);
    for (Index i = scene.partitions[partition].begin; i < scene.partitions[partition].end; ++i) {
      (*flow_)[i] = flows_[i].value();
      if (!particles_.in(i, settings_.group)) continue;
      (*temperature_)[i] += ((*flow_)[i] + (*source_)[i]) * scene.dt / heat_capacity(i);
    }
  });
  if (particles_.has_clumps()) level_out_clumps();
}

std::vector<double> HeatConduction::outputs() const {
  ExactSum heat;
  for (Index i = 0; i < particles_.size() && !capacities_.empty(); ++i) {
    if (particles_.in(i, settings_.group)) {
      heat.add(heat_capacity(i) * (*temperature_)[i]);
    }
  }
  return {ranks::merged(heat).value()};
}

}  // namespace scree
