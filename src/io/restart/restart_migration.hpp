#pragma once

namespace scree {

struct State;

/// Brings the state from a restart file or checkpoint of an earlier `format` up to the schema in
/// docs/reference/restart-format.md, so that loaders know only that. What an earlier format cannot
/// tell, such as a fix's arguments, is optional there. All ranks call this, each with its own
/// particles' rows.
void migrate(State& state, int format);

}  // namespace scree
