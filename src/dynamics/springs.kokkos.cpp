#include "dynamics/springs.hpp"

#include "base/state.hpp"
#include "dynamics/step_sums.kokkos.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

/// The sums of m x, m y, m z, m and m r².
using MassMoments = std::array<double, 5>;

/// From where a spring pulls to the sphere's centre. It holds a clump at its centre of mass, and a
/// rigid body at the spheres of its group.
KOKKOS_INLINE_FUNCTION Vec3 arm_from_hold(const ParticleView& p, Index i) {
  return p.clump_type(i) > 0 ? p.arm(i) : Vec3{};
}

KOKKOS_INLINE_FUNCTION Vec3 place_of_hold(const Cell& cell, const ParticleView& p, Index i) {
  return cell.unwrapped(p.sphere[i].centre, p.image[i]) - arm_from_hold(p, i);
}

KOKKOS_INLINE_FUNCTION void pull_body(const ParticleView& p, Index i, const Vec3& force) {
  p.load[i].force.vector += force;
  if (p.in(i, in_a_body)) p.load[i].torque.vector -= cross(arm_from_hold(p, i), force);
}

struct MomentsOfMass {
  Cell cell;

  KOKKOS_INLINE_FUNCTION MassMoments operator()(const ParticleView& p, Index i) const {
    const Vec3 x = place_of_hold(cell, p, i);
    const double m = p.mass[i];
    return {m * x.x, m * x.y, m * x.z, m, m * norm_squared(x)};
  }
};

struct MassSpread {
  double mass = 0;
  Vec3 centre{};
  double gyration_radius = 0;

  KOKKOS_INLINE_FUNCTION static MassSpread of(const MassMoments& sums) {
    const double mass = sums[3];
    if (mass == 0) return {};
    const Vec3 centre = Vec3{sums[0], sums[1], sums[2]} / mass;
    return {mass, centre, std::sqrt(std::max(0.0, sums[4] / mass - norm_squared(centre)))};
  }
  static MassSpread of(const Particles& particles, Groups group, const Cell& cell) {
    return of(sums_over<5>(particles, {group}, MomentsOfMass{cell}));
  }
};

struct SpringLaw {
  bool has_partner;
  double stiffness;
  Vec3 point;
  Vec3 axes;
  double rest_length;

  struct Stretch {
    double extension = 0;
    /// On the first group.
    Vec3 force{};
  };

  /// It is slack while a group is empty.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Stretch between(const MassSpread& own,
                                                       const MassSpread& other) const {
    if (own.mass == 0 || (has_partner && other.mass == 0)) return {};
    const Vec3 span = scaled((has_partner ? other.centre - point : point) - own.centre, axes);
    const double extension = norm(span) - rest_length;
    return {extension, stiffness * extension * unit_or_zero(span)};
  }
};

struct PullGroups {
  ParticleView p;
  Groups group;
  Groups partner;
  SpringLaw law;
  const MassMoments* of_group;
  const MassMoments* of_partner;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!p.in(i, group | partner)) return;
    const MassSpread own = MassSpread::of(*of_group);
    const MassSpread other = law.has_partner ? MassSpread::of(*of_partner) : MassSpread{};
    const Vec3 force = law.between(own, other).force;
    if (p.in(i, group)) pull_body(p, i, (p.mass[i] / own.mass) * force);
    if (p.in(i, partner)) pull_body(p, i, (-p.mass[i] / other.mass) * force);
  }
};

class GroupSpring final : public BodyForce {
 public:
  GroupSpring(const SpringSettings& settings, const Particles& particles, const Cell& cell)
      : group_(settings.group),
        partner_(settings.partner.value_or(0)),
        law_{settings.partner.has_value(), settings.stiffness, settings.point, settings.axes,
             settings.rest_length},
        particles_(particles),
        cell_(cell) {}

  ParticleOperation operation(const Pass& /*pass*/) override {
    of_group_.take(particles_, {group_}, MomentsOfMass{cell_});
    if (law_.has_partner) of_partner_.take(particles_, {partner_}, MomentsOfMass{cell_});
    return {[this](const Chunk& chunk) {
      for_each(chunk, "spring",
               PullGroups{chunk.particles(writes::load), group_, partner_, law_,
                          of_group_.on(chunk.exec),
                          law_.has_partner ? of_partner_.on(chunk.exec) : nullptr});
    }};
  }

