#include "analysis/bodies.hpp"

#include <unordered_map>

#include "engine/engine.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// Where a sphere is in its body.
struct Membership {
  ParticleId sphere;
  ParticleId body;
  Vec3 arm;
};

/// Ghosts do not know their clumps. Their owners leave that with the rank that an ID picks, and
/// those that need it ask there.
std::unordered_map<ParticleId, Membership> memberships_of_ghosts(
    const Particles& particles, const std::vector<ContactReport>& reports) {
  std::unordered_map<ParticleId, Membership> known;
  if (!particles.has_bodies()) return known;
  ranks::PerRank<Membership> told(ranks::count());
  ranks::PerRank<ParticleId> asked(ranks::count());
  for (const ContactReport& c : reports) {
    if (std::max(c.index[0], c.index[1]) < particles.size()) continue;
    for (const Index i : c.index) {
      if (!particles.in(i, in_a_body)) continue;
      const ParticleId id = particles.id[i];
      if (i < particles.size()) {
        told[ranks::holder_of(id)].push_back({id, particles.body_id(i), particles.arm(i)});
      } else {
        asked[ranks::holder_of(id)].push_back(id);
      }
    }
  }
  for (const Membership& one : ranks::deliver(std::move(told))) known[one.sphere] = one;
  asked = ranks::exchange(std::move(asked));
  ranks::PerRank<Membership> answers(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    for (const ParticleId id : asked[rank]) answers[rank].push_back(known.at(id));
  }
  for (const Membership& one : ranks::deliver(std::move(answers))) known[one.sphere] = one;
  return known;
}

}  // namespace

Bodies::Bodies(const Particles& particles, const Cell& cell)
    : of_sphere(particles.size(), -1), has_bodies(particles.has_bodies()) {
  const ParticleView p = particles.view(Executor());
  all.reserve(p.size);
  const auto add = [&](Index i) {
    if (all.empty() || all.back().id != p.body_id(i)) {
      Vec3 centre = p.sphere[i].centre - p.arm(i);
      const Vec3 velocity = p.body_velocity(i) - cell.streaming_velocity(centre);
      Image image{};
      if (p.in(i, in_a_body)) cell.wrap(centre, image);
      all.push_back({p.body_id(i), 0, 0, 0, centre, velocity, {}, p.type(i)});
    }
    Body& body = all.back();
    body.groups |= p.motion_groups(i);
    body.mass += p.mass[i];
    body.volume += p.solid_volume(i);
    body.force += p.load[i].force.vector;
    of_sphere[i] = static_cast<Index>(all.size() - 1);
  };
  for (Index i = 0; i < p.size; ++i) {
    if (p.in(i, all_particles) && !p.in(i, in_a_body)) add(i);
  }
  if (!has_bodies) return;
  for (const Index i : particles.in_id_order(in_a_body)) add(i);
}

std::vector<ContactEnd> contact_ends(const Engine& simulation, const Bodies& bodies, bool walls) {
  const std::vector<ContactReport> reports = simulation.contacts(true, walls, true);
  const Particles& particles = simulation.particles();
  const auto of_ghosts = memberships_of_ghosts(particles, reports);
  const ParticleView p = particles.view(Executor());
  const auto membership = [&](Index i) {
    if (i >= p.size && p.in(i, in_a_body)) return of_ghosts.at(p.id[i]);
    return Membership{p.id[i], p.body_id(i), p.arm(i)};
  };
  std::vector<ContactEnd> ends;
  ends.reserve(2 * reports.size());
  for (const ContactReport& c : reports) {
    const Membership first = membership(c.index[0]);
    const Membership second = c.wall == 0 ? membership(c.index[1]) : Membership{0, -c.wall, {}};
    const Vec3 branch = (c.to - c.from) + (first.arm - second.arm);
    const bool touches = c.overlap >= 0 || c.is_bonded;
    if (c.owned[0]) {
      ends.push_back(
          {bodies.of_sphere[c.index[0]], second.body, c.normal, branch, c.force, touches});
    }
    if (c.owned[1]) {
      ends.push_back(
          {bodies.of_sphere[c.index[1]], first.body, -c.normal, -branch, -c.force, touches});
    }
  }
  return ends;
}

}  // namespace scree
