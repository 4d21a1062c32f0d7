#pragma once

#include <span>
#include <variant>

#include "interactions/law_roles.hpp"
#include "interactions/laws/coulomb.hpp"
#include "interactions/laws/edinburgh.hpp"
#include "interactions/laws/given_stiffness.hpp"
#include "interactions/laws/hertz.hpp"
#include "interactions/laws/hooke.hpp"
#include "interactions/laws/hysteresis.hpp"
#include "interactions/laws/liquid_bridge.hpp"
#include "interactions/laws/rolling.hpp"
#include "interactions/laws/sjkr.hpp"
#include "interactions/laws/stick_slip.hpp"
#include "interactions/laws/thornton_ning.hpp"

namespace scree {

// clang-format off
/// Every law, in its role.
using AnyLaw = std::variant<
    Normal<Hertz>,
    Normal<Hooke>,
    Normal<HertzStiffness>,
    Normal<HookeStiffness>,
    Normal<HookeHysteresis>,
    Normal<Luding>,
    Normal<Edinburgh>,
    Normal<ThorntonNing>,
    Cohesion<Sjkr>,
    Cohesion<Sjkr2>,
    Bridge<Easo>,
    Bridge<Washino>,
    Tangential<TangentialHistory>,
    Tangential<IncrementalHistory>,
    Tangential<NoHistory>,
    Tangential<StickSlip>,
    Rolling<Cdt>,
    Rolling<Epsd>,
    Rolling<Epsd2>,
    Rolling<Epsd3>>;
// clang-format on

/// A prepared stage as plain data, for a loop that takes one contact at a time.
struct LawData {
  AnyLaw law;
  /// Whole records for each material row, which start with the law's `Constants`.
  std::span<const Record> constants;
  int history_slot;
};

}  // namespace scree
