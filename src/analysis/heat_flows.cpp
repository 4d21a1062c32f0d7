#include "analysis/heat_flows.hpp"

#include <algorithm>

#include "analysis/contact_sums.hpp"
#include "dynamics/heat.hpp"
#include "engine/engine.hpp"
#include "particles/particles.hpp"
#include "walls/wall.hpp"

namespace scree {

const HeatConduction* HeatFlows::conduction_in(const Engine& simulation) {
  const std::vector<Named<HeatConduction>> heat = simulation.fixes().all<HeatConduction>();
  if (!heat.empty()) return heat[0].fix;
  throw Error(Missing::definition("heat/gran"),
              "the heatFlux of contacts is available only with fix heat/gran");
}

HeatFlows::HeatFlows(const Engine& simulation)
    : simulation_(simulation),
      conduction_(conduction_in(simulation)),
      walls_(simulation.walls()),
      temperatures_(simulation.field_with_ghosts(HeatConduction::temperature_field)) {}

const Wall& HeatFlows::wall_of(const ContactReport& contact) const {
  return **std::ranges::find_if(
      walls_, [&](const Wall* wall) { return wall->acts() && wall->number == contact.wall; });
}

double HeatFlows::conductance(const ContactReport& contact) const {
  const auto [i, j] = contact.index;
  if (j >= 0) return conduction_->conductance(i, j, contact.overlap);
  const Wall& wall = wall_of(contact);
  return wall.temperature ? conduction_->conductance(i, wall, contact.overlap) : 0;
}

double HeatFlows::flow(const ContactReport& contact) const {
  const auto [i, j] = contact.index;
  const double other =
      j >= 0 ? temperatures_[j] : wall_of(contact).temperature.value_or(temperatures_[i]);
  return conductance(contact) * (other - temperatures_[i]);
}

std::vector<HeatFlows::Sums> HeatFlows::of_particles() const {
  std::vector<ContactReport> contacts = simulation_.contacts(true, true, true);
  sort_for_sums(contacts);
  std::vector<Sums> sums(simulation_.particles().size());
  for (const ContactReport& c : contacts) {
    if (c.overlap <= 0) continue;
    if (c.wall != 0) {
      sums[c.index[0]][wall_flow] += flow(c);
      sums[c.index[0]][wall_conductance] += conductance(c);
      continue;
    }
    const Vec3 half = 0.5 * flow(c) * (c.from - c.to);
    for (int end = 0; end < 2; ++end) {
      if (!c.owned[end]) continue;
      Sums& own = sums[c.index[end]];
      for (int axis = 0; axis < 3; ++axis) own[directed_flow + axis] += half[axis];
      own[pair_count] += 1;
      own[mean_area] += conduction_->area(c.index[0], c.index[1], c.overlap);
    }
  }
  for (Sums& own : sums) own[mean_area] /= std::max(own[pair_count], 1.0);
  return sums;
}

}  // namespace scree
