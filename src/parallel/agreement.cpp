#include "parallel/agreement.hpp"

#include <algorithm>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/finally.hpp"
#include "parallel/world.hpp"

namespace scree::ranks {
namespace {

using SteadyClock = std::chrono::steady_clock;

enum class Outcome : std::uint8_t { finished, failed, left_waiting };

struct Arrival {
  Outcome outcome;
  /// From an action within another, such as a callback.
  bool is_nested = false;
  /// For one that starts a call, and has not finished an action.
  CallHashes call;
};

struct Verdict {
  /// That of the first rank that failed, if any did.
  std::optional<std::string> message;
  bool is_out_of_step = false;
};

Verdict verdict_on_calls(const std::vector<Arrival>& all) {
  const auto differ_in = [&](std::int64_t CallHashes::* part) {
    return std::ranges::any_of(
        all, [&](const Arrival& other) { return other.call.*part != all[0].call.*part; });
  };
  if (differ_in(&CallHashes::function)) {
    return {
        "the ranks have made different calls, as when only rank 0 reads a result; all ranks of "
        "a simulation must make each call",
        true};
  }
  if (!differ_in(&CallHashes::arguments)) return {};
  return {
      "the ranks have given different values to this call; all must give the same, so seed any "
      "random numbers, and broadcast what only one rank knows"};
}

/// Every rank comes here once for each action, however that ended. One that failed first sends all
/// others an empty alarm, which brings those that wait for it.
Verdict meet(const Arrival& arrival, std::string message) {
  const World& own = world();
  std::vector<MPI_Request> alarms;
  for (int rank = 0; arrival.outcome == Outcome::failed && rank < own.size; ++rank) {
    if (rank == own.rank) continue;
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, own.alarm, &alarms.emplace_back());
  }
  std::vector<Arrival> all(own.size);
  std::vector<MPI_Request> gathering(1);
  MPI_Iallgather(&arrival, sizeof arrival, MPI_BYTE, all.data(), sizeof arrival, MPI_BYTE,
                 own.alarm, gathering.data());
  for (int done = 0;; std::this_thread::yield()) {
    MPI_Test(gathering.data(), &done, MPI_STATUS_IGNORE);
    if (done != 0) break;
  }
  const auto first = std::ranges::find(all, Outcome::failed, &Arrival::outcome);
  if (first == all.end()) return verdict_on_calls(all);
  for (int rank = 0; rank < own.size; ++rank) {
    if (rank == own.rank || all[rank].outcome != Outcome::failed) continue;
    MPI_Irecv(nullptr, 0, MPI_BYTE, rank, 0, own.alarm, &alarms.emplace_back());
  }
  MPI_Waitall(static_cast<int>(alarms.size()), alarms.data(), MPI_STATUSES_IGNORE);
  const auto sender = static_cast<int>(first - all.begin());
  auto length = static_cast<int>(message.size());
  MPI_Bcast(&length, 1, MPI_INT, sender, own.alarm);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, sender, own.alarm);
  const auto is_elsewhere = [&](const Arrival& other) {
    return other.outcome == Outcome::left_waiting || other.call.function != 0 ||
           other.is_nested != first->is_nested;
  };
  return {std::move(message), std::ranges::any_of(all, is_elsewhere)};
}

[[noreturn]] void fall_out_of_step(const Verdict& verdict) {
  world().is_out_of_step = true;
  throw OutOfStep(verdict.message.value_or(""));
}

/// A waiting rank meets the others from within its wait, so that its buffers last until all have
/// stopped sending.
std::function<void()> failure_listener() {
  return [heard = SteadyClock::time_point()]() mutable {
    if (world().is_out_of_step) fall_out_of_step({"another rank has failed"});
    int arrived = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, world().alarm, &arrived, MPI_STATUS_IGNORE);
    if (arrived == 0) return;
    if (heard == SteadyClock::time_point()) heard = SteadyClock::now();
    if (SteadyClock::now() > heard + failure_grace)
      fall_out_of_step(meet({Outcome::left_waiting}, {}));
  };
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "another rank has thrown an exception";
  }
}

}  // namespace

void agree_on_call(const CallHashes& call) {
  // The action that follows says so.
  if (world().size == 1 || world().is_out_of_step) return;
  const Verdict verdict = meet({Outcome::finished, false, call}, {});
  if (verdict.is_out_of_step) fall_out_of_step(verdict);
  if (verdict.message) throw Error("{}", *verdict.message);
}

void agree_on_outcome(const std::function<void()>& action) {
  World& own = world();
  if (own.size == 1) {
    action();
    return;
  }
  if (own.is_out_of_step) {
    throw OutOfStep(
        "the simulation cannot continue, because one rank failed while others waited for it, or "
        "made "
        "another call than they did");
  }
  std::function<void()> outer_listener = std::exchange(own.listen, failure_listener());
  const Finally restore([&] { own.listen = std::move(outer_listener); });
  std::exception_ptr failure;
  try {
    action();
  } catch (...) {
    if (own.is_out_of_step) throw;
    failure = std::current_exception();
  }
  // The action may have caught that exception.
  if (own.is_out_of_step) fall_out_of_step({"another rank has failed"});
  const Verdict verdict =
      meet({failure ? Outcome::failed : Outcome::finished, static_cast<bool>(outer_listener)},
           failure ? message_of(failure) : "");
  own.is_out_of_step = verdict.is_out_of_step;
  if (failure) std::rethrow_exception(failure);
  if (own.is_out_of_step) fall_out_of_step(verdict);
  if (verdict.message) throw Error("{}", *verdict.message);
}

}  // namespace scree::ranks
