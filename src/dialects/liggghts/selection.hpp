#pragma once

#include <functional>
#include <vector>

#include "dialects/session.hpp"
#include "particles/attributes.hpp"

namespace scree {

/// The particles for which `test(index)` holds, in the order of their IDs.
inline std::vector<Index> particles_where(const Session& session,
                                          const std::function<bool(Index)>& test) {
  std::vector<Index> chosen = members(session.simulation.particles(), all_particles);
  std::erase_if(chosen, std::not_fn(test));
  return chosen;
}

inline std::vector<Index> particles_in(const Session& session, const Region& region) {
  return particles_where(session, [&](Index i) {
    return region.contains(centre_of(session.simulation.particles(), i));
  });
}

/// The value of a number or a formula for each of these particles.
inline std::vector<double> values_for(Session& session, const Word& word,
                                      const std::vector<Index>& indices) {
  Expression expression = session.expression(word);
  expression.compile();
  return at(word.place, [&] {
    expression->refresh();
    std::vector<double> values(indices.size());
    std::ranges::transform(indices, values.begin(), [&](Index i) {
      return evaluate(*expression, session.simulation.particles(), i);
    });
    return values;
  });
}

}  // namespace scree
