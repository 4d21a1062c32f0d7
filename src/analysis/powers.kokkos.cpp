#include "analysis/energy_terms.kokkos.hpp"
#include "interactions/bonds/bonds.hpp"

namespace scree {
namespace {

using PowerSums = ExactSums<Works::count>;
using PartialPowers = PartialSums<Works::count>;

/// The force on the first body of a contact, by what becomes of its work.
struct ForceParts {
  Vec3 damping;
  /// The rest of the normal force.
  Vec3 normal;
  /// Of the spring, or else of the damper that friction caps.
  Vec3 tangential;

  KOKKOS_INLINE_FUNCTION ForceParts(const ContactForces& found, const Vec3& direction,
                                    const Record* history, int friction_slot, bool is_elastic,
                                    bool has_patch) {
    const Stiffness<double> k = found.stiffnesses();
    const Vec3& whole = found.tangential_force.vector;
    double lasting = found.normal_force() + k.normal_damping * found.normal_speed();
    // `limitForce` may have cut the damping short.
    if (is_elastic) lasting = k.normal * found.overlap();
    tangential = friction_slot >= 0 ? -k.tangential * history[friction_slot].vector : whole;
    // The rest of such a spring resists twisting, and its work counts with that of rolling.
    if (has_patch) tangential = across(tangential, direction);
    if (found.overlap() < 0) {
      lasting = found.normal_force();
      tangential = {};
    }
    normal = lasting * direction;
    damping = (found.normal_force() - lasting) * direction + (whole - tangential);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vec3 sum() const { return damping + normal + tangential; }
};

/// How fast a particle is moved with a cell that has no flow. The laws see only the overlap of
/// that.
KOKKOS_INLINE_FUNCTION Vec3 remapping(const EnergySystem& system, Index i) {
  const Cell& cell = system.cell;
  if (system.particles.in(i, cell.carried)) return cell.velocity_at(system.centre(i));
  if (!system.particles.is_part(i)) return {};
  // The part of a clump that is across a face goes with that face.
  const Vec3 periods = cell.edges().solve(system.centre(i) - system.particles.home(i));
  return cell.rate.edges *
         Vec3{std::round(periods.x), std::round(periods.y), std::round(periods.z)};
}

struct AddPair {
  EnergySystem system;
  int friction_slot;
  bool is_elastic;
  bool cell_moves;

  KOKKOS_INLINE_FUNCTION void operator()(PartialPowers sums, const PairContacts& contacts,
                                         Index slot) const {
    const auto [i, j] = contacts.pairs[slot];
    if (!system.has(i) && !system.has(j)) return;
    const ContactForces& found = contacts.forces[slot];
    const Vec3 normal = contacts.normal(slot);
    const ForceParts parts(found, normal, contacts.history(slot), friction_slot, is_elastic,
                           contacts.has_shapes());
    // A ghost's velocity is half a step old, so each end is summed where it is owned.
    if (contacts.particles.contains(i)) add_end(sums, i, 1, contacts, slot, parts);
    if (contacts.particles.contains(j)) add_end(sums, j, -1, contacts, slot, parts);
  }

  /// The `sign` is that of the force on this end.
  KOKKOS_INLINE_FUNCTION void add_end(PartialPowers sums, Index i, double sign,
                                      const PairContacts& contacts, Index slot,
                                      const ForceParts& parts) const {
    const ContactForces& found = contacts.forces[slot];
    const ParticleView& p = system.particles;
    const Vec3& omega = p.spin[i].omega;
    const double lever = lever_arm(p.sphere[i].radius, std::max(found.overlap(), 0.0));
    const Vec3 surface =
        contacts.has_shapes()
            ? p.motion[i].velocity + cross(omega, contacts.geometry(slot).arm +
                                                      (sign < 0 ? found.branch.vector : Vec3{}))
            : p.motion[i].velocity - (sign * lever) * cross(omega, contacts.normal(slot));
    // The velocity for the particle's own energy, that of the laws, and that of the overlap.
    Vec3 own = surface;
    Vec3 slip = surface;
    Vec3 closing = surface;
    if (cell_moves) {
      const Cell& cell = system.cell;
      const Vec3 middle = p.sphere[i].centre - (sign / 2) * found.branch.vector;
      closing -= cell.velocity_at(middle);
      if (cell.flow == Flow::none) {
        closing += remapping(system, i);
      } else {
        own -= cell.velocity_at(system.centre(i));
        slip = closing;
      }
      sums.add_to(Work::cell, sign * (dot(parts.damping + parts.tangential, own - slip) +
                                      dot(parts.normal, own - closing)));
    }
    const double rolling = -sign * dot(found.rolling_torque.vector, omega);
    sums.add_to(Work::damping, sign * dot(parts.damping, slip));
    if (!is_elastic) sums.add_to(Work::inelastic, sign * dot(parts.normal, closing));
    sums.add_to(Work::tangential, sign * dot(parts.tangential, slip));
    sums.add_to(Work::rolling, rolling);
    // For one of the system, this leaves of its whole load the part that is no contact's.
    sums.add_to(system.has(i) ? Work::other : Work::walls,
                -(sign * dot(parts.sum(), own) + rolling));
  }
};

struct AddWallContact {
  EnergySystem system;
  WallInBudget wall;