  [[nodiscard]] double frequency(double /*mobility*/) const override {
    double mobility = 0;
    for (const Groups group : {group_, partner_}) {
      const double mass = total_mass(particles_, {group});
      if (mass > 0) mobility += 1 / mass;
    }
    return std::sqrt(std::abs(law_.stiffness) * mobility);
  }

  [[nodiscard]] bool has_energy() const override { return true; }
  [[nodiscard]] double energy(const Particles& /*particles*/, const Cell& /*cell*/) override {
    const double extension = stretch().extension;
    return law_.stiffness * extension * extension / 2;
  }

  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"fx", "fy", "fz", "tension"};
  }
  [[nodiscard]] std::vector<double> outputs() const override {
    const auto [extension, force] = stretch();
    return {force.x, force.y, force.z, law_.stiffness * extension};
  }

 private:
  [[nodiscard]] SpringLaw::Stretch stretch() const {
    const MassSpread own = MassSpread::of(particles_, group_, cell_);
    return law_.between(own, law_.has_partner ? MassSpread::of(particles_, partner_, cell_) : own);
  }

  Groups group_;
  Groups partner_;
  SpringLaw law_;
  const Particles& particles_;
  const Cell& cell_;
  StepSums<5> of_group_;
  StepSums<5> of_partner_;
};

struct PullToGyrationRadius {
  ParticleView p;
  Cell cell;
  Groups group;
  double stiffness;
  double radius;
  const MassMoments* moments;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!p.in(i, group)) return;
    const MassSpread all = MassSpread::of(*moments);
    if (all.gyration_radius == 0) return;
    const double factor = 2 * stiffness * (radius / all.gyration_radius - 1) * p.mass[i] / all.mass;
    pull_body(p, i, factor * (place_of_hold(cell, p, i) - all.centre));
  }
};

class GyrationSpring final : public BodyForce {
 public:
  GyrationSpring(Groups group, double stiffness, std::optional<double> radius,
                 const Particles& particles, const Cell& cell)
      : group_(group),
        stiffness_(stiffness),
        is_radius_given_(radius.has_value()),
        radius_(radius),
        particles_(particles),
        cell_(cell) {}

  void prepare(const Particles& particles, int /*type_count*/) override {
    if (!radius_) radius_ = MassSpread::of(particles, group_, cell_).gyration_radius;
  }

  ParticleOperation operation(const Pass& /*pass*/) override {
    moments_.take(particles_, {group_}, MomentsOfMass{cell_});
    return {[this, cell = cell_](const Chunk& chunk) {
      for_each(chunk, "gyration spring",
               PullToGyrationRadius{chunk.particles(writes::load), cell, group_, stiffness_,
                                    radius_.value_or(0), moments_.on(chunk.exec)});
    }};
  }

  [[nodiscard]] double frequency(double /*mobility*/) const override {
    const double mass = total_mass(particles_, {group_});
    return mass > 0 ? std::sqrt(2 * std::abs(stiffness_) / mass) : 0;
  }

  [[nodiscard]] bool has_energy() const override { return true; }
  [[nodiscard]] double energy(const Particles& particles, const Cell& cell) override {
    const MassSpread all = MassSpread::of(particles, group_, cell);
    if (!radius_ || all.mass == 0) return 0;
    const double excess = all.gyration_radius - *radius_;
    return stiffness_ * excess * excess;
  }

  void save(State& state) const override {
    if (!is_radius_given_ && radius_) state.put("gyration_radius", *radius_);
  }
  void load(const State& state) override {
    if (!is_radius_given_ && state.tables.contains("gyration_radius")) {
      radius_ = state.get("gyration_radius");
    }
  }

 private:
  Groups group_;
  double stiffness_;
  bool is_radius_given_;
  std::optional<double> radius_;
  const Particles& particles_;
  const Cell& cell_;
  StepSums<5> moments_;
};

