#pragma once

#include "domain/cell.hpp"
#include "engine/blow_up.hpp"
#include "exec/mirrored.hpp"
#include "neighbours/skin.hpp"
#include "particles/chunk.hpp"
#include "particles/step_reduction.hpp"

// The kernels that look at particles once they have moved.

namespace scree {

/// Wraps particles into a periodic box, and removes those that have left it otherwise. It notes how
/// far any has come from where it was at the last rebuild.
void check_motion(const Chunk& chunk, const Cell& cell, double shrinkage, const LeapLimit& limit,
                  Mirrored<Record>& built_positions, Mirrored<StepReduction>& reductions);
/// Only the first, before there are lists.
void wrap_all(Particles& particles, const Cell& cell, Mirrored<StepReduction>& reductions);

void clear_loads(const Chunk& chunk);
/// Each scalar bounds the squares of the particle's way and of the box's shrinkage, added up, under
/// which the particle is still inside.
void note_positions(const Particles& particles, const Cell& cell,
                    Mirrored<Record>& built_positions);
/// For new lists, from which no particle has moved yet.
void forget_motion(const Executor& exec, Mirrored<StepReduction>& reductions);

/// Halts its task if the lists have expired, or if something is wrong. It leaves all findings in
/// the first reduction. Bodies may be `slippage` nearer than they seem.
void review_step(const Executor& task, Mirrored<StepReduction>& reductions, Mirrored<Skin>& skin,
                 double slippage);

}  // namespace scree
