#pragma once

#include <string>

namespace scree {

class BlowUp;
class Session;

/// Writes a snapshot, and throws a `BlowUp` that adds its name and the likely cause to `message`.
[[noreturn]] void report_blow_up(Session& session, const BlowUp& blow_up);

}  // namespace scree
