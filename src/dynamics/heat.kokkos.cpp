#include "dynamics/heat.hpp"

#include <algorithm>

#include "dynamics/heat_view.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/contact_history.kokkos.hpp"
#include "interactions/pair_contact.hpp"
#include "particles/chunk.kokkos.hpp"
#include "particles/totals.kokkos.hpp"
#include "walls/wall.kokkos.hpp"

namespace scree {

namespace {

KOKKOS_INLINE_FUNCTION void add_flow(const HeatView& heat, Index i, double flow,
                                     Increase increase) {
  heat.flows[i].add(BoundedSum::split(flow, heat.bound_for(heat.particles.sphere[i].radius)),
                    increase);
}

/// For a device.
struct ConductInPair {
  HeatView heat;
  Conduction conduction;
  Periods periods;

  KOKKOS_INLINE_FUNCTION void operator()(const PairContacts& contacts, Index slot) const {
    const auto [i, j] = contacts.pairs[slot];
    const ParticleView& p = heat.particles;
    const Sphere& one = p.sphere[i];
    const Sphere& two = p.sphere[j];
    const double flow = conduction.flow(p.type(i), p.type(j), one.radius, two.radius,
                                        contacts.depth(slot, p.sphere, periods),
                                        heat.temperatures[j] - heat.temperatures[i]);
    if (contacts.particles.contains(i)) add_flow(heat, i, flow, {true});
    if (contacts.particles.contains(j)) add_flow(heat, j, -flow, {true});
  }
};

struct ConductInBondedPairs {
  HeatView heat;
  Conduction conduction;
  BondView bonds;

  KOKKOS_INLINE_FUNCTION void operator()(Index own) const {
    const ParticleView& p = heat.particles;
    for (Index n = bonds.starts[own]; n < bonds.starts[own + 1]; ++n) {
      const Index k = bonds.entries[n] / 2;
      if (!bonds.replaces_contact(k)) continue;
      const auto [i, j] = bonds.slots[k].ends;
      const BondEnds<double> ends = bonds.ends(k);
      const double overlap = ends.radius1 + ends.radius2 - norm(ends.branch);
      if (!(overlap > 0) || p.is_shaped(i) || p.is_shaped(j)) continue;
      const double flow = conduction.flow(p.type(i), p.type(j), ends.radius1, ends.radius2, overlap,
                                          heat.temperatures[j] - heat.temperatures[i]);
      add_flow(heat, own, own == i ? flow : -flow, {false});
    }
  }
};

struct ConductAtWall {
  HeatView heat;
  Conduction conduction;
  int type;
  double temperature;
  Increase increase;

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index /*k*/) const {
    const Index i = contact.particle;
    add_flow(heat, i,
             conduction.flow(heat.particles.type(i), type, heat.particles.sphere[i].radius, 0,
                             contact.geometry.overlap, temperature - heat.temperatures[i]),
             increase);
  }
};

struct ChangeTemperature {
  HeatView heat;
  Groups group;
  double* flow;
  const double* source;
  double dt;
  double greatest;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    flow[i] = heat.flows[i].value();
    if (!heat.particles.in(i, group)) return;
    const double change = (flow[i] + source[i]) * dt / heat.capacity(i);
    heat.temperatures[i] = std::min(heat.temperatures[i] + change, greatest);
  }
};

void level_out_clumps(const Executor& exec, const HeatView& heat, Groups group,
                      const BodyList& list) {
  const BodyList::View clumps = list.on(exec);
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
  source_->inheritance = Inheritance::by_mass;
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

  // This leaves room for a million degrees at thousands of contacts, and resolves 2^-52 degrees.
  constexpr double greatest_difference = 0x1p40;
  double area = settings_.area.constant;
  for (const Wall* wall : walls) area = std::max(area, wall->heat_area().constant);
  bound_per_radius_ =
      greatest_difference *
      std::ranges::max(constants_.items(), {}, &Conduction::Constants::conductivity).conductivity;
  least_bound_ = bound_per_radius_ * std::sqrt(area);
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
  return between_particles({}).flow(p.type(i), p.type(j), p.sphere[i].radius, p.sphere[j].radius,
                                    overlap, 1);
}

double HeatConduction::conductance(Index i, const Wall& wall, double overlap) const {
  const Particles& p = particles_;
  return at({}, wall).flow(p.type(i), wall.type(), p.sphere[i].radius, 0, overlap, 1);
}

double HeatConduction::area(Index i, Index j, double overlap) const {
  const Particles& p = particles_;
  const Conduction law = between_particles({});
  const double root = root_of_area(law.area, p.sphere[i].radius, p.sphere[j].radius, overlap,
                                   law.overlap_factor(law.between(p.type(i), p.type(j))));
  return root * root;
}

HeatView HeatConduction::on(const Executor& exec) {
  return {particles_.view(exec), capacities_.on(exec).data(), temperature_->write(exec),
          flows_.write(exec),    bound_per_radius_,           least_bound_};
}

void HeatConduction::begin_step() {
  particles_.executor().submit(
      [this](const Executor& task) { fill(task, flows_, particles_.size(), BoundedSum{}); });
}

void HeatConduction::act_in_bonded_pairs(const Pass& pass, const Bonds& bonds) {
  particles_.executor().submit([this, &bonds, periods = pass.periods](const Executor& task) {
    if (bonds.listed_count() == 0) return;
    for_each(task, "conduct heat in bonded pairs", particles_.size(),
             ConductInBondedPairs{on(task), between_particles(task),
                                  bonds.view(task, particles_, periods)});
  });
}

void HeatConduction::act_at_walls(const Executor& exec, const Pass& pass, int partition) {
  for (const Wall* wall : pass.walls) {
    if (!wall->temperature) continue;
    exec.submit([this, wall, partition](const Executor& task) {
      for_each_contact(
          task, "conduct heat at a wall", wall->partitions()[partition].contacts(task),
          ConductAtWall{
              on(task), at(task, *wall), wall->type(), *wall->temperature, {task.is_device()}});
    });
  }
}

void HeatConduction::act_in_pairs(const Pass& pass, Range own, const TouchingPairs& pairs) {
  conduct_in_pairs(on({}), between_particles({}), pass.periods, own, pairs);
}

void HeatConduction::act_in_pairs(const Executor& exec, const Pass& pass) {
  exec.submit([this, pass](const Executor& task) {
    for_each_contact(task, "conduct heat in pairs", pass.pairs.contacts(task, 0),
                     ConductInPair{on(task), between_particles(task), pass.periods});
  });
}

ParticleOperation HeatConduction::operation(double dt) {
  return {[this, dt](const Chunk& chunk) {
    for_each(chunk, "change temperatures",
             ChangeTemperature{on(chunk.exec), settings_.group, flow_->write(chunk.exec),
                               source_->read(chunk.exec), dt, settings_.greatest_temperature});
  }};
}

void HeatConduction::act_on_bodies() {
  if (!particles_.has_bodies()) return;
  particles_.executor().submit([this](const Executor& task) {
    level_out_clumps(task, on(task), settings_.group, particles_.bodies());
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
