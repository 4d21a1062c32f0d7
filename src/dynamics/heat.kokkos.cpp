#include "dynamics/heat.hpp"

#include <algorithm>

#include "interactions/contact_history.kokkos.hpp"
#include "particles/totals.kokkos.hpp"
#include "walls/wall.kokkos.hpp"

namespace scree {
namespace {

/// The particles' heat, as kernels see it.
struct Heat {
  ParticleView particles;
  const double* capacities;
  double* temperatures;
  BoundedSum* flows;
  double dt;
  Increase increase;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double capacity(Index i) const {
    return particles.mass[i] * capacities[particles.type(i)];
  }
  KOKKOS_INLINE_FUNCTION void add(Index i, double flow) const {
    // No stable step comes near this flow.
    flows[i].add(flow, 0x1p20 * capacity(i) / dt, increase);
  }
};

struct ConductInPair {
  Heat heat;
  Conduction conduction;
  Periods periods;

  KOKKOS_INLINE_FUNCTION void operator()(const PairContacts& contacts, Index slot) const {
    const Index i = contacts.pairs[slot].first;
    const Index j = contacts.pairs[slot].second;
    const ParticleView& p = heat.particles;
    const Sphere& one = p.sphere[i];
    const Sphere& two = p.sphere[j];
    const double overlap =
        one.radius + two.radius - norm(periods.nearest_image(one.centre - two.centre));
    const double flow =
        conduction.conductance(p.type(i), p.type(j), one.radius, two.radius, overlap) *
        (heat.temperatures[j] - heat.temperatures[i]);
    if (contacts.particles.contains(i)) heat.add(i, flow);
    if (contacts.particles.contains(j)) heat.add(j, -flow);
  }
};

struct ConductAtWall {
  Heat heat;
  Conduction conduction;
  int type;
  double temperature;

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index /*k*/) const {
    const Index i = contact.particle;
    heat.add(
        i, conduction.conductance(heat.particles.type(i), type, heat.particles.sphere[i].radius, 0,
                                  contact.geometry.overlap) *
               (temperature - heat.temperatures[i]));
  }
};

void change_temperatures(const Executor& exec, const Heat& heat, Groups group, double* flow,
                         const double* source) {
  for_each(
      exec, "change temperatures", heat.particles.size, KOKKOS_LAMBDA(Index i) {
        flow[i] = heat.flows[i].value();
        if (!heat.particles.in(i, group)) return;
        heat.temperatures[i] += (flow[i] + source[i]) * heat.dt / heat.capacity(i);
      });
}

void level_out_clumps(const Executor& exec, const Heat& heat, Groups group, const ClumpList& list) {
  const ClumpList::View clumps = list.on(exec);
  for_each(
      exec, "level out clumps", list.size(), KOKKOS_LAMBDA(Index clump) {
        double held = 0;
        double capacity = 0;
        for (const Index i : clumps[clump]) {
          if (!heat.particles.in(i, group)) continue;
          held += heat.capacity(i) * heat.temperatures[i];
          capacity += heat.capacity(i);
        }
        for (const Index i : clumps[clump]) {
          if (heat.particles.in(i, group)) heat.temperatures[i] = held / capacity;
        }
      });
}

}  // namespace

HeatConduction::HeatConduction(const HeatSettings& settings, Particles& particles)
    : settings_(settings),
      particles_(particles),
      temperature_(particles.extra_field(temperature_field, settings.initial_temperature)),
      flow_(particles.extra_field("heatFlux")),
      source_(particles.extra_field("heatSource")) {
  temperature_->has_ghosts = true;
}

void HeatConduction::prepare(const Materials& materials, bool linear,
                             const std::vector<Wall*>& walls) {
  using enum Materials::Must;
  has_linear_pairs_ = linear;
  const bool corrects =
      settings_.area.is_corrected ||
      std::ranges::any_of(walls, [](const Wall* wall) { return wall->heat_area().is_corrected; });
  std::vector<double> capacities{0};
  for (int type = 1; type <= materials.type_count(); ++type) {
    capacities.push_back(materials.of_type("thermalCapacity", type, be_positive));
  }
  capacities_ = std::move(capacities);
  const auto true_compliance = [&](int type) {
    return (1 - std::pow(materials.poisson(type), 2)) /
           materials.of_type("youngsModulusOriginal", type, be_positive);
  };
  constants_ = tabulate(materials, [&](const MaterialPair& pair) {
    const double one = materials.of_type("thermalConductivity", pair.type1, not_be_negative);
    const double two = materials.of_type("thermalConductivity", pair.type2, not_be_negative);
    const double softening =
        corrects ? pair.young() * (true_compliance(pair.type1) + true_compliance(pair.type2)) : 1;
    return Conduction::Constants{one + two > 0 ? 4 * one * two / (one + two) : 0, softening,
                                 std::pow(softening, 2.0 / 3)};
  });
}

Conduction HeatConduction::between_particles(const Executor& exec) const {
  return {constants_.on(exec).data(), static_cast<int>(capacities_.items().size()) - 1,
          settings_.area, has_linear_pairs_};
}

Conduction HeatConduction::at(const Executor& exec, const Wall& wall) const {
  Conduction conduction = between_particles(exec);
  conduction.area = wall.heat_area();
  conduction.is_linear = wall.is_linear();
  return conduction;
}

double HeatConduction::conductance(Index i, Index j, double overlap) const {
  const Particles& p = particles_;
  return between_particles({}).conductance(p.type(i), p.type(j), p.sphere[i].radius,
                                           p.sphere[j].radius, overlap);
}

double HeatConduction::conductance(Index i, const Wall& wall, double overlap) const {
  const Particles& p = particles_;
  return at({}, wall).conductance(p.type(i), wall.type(), p.sphere[i].radius, 0, overlap);
}

void HeatConduction::act(const Pass& pass) {
  particles_.executor().submit([this, pass](const Executor& task) {
    const Heat heat{particles_.view(task),
                    capacities_.on(task).data(),
                    temperature_->write(task),
                    fill(task, flows_, particles_.size(), BoundedSum{}),
                    pass.dt,
                    {task.is_device()}};
    for_each_partition("conduct heat", task.partitions_of(particles_.size()).count(), [&](int k) {
      if (pass.pairs.partition_count() > 0) {
        for_each_contact(task, "conduct heat in pairs", pass.pairs.contacts(task, k),
                         ConductInPair{heat, between_particles(task), pass.periods});
      }
      for (const Wall* wall : pass.walls) {
        if (!wall->temperature) continue;
        for_each_contact(task, "conduct heat at a wall", wall->partitions()[k].contacts(task),
                         ConductAtWall{heat, at(task, *wall), wall->type(), *wall->temperature});
      }
    });
    change_temperatures(task, heat, settings_.group, flow_->write(task), source_->read(task));
    if (particles_.has_clumps()) level_out_clumps(task, heat, settings_.group, particles_.clumps());
  });
}

std::vector<double> HeatConduction::outputs() const {
  const Executor& exec = particles_.executor();
  exec.wait();
  // Before the first run there are no capacities.
  const std::span<const double> capacities = capacities_.on(exec);
  const double* temperatures = temperature_->read(exec);
  return {sum_over(
      particles_, {settings_.group}, KOKKOS_LAMBDA(const ParticleView& p, Index i) {
        const auto type = static_cast<std::size_t>(p.type(i));
        return type < capacities.size() ? p.mass[i] * capacities[type] * temperatures[i] : 0;
      })};
}

}  // namespace scree
