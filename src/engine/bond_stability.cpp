#include "engine/bond_stability.hpp"

#include "engine/contact_stability.hpp"
#include "interactions/bonds/bonds.hpp"
#include "math/random.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// A bond for small vibrations. A wall is an end with the index -1.
struct LinearBond {
  std::array<Index, 2> ends;
  Vec3 direction;
  std::array<double, 2> levers;
  const BondSprings<double>* springs;
};

class LinearBonds {
 public:
  explicit LinearBonds(const BondedSystem& system)
      : system_(system),
        pairs_(system.bonds.view(Executor(), system.particles, system.periods)),
        p_(pairs_.particles) {}

  /// In an order that depends on nothing but IDs.
  template <class Visit>
  void for_each_of(Index i, const Visit& visit) const {
    if (pairs_.count > 0) {
      for (Index n = pairs_.starts[i]; n < pairs_.starts[i + 1]; ++n) {
        const Index k = pairs_.entries[n] / 2;
        const auto [first, second] = pairs_.slots[k].ends;
        if (pairs_.is_intact(k))
          visit(linear({first, second}, pairs_.ends(k).branch, pairs_.springs[k]));
      }
    }
    for (const Wall* wall : system_.walls) {
      if (const WallBond* own = wall->bonds().of(i))
        visit(linear({i, -1}, own->branch, own->springs));
    }
  }

  /// Both are zero for what no load moves.
  [[nodiscard]] double inverse_mass(Index i) const {
    if (i < 0 || !responds(system_.mobility, p_.motion_groups(i))) return 0;
    return std::abs(p_.motion[i].signed_inverse_mass);
  }
  [[nodiscard]] double inverse_inertia(Index i) const {
    if (i < 0) return 0;
    return inverse_mass(i) / (p_.inertia_factor() * p_.inner_radius(i) * p_.inner_radius(i));
  }

  /// Each spring counts, for every motion that it resists, with the rate that it has by itself.
  [[nodiscard]] double bound_at(Index i, ByMode<double> BondSprings<double>::* kind) const {
    SymmetricMatrix moving;
    SymmetricMatrix turning;
    for_each_of(i, [&](const LinearBond& bond) {
      double by_mass = 0;
      double by_inertia = 0;
      double by_levers = 0;
      for (int end = 0; end < 2; ++end) {
        by_mass += inverse_mass(bond.ends[end]);
        by_inertia += inverse_inertia(bond.ends[end]);
        by_levers += bond.levers[end] * bond.levers[end] * inverse_inertia(bond.ends[end]);
      }
      const auto add = [&](SymmetricMatrix& sum, double along, double sideways) {
        for (int k = 0; k < 3; ++k) {
          sum.rows[k] +=
              sideways * unit_along(k) + ((along - sideways) * bond.direction[k]) * bond.direction;
        }
      };
      const ByMode<double>& k = bond.springs->*kind;
      const double shear = k.shear * (by_mass + by_levers);
      add(moving, k.axial * by_mass, shear);
      add(turning, k.twist * by_inertia, shear + k.bending * by_inertia);
    });
    return std::max(moving.bound_on_eigenvalues(), turning.bound_on_eigenvalues());
  }

  /// `BondStability::ratio` of the fastest mode, from below, by power iteration. Ghosts stand
  /// still.
  [[nodiscard]] double ratio_of_fastest_mode(double dt) const {
    std::vector<Displacement> now(p_.size);
    std::vector<Displacement> next(p_.size);
    for (Index i = 0; i < p_.size; ++i) {
      Random random(0, Random::Use::bond, 0, p_.id[i]);
      for (Vec3& part : now[i]) part = random.uniform({-1, -1, -1}, {1, 1, 1});
    }
    constexpr int iterations = 40;
    double growth = 1;
    for (int iteration = 0; iteration < iterations && growth > 0; ++iteration) {
      double squares = 0;
      for (Index i = 0; i < p_.size; ++i) {
        next[i] = {};
        if (p_.in(i, all_particles))
          for_each_of(i, [&](const LinearBond& bond) { add_response(bond, i, now, dt, next[i]); });
        squares += norm_squared(next[i][0]) + norm_squared(next[i][1]);
      }
      growth = std::sqrt(squares);
      for (Index i = 0; i < p_.size; ++i) now[i] = {next[i][0] / growth, next[i][1] / growth};
    }
    return growth;
  }

