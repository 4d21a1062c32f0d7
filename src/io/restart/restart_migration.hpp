#pragma once

namespace scree {

struct State;

/// Brings the state from a restart file or checkpoint of an earlier `format` up to the present
/// one. What an earlier format never held, such as a fix's arguments, stays absent, and the part
/// takes it to be unchanged. All ranks call this, each with its own particles' rows.
void migrate(State& state, int format);

}  // namespace scree
