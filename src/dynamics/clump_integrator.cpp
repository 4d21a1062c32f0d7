#include "dynamics/clump_integrator.hpp"

#include <algorithm>
#include <unordered_map>

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

bool is_whole(const Particles& particles, std::span<const Index> spheres) {
  return static_cast<double>(std::ranges::count_if(spheres, [&](Index i) {
           return particles.in(i, all_particles);
         })) == particles.member(spheres[0]).body.spheres;
}

Vec3 spin_for(const Vec3& momentum, const ClumpBody& body, const Rotation& orientation) {
  return orientation(body.inertia.solve(orientation.inverse()(momentum)));
}

/// Contacts take a sphere's velocity at the half step, when its arm had turned half as far.
Vec3 lag_of(const Integrator::Scene& scene, Index i) {
  const Vec3& spin = scene.particles.spin[i].omega;
  return (-scene.clock.dt / 2) * cross(spin, cross(spin, scene.particles.member(i).arm));
}

}  // namespace

std::int64_t remove_broken_clumps(Particles& particles) {
  std::unordered_map<ParticleId, double> present;
  for (Index i = 0; i < particles.size(); ++i) {
    if (particles.in(i, in_a_clump)) present[particles.body_id(i)] += 1;
  }
  std::int64_t removed = 0;
  for (Index i = 0; i < particles.size(); ++i) {
    if (particles.in(i, in_a_clump) &&
        present[particles.body_id(i)] != particles.member(i).body.spheres) {
      particles.remove(i);
      ++removed;
    }
  }
  return removed;
}

std::vector<Index> with_whole_clumps(const Particles& particles, std::vector<Index> chosen) {
  if (!particles.has_clumps()) return chosen;
  std::vector<ParticleId> clumps;
  for (const Index i : chosen) {
    if (particles.in(i, in_a_clump)) clumps.push_back(particles.body_id(i));
  }
  clumps = ranks::pool(clumps);
  if (clumps.empty()) return chosen;
  std::ranges::sort(clumps);
  std::erase_if(chosen, [&](Index i) { return particles.in(i, in_a_clump); });
  for (Index i = 0; i < particles.size(); ++i) {
    if (particles.in(i, in_a_clump) && std::ranges::binary_search(clumps, particles.body_id(i))) {
      chosen.push_back(i);
    }
  }
  return chosen;
}

void ClumpIntegrator::move(const Integrator::Scene& scene) { advance(scene, scene.clock.dt); }

void ClumpIntegrator::prepare_contacts(const Integrator::Scene& scene) {
  Particles& particles = scene.particles;
  for_each_index("lag clumps", particles.size(), [&](Index i) {
    if (particles.in(i, in_a_clump)) particles.motion[i].velocity += lag_of(scene, i);
  });
}

void ClumpIntegrator::finish(const Integrator::Scene& scene) { advance(scene, 0); }

void ClumpIntegrator::advance(const Integrator::Scene& scene, double drift_time) {
  clumps_.update(scene.particles);
  for_each_index("move clumps", clumps_.size(), [&](Index clump) {
    if (is_whole(scene.particles, clumps_[clump])) advance(scene, clumps_[clump], drift_time);
  });
}

void ClumpIntegrator::advance(const Integrator::Scene& scene, Members spheres,
                              double drift_time) const {
  Particles& particles = scene.particles;
  Vec3 force{};
  Vec3 torque{};
  for (const Index i : spheres) {
    force += particles.load[i].force.vector;
    torque += particles.load[i].torque.vector +
              cross(particles.member(i).arm, particles.load[i].force.vector);
  }

  const Index first = spheres[0];
  ClumpMember& lead = particles.member(first);
  const ClumpBody& body = lead.body;
  Rotation& orientation = lead.orientation;
  const double half = scene.clock.dt / 2;
  const Vec3 old_spin = particles.spin[first].omega;
  const Vec3 lag = drift_time > 0 ? Vec3{} : lag_of(scene, first);
  const Vec3 velocity = particles.motion[first].velocity - lag - cross(old_spin, lead.arm) +
                        (half / body.mass) * scaled(scaled(force, body.may_move), may_move);
  const Vec3 momentum = orientation(body.inertia * orientation.inverse()(old_spin)) +
                        half * scaled(scaled(torque, body.may_turn), may_turn);

  if (drift_time > 0) {
    const auto turned = [&](const Vec3& spin, double time) {
      return Rotation::about(unit_or_zero(spin), norm(spin) * time).after(orientation);
    };
    const Rotation halfway = turned(spin_for(momentum, body, orientation), drift_time / 2);
    orientation = turned(spin_for(momentum, body, halfway), drift_time);
    const Vec3 centre = particles.sphere[first].centre - lead.arm + drift_time * velocity;
    const Periods periods = scene.box.periods();
    for (const Index i : spheres) {
      ClumpMember& member = particles.member(i);
      member.arm = orientation(member.offset);
      member.home = centre;
      // Each sphere goes through a periodic face at its own step.
      particles.sphere[i].centre +=
          periods.nearest_image(centre + member.arm - particles.sphere[i].centre);
    }
  }
  const Vec3 spin = spin_for(momentum, body, orientation);
  for (const Index i : spheres) particles.set_body_motion(i, velocity, spin);
}

}  // namespace scree
