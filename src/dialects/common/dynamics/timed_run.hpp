#pragma once

#include "dialects/session.hpp"

namespace scree {

/// Runs for a time, or up to it. `steps_for` rounds a time to steps if the time step is fixed.
void run_for_time(Session& session, const Value& time, bool is_target,
                  Step (*steps_for)(double time, double dt),
                  const std::vector<std::unique_ptr<Observer>>& observers, const Goal& goal = {});

[[noreturn]] void refuse_past_target(const Clock& clock, const Value& target);

/// For an `endless` run whose steps vary.
Span span_of_time(const Clock& clock, double length);

}  // namespace scree
