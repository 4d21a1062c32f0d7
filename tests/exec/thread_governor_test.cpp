#include "exec/thread_governor.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

/// The time that 10 s of work take, in loops of a millisecond, if threads are so many times as
/// fast.
double seconds_with(double early_speed_up, double late_speed_up) {
  ThreadGovernor governor;
  double now = 0;
  for (int loop = 0; loop < 10'000; ++loop) {
    const double start = now;
    const bool has_threads = governor.allows_threads(now);
    const double speed_up = loop < 3000 ? early_speed_up : late_speed_up;
    now += 1e-3 / (has_threads ? speed_up : 1);
    if (has_threads) governor.note(start, now, 1e-3);
  }
  return now;
}

TEST(ThreadGovernor, KeepsThreadsThatPay) { EXPECT_NEAR(seconds_with(1.25, 1.25), 8, 1e-6); }

TEST(ThreadGovernor, DoesWithoutThreadsThatAreHeldUp) { EXPECT_LT(seconds_with(0.1, 0.1), 10.5); }

TEST(ThreadGovernor, GoesBackToThemOnceTheyAreFree) { EXPECT_LT(seconds_with(0.1, 10), 6); }

}  // namespace
}  // namespace scree
