#include "engine/contact_stability.hpp"

#include "exec/loops.hpp"
#include "interactions/contact_history.hpp"
#include "interactions/contact_probe.hpp"
#include "interactions/liquid_film.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

using Findings = ContactStability::Findings;
using Sums = ContactStability::Sums;

double greatest_eigenvalue(const Vec3& diagonal, const Vec3& products) {
  return SymmetricMatrix::of(diagonal, products).bound_on_eigenvalues();
}

double greatest_inverse_inertia(const BodyInertia& body) {
  const Vec3 x = body.inertia.solve({1, 0, 0});
  const Vec3 y = body.inertia.solve({0, 1, 0});
  const Vec3 z = body.inertia.solve({0, 0, 1});
  return greatest_eigenvalue({x.x, y.y, z.z}, {x.y, x.z, y.z});
}

double trace(const std::array<Vec3, 2>& matrix) { return matrix[0].x + matrix[0].y + matrix[0].z; }

/// The bounds for moving and for turning, and what couples the two.
double ratio_of_sphere(const Sums& s, double inertia_factor) {
  const auto& [n, t] = std::pair(s.normal, s.tangential);
  const double moving = trace(t) + greatest_eigenvalue(n[0] - t[0], n[1] - t[1]);
  const double turning =
      (trace(t) + greatest_eigenvalue(-t[0], -t[1]) + s.rolling) / inertia_factor;
  const double half_gap = (moving - turning) / 2;
  return (moving + turning) / 2 +
         std::sqrt(half_gap * half_gap + norm_squared(s.coupling) / inertia_factor);
}

/// The longest lever that a normal force has about the centre of mass of a member's body.
double longest_lever(const ParticleView& p, Index i) {
  const double outer = p.outer_radius(i);
  const double inner = p.inner_radius(i);
  return norm(p.member(i).offset) + std::sqrt(std::abs((outer - inner) * (outer + inner)));
}

/// The greatest acceleration that turning gives a point of a member, under a unit force with at
/// most this lever.
double turning_mobility(const ParticleView& p, Index i, double lever) {
  const BodyInertia& body = p.body_state(i).body;
  const double about_any_axis = lever * lever * greatest_inverse_inertia(body);
  if (!p.is_shaped(i)) return about_any_axis;
  // A rod turns most easily about its length, but about that axis all levers are short. The centre
  // of a polyhedron may lie a quarter of the way across it.
  const ParticleShape& shape = p.shape(i);
  const double scale = (shape.kind() == ShapeKind::polyhedron ? 1.5 : 1) * p.sphere[i].radius;
  Vec3 extents{};
  for (int k = 0; k < 3; ++k)
    extents[k] = std::abs(p.member(i).offset[k]) + scale * shape.semi_axes[k];
  Vec3 levers{};
  for (int k = 0; k < 3; ++k) levers[k] = norm(across(extents, unit_along(k)));
  double sum = 0;
  for (int k = 0; k < 3; ++k) {
    const Vec3 row = body.inertia.solve(unit_along(k));
    sum += levers[k] * dot({std::abs(row.x), std::abs(row.y), std::abs(row.z)}, levers);
  }
  return std::min(about_any_axis, sum);
}

/// What a member's contacts add to the bound for its body.
double ratio_of_member(const Sums& s, const ParticleView& p, Index i) {
  const BodyInertia& body = p.body_state(i).body;
  const double radius = p.sphere[i].radius;
  const double arm = longest_lever(p, i);
  const double reach = norm(p.member(i).offset) + p.outer_radius(i);
  const double mass = 1 / std::abs(p.motion[i].signed_inverse_mass);
  const double moving = 1 / body.mass;
  return mass *
         (greatest_eigenvalue(s.normal[0], s.normal[1]) * (moving + turning_mobility(p, i, arm)) +
          trace(s.tangential) * (moving + turning_mobility(p, i, reach)) +
          s.rolling * greatest_inverse_inertia(body) * radius * radius);
}

double quantised(double term) {
  constexpr double rounder = 0x1.8p26;
  return (term + rounder) - rounder;
}
Vec3 quantised(const Vec3& v) { return {quantised(v.x), quantised(v.y), quantised(v.z)}; }

/// Takes one partition's contacts through a probe, and adds them to its particles' sums.
class PartitionSurvey {
 public:
  PartitionSurvey(const ContactStability::Scene& scene, const ParticleView& particles,
                  const double* liquid, Range own, double dt, Sums* sums)
      : scene_(scene),
        particles_(particles),
        liquid_(liquid),
        mobility_(scene.plan.mobility()),
        own_(own),
        dt_(dt),
        sums_(sums) {
    std::fill(sums + own.begin, sums + own.end, Sums{});
  }

