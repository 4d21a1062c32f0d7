#include "interactions/bonds/bond_pairing.hpp"

#include <algorithm>

#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// A half, by the list that it is in and its place there.
struct Offer {
  BondIds ids;
  Index list;
  Index place;
};

/// Calls `join(one, other)` in both orders for offers with the same IDs, and `leave(one)` for the
/// others.
template <class Join, class Leave>
void match_offers(std::vector<Offer>& offers, const Join& join, const Leave& leave) {
  std::ranges::sort(offers, {}, &Offer::ids);
  for (std::size_t k = 0; k < offers.size(); ++k) {
    if (k + 1 == offers.size() || offers[k].ids != offers[k + 1].ids) {
      leave(offers[k]);
      continue;
    }
    join(offers[k], offers[k + 1]);
    join(offers[k + 1], offers[k]);
    ++k;
  }
}

}  // namespace

std::vector<OtherHalf> pair_up(std::span<const HalfBond> halves) {
  std::vector<OtherHalf> found(halves.size());
  std::vector<Offer> offers;
  offers.reserve(halves.size());
  for (Index k = 0; k < std::ssize(halves); ++k)
    offers.push_back({halves[k].bond.ids, ranks::own(), k});
  ranks::PerRank<Offer> lonely(ranks::count());
  match_offers(
      offers,
      [&](const Offer& one, const Offer& other) { found[one.place] = {other.list, other.place}; },
      [&](const Offer& one) { lonely[ranks::holder_of(one.ids[0])].push_back(one); });
  if (ranks::count() == 1) return found;

  offers = ranks::deliver(std::move(lonely));
  ranks::PerRank<std::array<Index, 2>> answers(ranks::count());
  match_offers(
      offers,
      [&](const Offer& one, const Offer& other) {
        answers[one.list].push_back({one.place, other.list});
      },
      [](const Offer& /*one*/) {});
  for (const auto [place, rank] : ranks::deliver(std::move(answers))) found[place].rank = rank;
  return found;
}

}  // namespace scree
