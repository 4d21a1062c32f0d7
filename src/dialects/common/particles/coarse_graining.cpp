#include "dialects/common/particles/coarse_graining.hpp"

#include "base/text.hpp"
#include "dialects/common.hpp"
#include "interactions/coarse_graining.hpp"
#include "population/distribution.hpp"
#include "walls/wall.hpp"

namespace scree {
namespace {

constexpr const char* coarse_graining_id = "coarsegraining:";

const CoarseGraining* coarse_graining_of(const Session& session) {
  const FixList& fixes = session.simulation.fixes();
  if (!fixes.has(coarse_graining_id)) return nullptr;
  return &fixes.get<CoarseGraining>(coarse_graining_id, "coarse-graining");
}

/// With these, a sample that is larger in every length has the same stresses at the same strains
/// and speeds. The others have a force or a surface energy among their constants, or a viscosity.
bool is_free_of_scale(const std::string& kind, const std::string& law) {
  if (kind == normal_kind) {
    return law == "hertz" || law == "hooke" || law == "hooke/stiffness" ||
           law == "hooke/hysteresis";
  }
  if (kind == cohesion_kind) return law == "sjkr" || law == "sjkr2";
  if (kind == tangential_kind) return law != "stick_slip";
  return kind != rolling_kind || law != "luding";
}

void define_coarse_graining(Session& session, const Arguments& a) {
  const FixList& fixes = session.simulation.fixes();
  if (fixes.has(coarse_graining_id) || !fixes.all<ParticleTemplate>().empty() ||
      !fixes.all<CommonWallModel>().empty() ||
      session.definitions.words_of(ObjectId::setting("pair style")) != nullptr) {
    throw Error("coarsegraining can be given once, before any template or contact model");
  }
  auto graining = std::make_unique<CoarseGraining>();
  for (const Value& factor : a.head.list("factor")) {
    if (factor.real() < 1) factor.place.fail("the factor must be at least 1");
    graining->factors.push_back(factor.real());
  }
  const std::string& check = a["model_check"].text;
  if (check == "warn") graining->check = CoarseGraining::Check::warn;
  if (check == "off") graining->check = CoarseGraining::Check::off;
  session.define_fix(coarse_graining_id, a.words, a.name, std::move(graining), 0,
                     Forces::depend_on_it);
}

}  // namespace

void add_coarse_graining_command(Session& session) {
  session.add(
      {"coarsegraining <factor:real~>",
       "Scales up all particle sizes by a factor, so that each simulated particle stands for "
       "factor³ real grains and fewer particles are needed.\n\n"
       "Give the sizes and properties of the real grains in the rest of the script; see "
       "[coarse-graining](theory/coarse-graining.md) for what is scaled. A factor must be at least "
       "1. Several factors apply to the particle types in order, and any further types get the "
       "largest.\n\n"
       "The command can be given once, before any template, `set diameter` or contact model. A "
       "restart file does not keep it.",
       {{"model_check <then:error|warn|off>",
         "What happens if a contact law is not scale-invariant, so that the larger particles would "
         "behave differently from the real grains: an error, a warning, or nothing.",
         "error"}},
       [&session](const Arguments& a) { define_coarse_graining(session, a); }});
}

double coarse_graining_factor(const Session& session, int type) {
  const CoarseGraining* graining = coarse_graining_of(session);
  return graining != nullptr ? graining->factor(type) : 1;
}

double coarse_graining_factor(const Session& session, int type, double own) {
  if (own != 1 && coarse_graining_of(session) != nullptr) {
    throw Error("give either the coarsegraining command or a template's own factor, not both");
  }
  return own * coarse_graining_factor(session, type);
}

std::vector<ParticleKind> coarse_grained(const Session& session,
                                         std::vector<ParticleKind> spheres) {
  for (ParticleKind& kind : spheres) {
    const double factor = coarse_graining_factor(session, kind.particle.type);
    kind.particle.radius *= factor;
    kind.least_radius *= factor;
    if (!kind.radii) continue;
    Spread& radii = *kind.radii;
    if (radii.shape == Spread::Shape::lognormal) {
      radii.first += std::log(factor);
    } else {
      radii.first *= factor;
      radii.second *= factor;
    }
  }
  return spheres;
}

void check_coarse_grained(Session& session, const ModelSettings& model) {
  const CoarseGraining* graining = coarse_graining_of(session);
  if (graining == nullptr || graining->check == CoarseGraining::Check::off ||
      std::ranges::max(graining->factors) == 1) {
    return;
  }
  std::vector<std::string> culprits;
  for (const auto& [kind, law] : model.laws) {
    if (!is_free_of_scale(kind, law)) culprits.push_back(law);
  }
  if (Switches(model.switches).on("viscous")) culprits.emplace_back("viscous on");
  if (culprits.empty()) return;
  const std::string text =
      fmt::format("coarse-grained particles do not behave as the true grains do under {}",
                  join(culprits, ", "));
  if (graining->check == CoarseGraining::Check::error) {
    throw Error("{}; calibrate for the larger size, and give coarsegraining 'model_check warn'",
                text);
  }
  session.log.warn_once(text, text);
}

}  // namespace scree