  void add_pairs(const PairContacts& contacts) {
    const ParticleView& p = particles_;
    ContactProbe probe(*scene_.pair_model, {.dt = dt_, .inertia_factor = p.inertia_factor()});
    contacts.for_each_touching([&](Index slot) {
      const auto [i, j] = contacts.pairs[slot];
      const Vec3 apart = contacts.branch(slot, p.sphere, scene_.periods);
      const double distance = norm(apart);
      const std::array signed_inverse{p.motion[i].signed_inverse_mass,
                                      p.motion[j].signed_inverse_mass};
      const double free = std::max(signed_inverse[0], 0.0) + std::max(signed_inverse[1], 0.0);
      const PairGeometry<double> geometry =
          contacts.has_shapes()
              ? contacts.geometry(slot)
              : PairGeometry<double>{.normal = (1 / distance) * apart,
                                     .depth = p.sphere[i].radius + p.sphere[j].radius - distance,
                                     .gain = 1};
      add(probe,
          {{i, j},
           geometry.normal,
           gain_of(geometry.gain, geometry.radius,
                   1 / (1 / p.sphere[i].radius + 1 / p.sphere[j].radius))},
          {.depth = geometry.depth,
           .radius = {p.sphere[i].radius, p.sphere[j].radius},
           .inverse_mass = {std::abs(signed_inverse[0]), std::abs(signed_inverse[1])},
           .mass = 1 / free,
           .material = material_row(p.type(i), p.type(j), scene_.type_count),
           .history = contacts.history(slot),
           .liquid = {liquid_of(i), liquid_of(j)}});
    });
    flush(probe);
  }

  void add_wall(const Wall& wall, const WallContacts& contacts, const Rotation& frame) {
    if (*contacts.count == 0) return;
    const ParticleView& p = particles_;
    const WallFilm::View film = wall.film_on(Executor());
    ContactProbe probe(wall.model(),
                       {.dt = dt_, .at_wall = true, .inertia_factor = p.inertia_factor()});
    for (Index k = 0; k < *contacts.count; ++k) {
      const WallContact& contact = contacts[k];
      const Index i = contact.particle;
      const double inverse_mass = std::abs(p.motion[i].signed_inverse_mass);
      add(probe,
          {{i, -1},
           frame(contact.geometry.normal),
           gain_of(contact.gain(), contact.effective_radius, p.sphere[i].radius)},
          {.depth = contact.geometry.overlap,
           .radius = {p.sphere[i].radius, 0},
           .inverse_mass = {inverse_mass, 0},
           .mass = 1 / inverse_mass,
           .material = material_row(p.type(i), wall.type(), scene_.type_count),
           .history = contact.history.data(),
           .liquid = {liquid_of(i), film.content_under(contact.piece, p.sphere[i].radius)},
           .points = contact.wall_velocity.scalar});
    }
    flush(probe);
  }

  /// All but the ratios of bodies.
  Findings finish() {
    const ParticleView& p = particles_;
    for (Index i = own_.begin; i < own_.end; ++i) {
      if (!moves(i)) continue;
      if (p.body_id(i) == p.id[i]) ++found_.bodies;
      if (trace(sums_[i].normal) == 0) {
        found_.free_acceleration =
            std::max(found_.free_acceleration, norm(p.load[i].force.vector) / p.mass[i]);
      } else if (!p.in(i, in_a_body)) {
        found_.ratio = std::max(found_.ratio, ratio_of_sphere(sums_[i], p.inertia_factor()));
      }
    }
    return found_;
  }

 private:
  struct Ends {
    /// A wall has -1.
    std::array<Index, 2> particles;
    /// Towards the first.
    Vec3 normal;
    /// How much stiffer it can be than between spheres.
    double gain;
  };

  [[nodiscard]] static double gain_of(double of_shapes, double effective_radius,
                                      double of_spheres) {
    return of_shapes * std::max(of_shapes, 1.0) *
           std::sqrt(std::max(effective_radius / of_spheres, 1.0));
  }

  [[nodiscard]] bool moves(Index i) const {
    return i >= 0 && particles_.in(i, all_particles) &&
           responds(mobility_, particles_.motion_groups(i));
  }
  [[nodiscard]] double liquid_of(Index i) const { return liquid_ != nullptr ? liquid_[i] : 0; }

  void add(ContactProbe& probe, const Ends& ends, const ContactProbe::Sample& sample) {
    if (!moves(ends.particles[0]) && !moves(ends.particles[1])) return;
    ends_[count_] = ends;
    samples_[count_] = sample;
    if (++count_ == samples_.size()) flush(probe);
  }

  void flush(ContactProbe& probe) {
    if (count_ == 0) return;
    const std::span results = probe(std::span(samples_).first(count_));
    for (std::size_t k = 0; k < count_; ++k) {
      add_to_end(0, ends_[k], samples_[k], results[k]);
      add_to_end(1, ends_[k], samples_[k], results[k]);
    }
    count_ = 0;
  }

