#include "analysis/friction_census.hpp"

#include "engine/engine.hpp"
#include "interactions/contact_history.kokkos.hpp"
#include "parallel/ranks.hpp"
#include "walls/wall.kokkos.hpp"

namespace scree {
namespace {

FrictionCensus census_of_pairs(const Particles& particles, const ContactHistory& history) {
  const FrictionReader read = history.friction_reader();
  if (!history.is_listed()) {
    FrictionCensus census;
    for (const ContactHistory::Saved& contact : history.own_contacts(particles))
      census.add(read(contact.history));
    return census;
  }
  const Groups* groups = particles.groups.read(particles.executor());
  const auto add =
      KOKKOS_LAMBDA(FrictionCensus & census, const PairContacts& contacts, Index slot) {
    const Index first = contacts.pairs[slot].first;
    if (contacts.particles.contains(first) && groups[first] != 0)
      census.add(read(contacts.history(slot)));
  };
  return reduce_contacts<FrictionCensus>(particles.executor(), "friction census", history, add);
}

}  // namespace

FrictionCensus friction_census(const Engine& simulation, bool pairs, bool walls) {
  const Particles& particles = simulation.particles();
  FrictionCensus census =
      pairs ? census_of_pairs(particles, simulation.contact_history()) : FrictionCensus{};
  for (const Wall* wall : walls ? simulation.walls() : std::vector<Wall*>()) {
    const FrictionReader read = wall->friction_reader();
    const auto add = KOKKOS_LAMBDA(FrictionCensus & total, const WallContact& contact) {
      total.add(read(contact.history.data()));
    };
    census.merge(
        reduce_contacts<FrictionCensus>(particles.executor(), "friction census", *wall, add));
  }
  return ranks::merged(census);
}

}  // namespace scree