 private:
  /// A shift and a turn, each times the root of its inertia.
  using Displacement = std::array<Vec3, 2>;

  static LinearBond linear(const std::array<Index, 2>& ends, const Vec3& branch,
                           const BondSprings<double>& springs) {
    const double length = norm(branch);
    return {ends,
            unit_or_zero(branch),
            {springs.share * length, (1 - springs.share) * length},
            &springs};
  }

  void add_response(const LinearBond& bond, Index i, const std::vector<Displacement>& now,
                    double dt, Displacement& sum) const {
    const Vec3& n = bond.direction;
    Vec3 slip{};
    Vec3 turn{};
    for (int end = 0; end < 2; ++end) {
      const Index j = bond.ends[end];
      if (j < 0 || j >= p_.size) continue;
      const double sign = 1 - 2 * end;
      const Vec3 angle = std::sqrt(inverse_inertia(j)) * now[j][1];
      slip += (sign * std::sqrt(inverse_mass(j))) * now[j][0] - bond.levers[end] * cross(angle, n);
      turn += sign * angle;
    }
    const auto gain = [&](double ByMode<double>::* mode) {
      return BondStability{bond.springs->stiffness.*mode, bond.springs->damping.*mode}.ratio(dt);
    };
    using Modes = ByMode<double>;
    const Vec3 force =
        (gain(&Modes::axial) * dot(slip, n)) * n + gain(&Modes::shear) * across(slip, n);
    const Vec3 torque =
        (gain(&Modes::twist) * dot(turn, n)) * n + gain(&Modes::bending) * across(turn, n);
    const int end = bond.ends[0] == i ? 0 : 1;
    const double sign = 1 - 2 * end;
    sum[0] += (sign * std::sqrt(inverse_mass(i))) * force;
    sum[1] += std::sqrt(inverse_inertia(i)) * (sign * torque - bond.levers[end] * cross(n, force));
  }

  const BondedSystem& system_;
  BondView pairs_;
  const ParticleView& p_;
};

}  // namespace

double BondStability::longest_timestep() const {
  return 4 / (damping + std::sqrt(damping * damping + 4 * stiffness));
}

void BondStability::merge(const BondStability& other) {
  stiffness = std::max(stiffness, other.stiffness);
  damping = std::max(damping, other.damping);
}

BondStability BondStability::of(const BondedSystem& system) {
  if (!system.bonds.are_used()) return {};
  const LinearBonds bonds(system);
  const Particles& particles = system.particles;
  const auto at = [&](Index i) -> BondStability {
    if (!particles.in(i, all_particles) || bonds.inverse_mass(i) == 0) return {};
    return {bonds.bound_at(i, &BondSprings<double>::stiffness),
            bonds.bound_at(i, &BondSprings<double>::damping)};
  };
  BondStability found;
  for (Index i = 0; i < particles.size(); ++i) found.merge(at(i));
  for (Index body = 0; particles.has_bodies() && body < particles.bodies().size(); ++body) {
    BondStability sum;
    for (const Index i : particles.bodies().on(Executor())[body]) {
      const BondStability own = at(i);
      sum = {sum.stiffness + own.stiffness, sum.damping + own.damping};
    }
    found.merge(sum);
  }
  return ranks::merged(found);
}

std::string fault_of_bond_timestep(const BondedSystem& system, double dt) {
  const double safe = BondStability::of(system).longest_timestep();
  if (dt <= safe) return {};
  // The iteration may fall a little short.
  constexpr double suspect_ratio = 0.95;
  if (!ranks::any(LinearBonds(system).ratio_of_fastest_mode(dt) > suspect_ratio)) return {};
  return fmt::format(
      "the time step of {:g} is too long for the stiffness and damping of the {}, which will "
      "swing ever wider; keep it under {:.3g}, or choose it automatically",
      dt, system.bonds.has_separators() ? "bonds or the new fragments" : "bonds", safe);
}

}  // namespace scree
