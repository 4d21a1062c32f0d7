#pragma once

#include <string>

namespace scree {

class Session;

/// Writes a snapshot, and throws a `BlowUp` that adds its name and the likely cause to `message`.
[[noreturn]] void report_blow_up(Session& session, const std::string& message);

}  // namespace scree
