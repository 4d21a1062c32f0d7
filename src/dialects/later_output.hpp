#pragma once

namespace scree {

class Interpreter;

/// Looks through the rest of the script for files that could not be written, so that a long run
/// does not come first. Where the command may never be reached, that is only a warning. The
/// other files are claimed, so that a second job cannot write them in the meantime.
void check_later_output_paths(Interpreter& interpreter);

}  // namespace scree
