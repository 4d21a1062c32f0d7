#include "contact/law_stages.hpp"
#include "contact/laws/coulomb.hpp"
#include "contact/laws/edinburgh.hpp"
#include "contact/laws/given_stiffness.hpp"
#include "contact/laws/hertz.hpp"
#include "contact/laws/hooke.hpp"
#include "contact/laws/hysteresis.hpp"
#include "contact/laws/liquid_bridge.hpp"
#include "contact/laws/rolling.hpp"
#include "contact/laws/sjkr.hpp"
#include "contact/laws/stick_slip.hpp"
#include "contact/laws/thornton_ning.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace scree {
namespace {

struct Entry {
  std::string_view kind;
  std::string_view name;
  std::unique_ptr<Stage> (*make)(Switches&);
};

template <template <class> class KindOfStage, class Law>
constexpr Entry entry() {
  return {KindOfStage<Law>::kind, Law::name, [](Switches& switches) -> std::unique_ptr<Stage> {
            return std::make_unique<KindOfStage<Law>>(switches);
          }};
}

constexpr std::array laws{
    entry<NormalStage, Hertz>(),
    entry<NormalStage, Hooke>(),
    entry<NormalStage, HertzStiffness>(),
    entry<NormalStage, HookeStiffness>(),
    entry<NormalStage, HookeHysteresis>(),
    entry<NormalStage, Luding>(),
    entry<NormalStage, Edinburgh>(),
    entry<NormalStage, ThorntonNing>(),
    entry<CohesionStage, Sjkr>(),
    entry<CohesionStage, Sjkr2>(),
    entry<BridgeStage, Easo>(),
    entry<BridgeStage, Washino>(),
    entry<TangentialStage, History>(),
    entry<TangentialStage, NoHistory>(),
    entry<TangentialStage, StickSlip>(),
    entry<RollingStage, Cdt>(),
    entry<RollingStage, Epsd>(),
    entry<RollingStage, Epsd2>(),
    entry<RollingStage, Epsd3>(),
};

}  // namespace

std::vector<std::string> law_names(std::string_view kind) {
  std::vector<std::string> names;
  for (const Entry& law : laws) {
    if (law.kind == kind) names.emplace_back(law.name);
  }
  return names;
}

std::unique_ptr<Stage> make_stage(std::string_view kind, std::string_view name,
                                  Switches& switches) {
  for (const Entry& law : laws) {
    if (law.kind == kind && law.name == name) return law.make(switches);
  }
  throw Error("'{} {}' is not supported; the choices are {}", kind, name,
              join(law_names(kind), ", "));
}

}  // namespace scree
