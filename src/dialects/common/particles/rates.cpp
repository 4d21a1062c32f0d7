#include "dialects/common/particles/rates.hpp"

namespace scree {

std::vector<Keyword> insertion_rate_keywords() {
  return {{"particlerate <rate:value>",
           "The insertion rate, as a number of particles per unit time. A variable `v_name` is "
           "evaluated at each insertion event. Give either this or `massrate`."},
          {"massrate <rate:value>",
           "The insertion rate, as a mass per unit time. A variable `v_name` is evaluated at each "
           "insertion event. Give either this or `particlerate`."}};
}

InsertionRate insertion_rate_from(Session& session, const Arguments& a, const Mixture& mixture,
                                  double total, bool total_is_a_mass) {
  const Clause& clause = a.one_of({"particlerate", "massrate"});
  const Value& word = clause["rate"];
  InsertionRate rate{
      .total_particles = std::floor(total / (total_is_a_mass ? mixture.mean_mass() : 1)),
      .total_is_a_mass = total_is_a_mass,
      .amount_per_particle = clause.key == "massrate" ? mixture.mean_mass() : 1};
  if (word.text.starts_with("v_")) {
    rate.formula = session.global_expression(word);
    return rate;
  }
  if (word.real() <= 0)
    word.place.fail(fmt::format("<rate> must be positive, not '{}'", word.text));
  rate.particles_per_time = word.real() / rate.amount_per_particle;
  return rate;
}

}  // namespace scree
