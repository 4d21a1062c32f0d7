#include "dynamics/region_wall.hpp"

#include "domain/region_faces.hpp"
#include "dynamics/step_sums.kokkos.hpp"
#include "math/real.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

struct WallPotential {
  using Form = RegionWallSettings::Potential;

  Form form;
  double epsilon;
  double sigma;
  double cutoff;

  KOKKOS_INLINE_FUNCTION static double cubed(double x) { return x * x * x; }
  KOKKOS_INLINE_FUNCTION static double sixth(double x) { return cubed(x) * cubed(x); }

  /// A centre must stay further from the wall than this.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double core(double radius) const {
    return form == Form::colloid ? radius : 0;
  }

  /// At the distance `r`, before the shift that makes it zero at the cutoff.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double energy(double r, double radius) const {
    const double s = cubed(sigma / r);
    if (form == Form::lj93) return epsilon * (2 * cubed(s) / 15 - s);
    if (form == Form::lj126) return 4 * epsilon * s * s * (s * s - 1);
    if (form == Form::harmonic) return epsilon * (cutoff - r) * (cutoff - r);
    const double near = r - radius;
    const double far = r + radius;
    const double repulsion =
        sixth(sigma / near) * (7 * radius - r) / near + sixth(sigma / far) * (7 * radius + r) / far;
    const double attraction = 2 * radius * r / (near * far) + logarithm(near / far);
    return epsilon * (repulsion / 7560 - attraction / 6);
  }

  /// Away from the wall.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double force(double r, double radius) const {
    const double s = cubed(sigma / r);
    if (form == Form::lj93) return epsilon * (6 * cubed(s) / 5 - 3 * s) / r;
    if (form == Form::lj126) return 24 * epsilon * s * s * (2 * s * s - 1) / r;
    if (form == Form::harmonic) return 2 * epsilon * (cutoff - r);
    const double near = r - radius;
    const double far = r + radius;
    const double repulsion = sixth(sigma / near) * (8 * radius - r) / (near * near) +
                             sixth(sigma / far) * (8 * radius + r) / (far * far);
    return epsilon * (repulsion / 1260 - 2 * cubed(radius) / (3 * near * near * far * far));
  }
};

struct PushOfRegion {
  RegionView region;
  WallPotential potential;

  /// Calls `visit(normal, distance)` for the faces that act. False if the sphere is beyond one.
  template <class Visit>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool meets(const Sphere& sphere, const Visit& visit) const {
    const double depth = depth_by(region.nodes, sphere.centre);
    if (depth < 0) return false;
    const double core = potential.core(sphere.radius);
    if (depth >= potential.cutoff) return depth > core;
    // Between the parts of a union, the depth is zero far from any wall.
    bool is_clear = depth > 0 || region.nodes.size() > 2;
    for_each_face_near(region.nodes, sphere.centre, potential.cutoff,
                       [&](const Vec3& normal, double distance) {
                         is_clear = is_clear && distance > core;
                         if (distance > core) visit(normal, distance);
                       });
    return is_clear;
  }

  /// The force on the wall, and the energy.
  KOKKOS_INLINE_FUNCTION std::array<double, 4> operator()(const ParticleView& p, Index i) const {
    const double radius = p.sphere[i].radius;
    Vec3 force{};
    double energy = 0;
    const bool is_clear = meets(p.sphere[i], [&](const Vec3& normal, double distance) {
      force -= potential.force(distance, radius) * normal;
      energy += potential.energy(distance, radius) - potential.energy(potential.cutoff, radius);
    });
    if (!is_clear) return {};
    return {force.x, force.y, force.z, energy};
  }
};

struct AddPushOfRegion {
  ParticleView p;
  Groups group;
  PushOfRegion push;
  Halt halt;
  const Complaint* complaint;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!p.in(i, group)) return;
    const Sphere& sphere = p.sphere[i];
    Vec3& force = p.load[i].force.vector;
    const bool is_clear = push.meets(sphere, [&](const Vec3& normal, double distance) {
      force += push.potential.force(distance, sphere.radius) * normal;
    });
    if (!is_clear) fail(halt, complaint, static_cast<double>(p.id[i]));
  }
};

class RegionWall final : public BodyForce {
 public:
  RegionWall(RegionWallSettings settings, const Particles& particles)
      : group_(settings.group),
        region_(std::move(settings.region)),
        potential_{settings.potential, settings.epsilon, settings.sigma, settings.cutoff},
        particles_(particles) {
    if (!region_.change()) require_plain_shapes();
  }

  void prepare(const Particles& /*particles*/, int /*type_count*/) override {
    require_plain_shapes();
  }

  ParticleOperation operation(const Pass& /*pass*/) override {
    return {[this, now = region_.present()](const Chunk& chunk) {
      for_each(chunk, "region wall",
               AddPushOfRegion{chunk.particles(writes::load),
                               group_,
                               {now.on(chunk.exec), potential_},
                               chunk.exec.halt(),
                               &complaint_});
    }};
  }

  [[nodiscard]] double frequency(double mobility) const override {
    if (potential_.form != WallPotential::Form::harmonic) {
      throw Error(
          "the stiffness of this wall's potential is unbounded, so no automatic time step can be "
          "chosen; give a fixed time step, or use the potential 'harmonic'");
    }
    return std::sqrt(2 * std::abs(potential_.epsilon) * mobility);
  }

  [[nodiscard]] bool has_energy() const override { return true; }
  [[nodiscard]] double energy(const Particles& /*particles*/, const Cell& /*cell*/) override {
    return totals()[3];
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"fx", "fy", "fz"};
  }
  [[nodiscard]] std::vector<double> outputs() const override {
    const auto [x, y, z, energy] = totals();
    return {x, y, z};
  }

 private:
  void require_plain_shapes() const {
    if (region_.present().is_portable()) return;
    throw Error(
        "a region of tetrahedra, or of unions and intersections nested {} deep, cannot be a wall; "
        "use a mesh with `fix wall/gran`",
        RegionNode::deepest_stack);
  }

  [[nodiscard]] std::array<double, 4> totals() const {
    require_plain_shapes();
    const RegionView view = region_.present().on(particles_.executor());
    return sums_over<4>(particles_, {group_}, PushOfRegion{view, potential_});
  }

  Groups group_;
  Region region_;
  WallPotential potential_;
  const Particles& particles_;
  Complaint complaint_ = [](const std::array<double, 3>& numbers) {
    throw Error(
        "particle {:.0f} has reached the surface of the region, or lies outside it; start all "
        "particles inside, and make the wall's strength and cutoff large enough to stop them",
        numbers[0]);
  };
};

}  // namespace

std::unique_ptr<BodyForce> make_region_wall(RegionWallSettings settings,
                                            const Particles& particles) {
  return std::make_unique<RegionWall>(std::move(settings), particles);
}

}  // namespace scree