/// Infinite for a particle that has none yet.
template <class Number>
struct Anchors {
  Cell cell;
  Vec3 axes;
  std::array<Number*, 3> places;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool lacks(Index i) const {
    return places[0][i] == infinity;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vec3 offset(const ParticleView& p, Index i) const {
    if (lacks(i)) return {};
    const Vec3 anchor{places[0][i], places[1][i], places[2][i]};
    return scaled(cell.unwrapped(p.sphere[i].centre, p.image[i]) - anchor, axes);
  }
};

struct PullToAnchor {
  ParticleView p;
  Groups group;
  double stiffness;
  Anchors<double> anchors;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!p.in(i, group)) return;
    if (anchors.lacks(i)) {
      const Vec3 here = anchors.cell.unwrapped(p.sphere[i].centre, p.image[i]);
      for (int k = 0; k < 3; ++k) anchors.places[k][i] = here[k];
    }
    p.load[i].force.vector -= stiffness * anchors.offset(p, i);
  }
};

struct SquareOfOffset {
  Anchors<const double> anchors;

  KOKKOS_INLINE_FUNCTION double operator()(const ParticleView& p, Index i) const {
    return norm_squared(anchors.offset(p, i));
  }
};

class SelfSprings final : public BodyForce {
 public:
  SelfSprings(SelfSpringSettings settings, Particles& particles, const Cell& cell)
      : settings_(std::move(settings)), cell_(cell) {
    for (int k = 0; k < 3; ++k) {
      const std::string name = anchor_field(settings_.id, k);
      const bool fills = settings_.replaces_another || particles.find_extra_field(name) == nullptr;
      Field<double>& field = *(anchors_[k] = particles.extra_field(name, infinity));
      field.inheritance = static_cast<Inheritance>(k);
      for (Index i = 0; fills && i < particles.size(); ++i) {
        field[i] = particles.in(i, settings_.group)
                       ? cell.unwrapped(particles.sphere[i].centre, particles.image[i])[k]
                       : infinity;
      }
    }
  }

  ParticleOperation operation(const Pass& /*pass*/) override {
    return {[this, cell = cell_](const Chunk& chunk) {
      const auto& [x, y, z] = anchors_;
      const Executor& exec = chunk.exec;
      for_each(
          chunk, "springs to anchors",
          PullToAnchor{chunk.particles(writes::load),
                       settings_.group,
                       settings_.stiffness,
                       {cell, settings_.axes, {x->write(exec), y->write(exec), z->write(exec)}}});
    }};
  }

  [[nodiscard]] double frequency(double mobility) const override {
    return std::sqrt(std::abs(settings_.stiffness) * mobility);
  }

  [[nodiscard]] bool has_energy() const override { return true; }
  [[nodiscard]] double energy(const Particles& particles, const Cell& cell) override {
    const auto& [x, y, z] = anchors_;
    const Executor& exec = particles.executor();
    exec.wait();
    const SquareOfOffset square{
        {cell, settings_.axes, {x->read(exec), y->read(exec), z->read(exec)}}};
    return settings_.stiffness * sum_over(particles, {settings_.group}, square) / 2;
  }

 private:
  SelfSpringSettings settings_;
  const Cell& cell_;
  std::array<std::shared_ptr<Field<double>>, 3> anchors_;
};

}  // namespace

std::unique_ptr<BodyForce> make_spring(const SpringSettings& settings, const Particles& particles,
                                       const Cell& cell) {
  return std::make_unique<GroupSpring>(settings, particles, cell);
}

std::unique_ptr<BodyForce> make_self_springs(SelfSpringSettings settings, Particles& particles,
                                             const Cell& cell) {
  return std::make_unique<SelfSprings>(std::move(settings), particles, cell);
}

std::unique_ptr<BodyForce> make_gyration_spring(Groups group, double stiffness,
                                                std::optional<double> radius,
                                                const Particles& particles, const Cell& cell) {
  return std::make_unique<GyrationSpring>(group, stiffness, radius, particles, cell);
}

std::string anchor_field(const std::string& id, int axis) {
  return fmt::format("{}_anchor_of_{}", "xyz"[axis], id);
}

}  // namespace scree
