#include "population/creation.hpp"

#include <algorithm>

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

void allow_for(const ParticleKind& kind, Particles& particles) {
  if (kind.body) particles.allow_clumps();
  if (kind.clump_type != 1) particles.clump_code_field();
}

Index add_sphere_of(const ParticleKind& kind, const Placement& placement, NewParticle first,
                    std::size_t number, Particles& particles) {
  const Ball ball = kind.cluster ? kind.cluster->balls[number] : Ball{{}, placement.radius};
  const Vec3 arm = placement.orientation(ball.centre);
  const auto clump = static_cast<double>(first.id);
  first.id += static_cast<ParticleId>(number);
  first.centre = placement.centre + arm;
  first.radius = ball.radius;
  if (!kind.types.empty()) first.type = kind.types[number];
  const Index i = particles.add(first);
  if (kind.body) {
    particles.join_clump(i, {ball.centre, clump, {arm, 0}},
                         {placement.centre, placement.orientation, *kind.body},
                         kind.cluster->shares[number]);
  }
  if (kind.clump_type != 1) particles.clump_code_field()[i] = kind.clump_type - 1;
  return i;
}

bool create_particle(const ParticleKind& kind, const Pose& pose, const Vec3& velocity,
                     const Vec3& omega, const Cell& cell, Particles& particles) {
  if (kind.radii || kind.densities) {
    throw Error(
        "this needs a template of a fixed size and density; use an insertion command for a "
        "template with random sizes or densities");
  }
  const auto is_in_box = [&](const Ball& ball) {
    Vec3 centre = pose.to_lab(ball.centre);
    Image image{};
    return cell.wrap(centre, image);
  };
  if (!(kind.cluster ? std::ranges::all_of(kind.cluster->balls, is_in_box) : is_in_box({}))) {
    return false;
  }
  allow_for(kind, particles);
  NewParticle first = kind.particle;
  first.id = particles.last_id() + 1;
  particles.use_ids_to(particles.last_id() + kind.sphere_count());
  if (ranks::holder_of(first.id) != ranks::own()) return true;
  for (std::int64_t number = 0; number < kind.sphere_count(); ++number) {
    const Index i =
        add_sphere_of(kind, {pose.shift, first.radius, pose.rotation}, first, number, particles);
    particles.set_body_motion(i, velocity, omega);
    cell.wrap(particles.sphere[i].centre, particles.image[i]);
  }
  return true;
}

}  // namespace scree
