#include "analysis/friction_census.hpp"

#include "engine/engine.hpp"
#include "interactions/pair_list.hpp"
#include "parallel/ranks.hpp"
#include "walls/wall.hpp"

namespace scree {

FrictionCensus friction_census(const Engine& simulation, bool pairs, bool walls) {
  FrictionCensus census;
  if (pairs) {
    for (const FrictionState state : simulation.pairs().friction_states(simulation.particles())) {
      census.add(state);
    }
  }
  for (const Wall* wall : simulation.walls()) {
    const FrictionReader read = wall->friction_reader();
    if (walls) {
      wall->for_each_contact(
          [&](const WallContact& contact) { census.add(read(contact.history.data())); });
    }
  }
  return ranks::merged(census);
}

}  // namespace scree
