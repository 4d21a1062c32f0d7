#include "analysis/contact_sums.hpp"
#include "analysis/displacement.hpp"
#include "analysis/particle_energies.hpp"
#include "analysis/total_formulas.hpp"
#include "analysis/total_virial.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

Compute stress_of_each(const Engine& simulation, const Arguments& a, Groups group) {
  const std::vector<Value> terms = listed_words(a, "terms");
  for (const Value& term : terms) {
    check_choice(
        term, {"ke", "pair", "virial", "fix", "bond", "angle", "dihedral", "improper", "kspace"});
  }
  const auto has = [&](const char* term) {
    return terms.empty() || std::ranges::count(terms, term, &Value::text) > 0;
  };
  const VirialTerms chosen{.pairs = has("pair") || has("virial"), .motion = has("ke")};
  const auto virials = [&simulation, chosen] {
    const Particles& particles = simulation.particles();
    return contact_virials(particles,
                           chosen.pairs ? simulation.contacts(true, particles.has_clumps(), true)
                                        : std::vector<ContactReport>(),
                           chosen.motion);
  };
  Compute compute = for_members(columns_of(simulation, 6, virials), group);
  compute.sums = [&simulation, group,
                  chosen](const Selection& selection) -> std::optional<std::vector<double>> {
    if (simulation.particles().has_clumps()) return std::nullopt;
    const Virial total = total_virial(simulation, selection, group, chosen);
    return std::vector(total.begin(), total.end());
  };
  return compute;
}

/// The fields live as long as what holds them.
std::shared_ptr<const Origins> origins_for(Session& session, const Arguments& a) {
  session.require_box(a);
  return remember_positions(session.simulation.edit_labels(), session.simulation.setup().cell,
                            id_in(a));
}

Compute squared_displacement(Session& session, const Arguments& a, Groups group,
                             bool is_non_gaussian) {
  const Engine& simulation = session.simulation;
  const auto work_out = [&simulation, group, is_non_gaussian, without_drift = a["com"].yes(),
                         origins = origins_for(session, a)] {
    const Cell& cell = simulation.setup().cell;
    const auto [x, y, z, second, fourth] =
        displacement_moments(*origins, simulation.particles(), cell, group, without_drift);
    if (!is_non_gaussian) return std::vector{x, y, z, second};
    const double gaussian = (1 + 2.0 / cell.dimension) * second * second;
    return std::vector{second, fourth, gaussian > 0 ? fourth / gaussian - 1 : 0};
  };
  return of_numbers(simulation, is_non_gaussian ? 3 : 4, work_out);
}

}  // namespace

std::vector<Formula> displacements_since(Session& session, const Arguments& a) {
  const Engine& simulation = session.simulation;
  return columns_of(simulation, 4, [&simulation, origins = origins_for(session, a)] {
    return displacements_from(*origins, simulation.particles(), simulation.setup().cell);
  });
}

std::vector<ComputeStyle> particle_styles(Session& session) {
  const Engine& simulation = session.simulation;
  using Total = ParticleTotal::Kind;
  const auto energy = [&simulation](Total kind, Groups among = 0) {
    return [&simulation, kind, among](const Arguments&, Groups group) {
      return Compute{.whole = formula_for({kind, {among != 0 ? among : group}}, simulation),
                     .extensive = true};
    };
  };
  const auto or_half_a_step_on = [&simulation](auto now, Formula (*of_each)(const Engine&)) {
    return [&simulation, now, of_each](const Arguments& a, Groups group) {
      if (!a.has("halfstep")) return now(a, group);
      return Compute{.whole = formula_for_statistic(of_each(simulation), {group},
                                                    Statistics::Kind::sum, simulation),
                     .extensive = true};
    };
  };
  const Keyword halfstep{"halfstep",
                         "Takes the motion half a step on, as the present loads will make it."};
  const auto squares = [&session](bool is_non_gaussian) {
    return [&session, is_non_gaussian](const Arguments& a, Groups group) {
      return squared_displacement(session, a, group, is_non_gaussian);
    };
  };
  const Keyword drift{"com <on:switch>",
                      "First takes away the displacement of the group's centre of mass.", "no"};
  return {
      {"ke",
       "kinetic_energy",
       "A group's kinetic energy of translation.",
       "",
       or_half_a_step_on(energy(Total::kinetic_energy), kinetic_energy_half_a_step_on),
       {halfstep},
       {halfstep}},
      {"erotate", "rotational_energy", "A group's kinetic energy of rotation.", "",
       energy(Total::rotational_energy)},
      {"erotate/sphere",
       "",
       "The kinetic energy of rotation of a group's spheres about their own centres. Clumps are "
       "left out.",
       "",
       or_half_a_step_on(energy(Total::spin_energy_of_spheres), spin_energy_half_a_step_on),
       {halfstep}},
      {"ke/multisphere", "", "The kinetic energy of translation of all clumps.", "",
       energy(Total::kinetic_energy, in_a_clump)},
      {"erotate/multisphere", "", "The kinetic energy of rotation of all clumps.", "",
       energy(Total::spin_energy_of_clumps, in_a_clump)},
      {"msd",
       "mean_squared_displacement",
       "A group's mean squared [displacement](theory/measures.md#displacements) since now.",
       "x y z total",
       squares(false),
       {drift},
       {drift}},
      {"msd/nongauss",
       "non_gaussian_parameter",
       "The means of the second and the fourth power of a group's "
       "[displacements](theory/measures.md#displacements) since now, and their non-Gaussian parameter.",
       "second fourth parameter",
       squares(true),
       {drift},
       {drift}},
      {"ke/atom", "particle_kinetic_energy", "Each particle's kinetic energy of translation.", "",
       [](const Arguments&, Groups group) {
         return for_members({kinetic_energy_of_each()}, group);
       }},
      {"erotate/sphere/atom", "particle_rotational_energy",
       "Each particle's kinetic energy of rotation, ½Iω².", "",
       [&simulation](const Arguments&, Groups group) {
         return for_members({spin_energy_of_each(simulation)}, group);
       }},
      {"displace/atom", "displacement", "Each particle's displacement since now.", "x y z length",
       [&session](const Arguments& a, Groups group) {
         return for_members(displacements_since(session, a), group);
       }},
      {"stress/atom <word:word...>",
       "particle_stress",
       "Each particle's stress times its volume, negative in compression. Give `ke` or `pair` for "
       "only that part. A clump adds what it carries between its spheres. Walls add nothing else.",
       "xx yy zz xy xz yz",
       [&simulation](const Arguments& a, Groups group) {
         return stress_of_each(simulation, a, group);
       },
       {},
       {{"terms <terms:list>", "`ke` or `pair`. By default both."}}}};
}

}  // namespace scree
