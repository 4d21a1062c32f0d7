#pragma once

#include "analysis/statistics.hpp"
#include "particles/totals.hpp"

// Formulas that reduce the particles to one number. A device publishes them where it can.
namespace scree {

class Engine;

Formula formula_for(const ParticleTotal& total, const Engine& simulation);
Formula formula_for_statistic(Formula of, const Selection& selection, Statistics::Kind kind,
                              const Engine& simulation);
/// What that formula publishes.
Formula::Address publish_statistic(Formula& of, const Selection& selection, Statistics::Kind kind,
                                   const Engine& simulation);

}  // namespace scree
