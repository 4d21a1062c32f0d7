#include "population/creation.hpp"

#include <algorithm>

#include "interactions/bonds/bonds.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "population/template_bonds.hpp"

namespace scree {

void allow_for(const ParticleKind& kind, Particles& particles) {
  if (kind.is_relative) {
    throw Error(
        "a template with 'relative yes' only gives the sizes of fragments; its particles cannot be "
        "inserted");
  }
  if (kind.bonds) particles.molecule_field();
  if (kind.body) particles.allow_bodies();
  if (kind.clump_type != 1) particles.clump_code_field();
}

Index add_sphere_of(const ParticleKind& kind, const Placement& placement, NewParticle first,
                    std::size_t number, Particles& particles) {
  const double scale = placement.radius / kind.particle.radius;
  const Ball ball = kind.cluster ? Ball{scale * kind.cluster->balls[number].centre,
                                        scale * kind.cluster->balls[number].radius}
                                 : Ball{{}, placement.radius};
  const Vec3 arm = placement.orientation(ball.centre);
  const auto body_id = static_cast<double>(first.id);
  first.id += static_cast<ParticleId>(number);
  first.centre = placement.centre + arm;
  first.radius = ball.radius;
  if (!kind.types.empty()) first.type = kind.types[number];
  const Index i = particles.add(first);
  if (kind.has_shapes()) particles.set_shape(i, kind.cluster->shapes[number]);
  if (kind.body) {
    BodyInertia body = *kind.body;
    const double heavier = scale * scale * scale * (first.density / kind.particle.density);
    body.mass *= heavier;
    for (Vec3& row : body.inertia.rows) row = heavier * scale * scale * row;
    particles.join_body(i, {ball.centre, body_id, {arm, 0}},
                        {placement.centre, placement.orientation, body},
                        kind.cluster->shares[number]);
  }
  if (kind.bonds) particles.molecule_field()[i] = body_id;
  if (kind.clump_type != 1) particles.clump_code_field()[i] = kind.clump_type - 1;
  return i;
}

bool create_particle(const ParticleKind& kind, const Pose& pose, const Vec3& velocity,
                     const Vec3& omega, const Cell& cell, Particles& particles,
                     const BondedTarget& bonded) {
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
  if (kind.bonds) bonded.bonds.allow();
  NewParticle first = kind.particle;
  first.id = particles.last_id() + 1;
  particles.use_ids_to(particles.last_id() + kind.sphere_count());
  if (ranks::holder_of(first.id) != ranks::own()) return true;
  for (std::int64_t number = 0; number < kind.sphere_count(); ++number) {
    const Index i =
        add_sphere_of(kind, {pose.shift, first.radius, pose.rotation}, first, number, particles);
    particles.set_body_motion(i, velocity, omega);
    if (kind.bonds)
      particles.motion[i].velocity += cross(omega, particles.sphere[i].centre - pose.shift);
    cell.wrap(particles.sphere[i].centre, particles.image[i]);
  }
  add_bonds_of(kind, particles.size() - static_cast<Index>(kind.sphere_count()), particles, bonded);
  return true;
}

}  // namespace scree
