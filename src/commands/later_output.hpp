#pragma once

namespace scree {

class Interpreter;

/// Looks through the rest of the script for files that could not be written, so that a long run
/// does not come first. Where the command may never be reached, that is only a warning.
void check_later_output_paths(Interpreter& interpreter);

}  // namespace scree
