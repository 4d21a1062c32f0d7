#include "dynamics/friction_reduction.hpp"

#include <algorithm>
#include <cmath>

#include "base/state.hpp"

namespace scree {
namespace {

/// By how much the loosest sample may be denser than is wanted.
constexpr double tolerance = 0.005;
/// The void ratio changes fastest at low friction, so the steps shrink with it.
constexpr double share_of_a_step = 0.005;
constexpr double least_step = 1e-4;
constexpr std::int64_t patience = 1000;

}  // namespace

void FrictionReduction::follow(double void_ratio, bool is_at_rest) {
  if (is_done_) return;
  if (void_ratio <= wanted_ && factor_ < 1) {
    is_done_ = true;
    return;
  }
  if (!is_at_rest) return;
  if (void_ratio < wanted_ - tolerance) {
    throw Error(
        "the sample has come to rest at a void ratio of {:.4g}, so it cannot reach the target of "
        "{:g}; a looser sample needs more friction or stiffer particles",
        void_ratio, wanted_);
  }
  is_done_ = void_ratio <= wanted_;
  if (factor_ == 0 && ++vain_looks_ > patience) {
    throw Error(
        "even without friction the sample has a void ratio of {:.4g}, so it cannot reach the "
        "target of {:g}",
        void_ratio, wanted_);
  }
  factor_ = std::max(0.0, factor_ - std::max(share_of_a_step * factor_, least_step));
}

void FrictionReduction::save(State& state) const {
  state.put("friction_factor", factor_);
  state.put_integer("has_void_ratio", is_done_ ? 1 : 0);
  state.put_integer("vain_looks", vain_looks_);
}

void FrictionReduction::load(const State& state) {
  factor_ = state.get("friction_factor");
  if (std::isnan(factor_) || factor_ < 0 || factor_ > 1)
    throw Error("the saved friction reduction factor is not valid");
  is_done_ = state.integer("has_void_ratio") != 0;
  vain_looks_ = state.integer("vain_looks");
}

}  // namespace scree