  KOKKOS_INLINE_FUNCTION void operator()(PartialPowers sums, const WallContact& kept) const {
    const Index i = kept.particle;
    if (!system.has(i)) return;
    const ParticleView& p = system.particles;
    const Contact<double> c = wall.contact(p, kept);
    const double lever = std::max(lever_arm(c.radius, c.overlap), 0.0);
    const Vec3& force = kept.force.vector;
    const Vec3 offset = wall.state->frame.direction_in_lab(kept.stand_in.vector);
    const auto [normal, tangential, normal_damping, tangential_damping] =
        NormalState(wall.model, wall.as_laws_see(p, kept), wall.material(p, kept),
                    kept.history.data())
            .stiffness;
    const double gain = kept.gain();
    const Response<double> response{.stiffness = {gain * normal, gain * tangential,
                                                  gain * normal_damping, gain * tangential_damping},
                                    .normal_force = dot(force, c.normal),
                                    .tangential_force = across(force, c.normal),
                                    .rolling_torque = lever * cross(force, c.normal) +
                                                      cross(offset, force) - kept.torque.vector};
    const ForceParts parts({ContactForces::of({}, kept.geometry.overlap, c, response)}, c.normal,
                           kept.history.data(), wall.model.gaps.friction, wall.is_elastic,
                           p.has_shapes());

    const Vec3& omega = p.spin[i].omega;
    const Vec3& wall_spin = kept.wall_spin.vector;
    const Vec3 surface = kept.velocity(p, wall.state->frame) - lever * cross(omega, c.normal);
    const Vec3 of_wall =
        kept.wall_velocity.vector + (c.radius - c.overlap - lever) * cross(wall_spin, c.normal);
    const Vec3 slip = surface - of_wall;
    const Vec3 stream = system.cell.streaming_velocity(system.centre(i));
    const Vec3 remapped = system.cell.flow == Flow::none ? remapping(system, i) : Vec3{};
    const Vec3& torque = response.rolling_torque;
    sums.add_to(Work::damping, dot(parts.damping, slip));
    if (!wall.is_elastic) sums.add_to(Work::inelastic, dot(parts.normal, slip + remapped));
    sums.add_to(Work::tangential, dot(parts.tangential, slip));
    if (wall.model.resists_rolling || p.is_shaped(i))
      sums.add_to(Work::rolling, -dot(torque, omega - wall_spin));
    sums.add_to(Work::walls, dot(force, of_wall) - dot(torque, wall_spin));
    sums.add_to(Work::cell, -dot(force, stream) - dot(parts.normal, remapped));
    sums.add_to(Work::other, dot(torque, omega) - dot(force, surface - stream));
  }
};

struct AddPowerOfBond {
  EnergySystem system;
  BondView bonds;

  KOKKOS_INLINE_FUNCTION void operator()(PartialPowers sums, Index k) const {
    const auto [first, second] = bonds.slots[k].ends;
    if (!bonds.is_intact(k) || (!system.has(first) && !system.has(second))) return;
    const ParticleView& p = system.particles;
    const Cell& cell = system.cell;
    const Vec3 branch = bonds.ends(k).branch;
    for (int end = 0; end < 2; ++end) {
      const Index i = end == 0 ? first : second;
      if (i >= p.size) continue;
      const double sign = 1 - 2 * end;
      const Vec3 force = sign * bonds.loads[k].force.vector;
      // As for a contact: the velocity for the particle's own energy, and that which the bond sees.
      const Vec3 own = p.motion[i].velocity - cell.streaming_velocity(system.centre(i));
      Vec3 seen = p.motion[i].velocity;
      if (cell.rate.edges.any()) {
        seen -= cell.velocity_at(p.sphere[i].centre - (sign / 2) * branch);
        if (cell.flow == Flow::none) seen += remapping(system, i);
      }
      const double turning = dot(bonds.loads[k].torque[end].vector, p.spin[i].omega);
      sums.add_to(Work::damping, dot(force, seen) + turning);
      sums.add_to(Work::cell, dot(force, own - seen));
      sums.add_to(system.has(i) ? Work::other : Work::walls, -(dot(force, own) + turning));
    }
  }
};

struct AddPowerOfWallBond {
  EnergySystem system;
  WallBondView view;