  void add_to_end(int end, const Ends& ends, const ContactProbe::Sample& sample,
                  const ContactProbe::Result& result) {
    const Index i = ends.particles[end];
    if (!own_.contains(i) || !moves(i)) return;
    // Both ends may move against each other. For any t > 0, (a + b)^2 <= (1 + t) a^2 + (1 + 1/t)
    // b^2, and this choice of t is exact for a pair by itself.
    const double own = sample.inverse_mass[end];
    const double other = moves(ends.particles[1 - end]) ? sample.inverse_mass[1 - end] : 0;
    const double mobility = ends.gain * (own + std::sqrt(own * other));
    const auto term = [&](const ContactProbe::Resistance& r, double scale) {
      // Beyond this, the sums would not be exact. The caller then asks again.
      constexpr double greatest = 1e4;
      const double value = scale * dt_ * (r.stiffness * dt_ + 2 * r.damping) / 4;
      return value < greatest ? value : greatest;
    };
    const Vec3 n = end == 0 ? ends.normal : -ends.normal;
    const std::array<Vec3, 2> square{scaled(n, n), Vec3{n.x * n.y, n.x * n.z, n.y * n.z}};
    const double normal = term(result.normal, mobility);
    const double tangential = term(result.tangential, mobility);
    Sums& sums = sums_[i];
    for (int k = 0; k < 2; ++k) {
      sums.normal[k] += quantised(normal * square[k]);
      sums.tangential[k] += quantised(tangential * square[k]);
    }
    sums.coupling += quantised(tangential * n);
    sums.rolling +=
        quantised(term(result.rolling, mobility / (sample.radius[end] * sample.radius[end])));

    // Adhesion can cancel the force, but not the energy of the spring.
    const double energy = result.normal.stiffness * sample.depth * sample.depth / 3;
    if (sample.depth <= 0 || !std::isnormal(energy)) return;
    ++found_.contact_ends;
    found_.sum_of_exponents += std::ilogb(energy);
    found_.rebound_speed = std::max(found_.rebound_speed, std::sqrt(2 * energy * (own + other)));
  }

  const ContactStability::Scene& scene_;
  ParticleView particles_;
  const double* liquid_;
  Mobility mobility_;
  Range own_;
  double dt_;
  Sums* sums_;
  Findings found_;
  std::array<Ends, ContactProbe::most_samples> ends_;
  std::array<ContactProbe::Sample, ContactProbe::most_samples> samples_;
  std::size_t count_ = 0;
};

double ratio_of_bodies(const Particles& particles, const Sums* sums) {
  const ParticleView p = particles.view(Executor());
  const BodyList::View bodies = particles.bodies().on(Executor());
  const auto add = [&](Findings& found, Index body) {
    double ratio = 0;
    for (const Index i : bodies[body]) {
      if (p.in(i, in_a_body) && trace(sums[i].normal) > 0) ratio += ratio_of_member(sums[i], p, i);
    }
    found.ratio = std::max(found.ratio, ratio);
  };
  return reduce<Findings>("survey bodies", ThreadPartitions(particles.bodies().size()), add).ratio;
}

}  // namespace

double normal_mobility(const ParticleView& particles, Index i) {
  if (!particles.in(i, in_a_body)) return std::abs(particles.motion[i].signed_inverse_mass);
  const BodyInertia& body = particles.body_state(i).body;
  return 1 / body.mass + turning_mobility(particles, i, longest_lever(particles, i));
}

void Findings::merge(const Findings& other) {
  ratio = std::max(ratio, other.ratio);
  rebound_speed = std::max(rebound_speed, other.rebound_speed);
  free_acceleration = std::max(free_acceleration, other.free_acceleration);
  bodies += other.bodies;
  contact_ends += other.contact_ends;
  sum_of_exponents += other.sum_of_exponents;
}

double Findings::energy_of_jam() const {
  // Frictional spheres jam with four contacts each, and some rattle between them.
  constexpr std::int64_t least_coordination = 3;
  if (bodies == 0 || contact_ends < least_coordination * bodies) return 0;
  return std::exp2(static_cast<double>(sum_of_exponents) / static_cast<double>(contact_ends) + 0.5);
}

Findings ContactStability::survey(const Scene& scene, double dt) {
  // The threads cannot fetch anything from a device themselves.
  const Executor host;
  const ParticleView particles = scene.particles.view(host);
  const double* liquid = scene.liquid != nullptr ? scene.liquid->contents(host) : nullptr;
  const ThreadPartitions partitions = scene.particles.partitions();
  const std::vector<Wall*>& walls = scene.plan.walls.walls();
  std::vector<Rotation> frames;
  frames.reserve(walls.size());
  for (const Wall* wall : walls) frames.push_back(wall->surface().pose().rotation);

  sums_.resize(particles.size);
  std::vector<Findings> found(partitions.count());
  for_each_partition("survey contacts", partitions.count(), [&](int k) {
    PartitionSurvey survey(scene, particles, liquid, partitions[k], dt, sums_.data());
    if (scene.pair_model != nullptr) survey.add_pairs(scene.history.contacts(host, k));
    for (std::size_t w = 0; w < walls.size(); ++w) {
      survey.add_wall(*walls[w], walls[w]->partitions()[k].contacts(host), frames[w]);
    }
    found[k] = survey.finish();
  });
  Findings all;
  if (scene.particles.has_bodies()) all.ratio = ratio_of_bodies(scene.particles, sums_.data());
  for (const Findings& own : found) all.merge(own);
  return ranks::merged(all);
}

}  // namespace scree