  KOKKOS_INLINE_FUNCTION void operator()(PartialPowers sums, Index k) const {
    const WallBond& bond = view.bonds[k];
    const Index i = bond.particle;
    if (!bond.is_intact() || !system.has(i)) return;
    const ParticleView& p = system.particles;
    const Vec3 stream = system.cell.streaming_velocity(system.centre(i));
    const Vec3 remapped = system.cell.flow == Flow::none ? remapping(system, i) : Vec3{};
    const double by_wall = dot(bond.force, view.velocity_of(bond)) +
                           dot(bond.torque - cross(bond.force, bond.branch), view.wall->body.spin);
    const double on_particle =
        dot(bond.force, p.motion[i].velocity) + dot(bond.torque, p.spin[i].omega);
    sums.add_to(Work::damping, on_particle + dot(bond.force, remapped) - by_wall);
    sums.add_to(Work::walls, by_wall);
    sums.add_to(Work::cell, -dot(bond.force, stream + remapped));
    sums.add_to(Work::other, dot(bond.force, stream) - on_particle);
  }
};

enum class OfParticles : std::uint8_t {
  loads = SystemMotion::sum_count,
  cell,
  gain_by_flow,
  spheres
};
constexpr int particle_sum_count = static_cast<int>(OfParticles::spheres) + 1;

struct AddParticle {
  EnergySystem system;
  /// The cell with the change of its rate for a rate.
  Cell change;
  Edges strain_rate;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<particle_sum_count> sums,
                                         const ParticleView& p, Index i) const {
    if (!system.has(i)) return;
    const Vec3 velocity = system.fluctuation(i);
    const Vec3& omega = p.spin[i].omega;
    sums.add_to(OfParticles::loads, dot(p.load[i].force.vector, velocity + cross(omega, p.arm(i))) +
                                        dot(p.load[i].torque.vector, omega));
    SystemMotion::include(sums, system, i);
    sums.add_to(OfParticles::spheres, 1);
    if (system.cell.flow == Flow::none) return;
    // A particle moves on to where the flow is another.
    sums.add_to(OfParticles::cell, -p.mass[i] * dot(velocity, strain_rate * velocity));
    if (system.cell.flow == Flow::carried) return;
    // A clump keeps the velocity that it has on the side of its first sphere.
    const Vec3 faster = change.velocity_at(p.home(i));
    sums.add_to(OfParticles::gain_by_flow, -p.mass[i] * dot(velocity + 0.5 * faster, faster));
  }
};

}  // namespace

Powers Powers::of(const ContactReader::Pass& pass, Groups group, const Cell::Rate& earlier_flow) {
  const Executor& exec = pass.particles.executor();
  const EnergySystem system{pass.particles.view(exec), pass.cell, group, pass.mobility.prescribed};
  PowerSums of_contacts;
  if (const ContactModel* model = pass.pair_model) {
    of_contacts =
        reduce_contacts<PowerSums>(exec, "power of pairs", pass.pairs,
                                   AddPair{system, model->on(exec).gaps.friction,
                                           model->is_elastic(), pass.cell.rate.edges.any()});
  }
  if (pass.bonds.listed_count() > 0) {
    const BondView bonds = pass.bonds.view(exec, pass.particles, pass.cell.periods());
    of_contacts.merge(
        reduce<PowerSums>(exec, "power of bonds", bonds.count, AddPowerOfBond{system, bonds}));
  }
  for (const Wall* wall : pass.walls) {
    if (!wall->bonds().is_empty()) {
      const WallBondView view = wall->bonds().view(exec);
      of_contacts.merge(reduce<PowerSums>(exec, "power of bonds at a wall", view.count,
                                          AddPowerOfWallBond{system, view}));
    }
    of_contacts.merge(reduce_contacts<PowerSums>(exec, "power at a wall", *wall,
                                                 AddWallContact{system, {*wall, exec}}));
  }
  of_contacts = ranks::merged(of_contacts);

  Cell change = pass.cell;
  Edges earlier_edges = pass.cell.edges();
  for (int k = 0; k < Edges::components; ++k)
    earlier_edges[k] -= pass.clock.dt * pass.cell.rate.edges[k];
  change.rate =
      pass.cell.rate - Cell::Rate{earlier_flow.corner, earlier_flow.edges * earlier_edges};
  const auto of_particles = reduce_particles<ExactSums<particle_sum_count>>(
      pass.particles, {}, AddParticle{system, change, pass.cell.strain_rate()});
  const auto sum = [&](OfParticles key) { return of_particles.sums[static_cast<int>(key)]; };
  of_contacts.sums[static_cast<int>(Work::other)].merge(sum(OfParticles::loads));
  of_contacts.sums[static_cast<int>(Work::cell)].merge(sum(OfParticles::cell));
  const SystemMotion motion = SystemMotion::of(of_particles.values());
  Powers result{.kinetic_energy = motion.kinetic_energy,
                .drift = motion.drift,
                .gain_by_flow = sum(OfParticles::gain_by_flow).value(),
                .spheres = std::llround(sum(OfParticles::spheres).value())};
  for (int k = 0; k < Works::count; ++k) result.powers.values[k] = of_contacts.sums[k].value();
  return result;
}

}  // namespace scree
