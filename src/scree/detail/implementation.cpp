#include "scree/detail/implementation.hpp"

#include "base/finally.hpp"
#include "base/text.hpp"
#include "parallel/agreement.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// What a callback throws passes unchanged.
void with_public_errors(const std::function<void()>& action) {
  try {
    action();
  } catch (const ScriptError& error) {
    throw SimulationError(error.what(), error.origin().source->name, error.origin().line + 1);
  } catch (const Error& error) {
    throw SimulationError(error.what());
  } catch (const ranks::OutOfStep& error) {
    throw SimulationError(error.what());
  }
}

void check_thread(const Process& process) {
  if (process.is_on_own_thread()) return;
  throw SimulationError("all simulations must be used from the thread that made the first one");
}

LoopShape shape_of(SimulationOptions::Loop loop) {
  switch (loop) {
    case SimulationOptions::Loop::host: return LoopShape::host;
    case SimulationOptions::Loop::device: return LoopShape::device;
    default: return LoopShape::best;
  }
}

void enter_folder(const std::filesystem::path& folder) {
  if (folder.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) std::filesystem::current_path(folder, error);
  if (error) throw Error("cannot work in the folder '{}': {}", folder.string(), error.message());
}

RunStatus status_of(const Engine& simulation) {
  const Clock& clock = simulation.clock();
  RunStatus status{clock.step, clock.time()};
  if (!simulation.moment()) return status;
  const RunProgress& run = simulation.progress();
  status.first_step = run.first_step;
  if (run.steps_left(clock) < infinity) status.fraction = run.share_done(clock);
  return status;
}

}  // namespace

Simulation::Implementation::Implementation(SimulationOptions options) {
  check_thread(*process_);
  if (options.log) {
    context_.screen = [this, log = std::move(options.log)](std::string_view line) {
      try {
        log(line);
      } catch (...) {
        if (!failure_of_log_) failure_of_log_ = std::current_exception();
      }
    };
  }
  with_public_errors([&] { start(options); });
}

void Simulation::Implementation::start(const SimulationOptions& options) {
  if (options.threads.value_or(1) < 1) throw Error("a simulation needs at least one thread");
  const ContextScope scope(context_);
  // MPI starts only once, so it must outlast a first simulation that fails to start.
  const Finally keep(Process::keep_until_thread_ends);
  if (options.communicator.kind == Communicator::Kind::world) {
    process_->join_job();
    check_launch();
  } else if (options.communicator.kind == Communicator::Kind::given) {
    Process::join_communicator(options.communicator.fortran_handle);
  }
  rank_ = ranks::own();
  rank_count_ = ranks::count();
  process_->start_kokkos(options.threads);
  ranks::agree_on_outcome([&] { enter_folder(options.folder); });
  job_ = std::make_unique<Job>();
  job_->session.simulation.set_loop_shape(shape_of(options.loop));
  job_->session.simulation.set_precision(options.precision == SimulationOptions::Precision::mixed
                                             ? Precision::mixed
                                             : Precision::all_double);
  for (const auto& [name, values] : options.variables) {
    if (values.empty()) throw Error("the variable '{}' has no value", name);
    job_->session.interpreter.variables().define_index(name, values);
  }
  job_->session.thermo.on_line = [this](const auto& columns, const auto& values) {
    thermo_history_.add_line(clock(), columns, values);
  };
  const auto is_due = [this](Step step) {
    return std::ranges::any_of(callbacks_,
                               [&](const auto& entry) { return step % entry.second->every == 0; });
  };
  job_->session.simulation.set_callback({is_due, [this] { return call_those_due(); }});
  pause_for(options.progress);
}

void Simulation::Implementation::throw_failure_of_log() {
  if (failure_of_log_) std::rethrow_exception(std::exchange(failure_of_log_, nullptr));
}

void Simulation::Implementation::pause_for(std::function<void(const RunStatus&)> report) {
  using Time = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(100);
  const auto next = std::make_shared<Time::time_point>(Time::now() + interval);
  const auto take = [this, next, interval, own = std::move(report)] {
    call_out([&, status = status_of(job_->session.simulation)] {
      throw_failure_of_log();
      if (own) own(status);
    });
    *next = Time::now() + interval;
  };
  job_->session.pause = {
      .is_wanted = [this, next] { return failure_of_log_ || Time::now() >= *next; },
      .take = take,
      .may_split_step = false};
}

Simulation::Implementation::~Implementation() {
  const ContextScope scope(context_, std::nothrow);
  job_.reset();
}

void Simulation::Implementation::read(const Call& call, const Action& action) {
  check_thread(*process_);
  with_public_errors([&] {
    const ContextScope scope(context_);
    if (rank_count_ > 1) {
      const std::string_view numbers(reinterpret_cast<const char*>(call.numbers.data()),
                                     call.numbers.size_bytes());
      ranks::agree_on_call({hash_of(call.function) | 1, hash_of(call.text) ^ hash_of(numbers)});
    }
    // Within a callback, the ranks agree on the outcome once it has returned.
    if (caller_ != nullptr) {
      action(job_->session);
      return;
    }
    caller_ = &scope.outer();
    const Finally leave([&] {
      caller_ = nullptr;
      failure_of_log_ = nullptr;
    });
    ranks::agree_on_outcome([&] {
      action(job_->session);
      throw_failure_of_log();
    });
  });
}

void Simulation::Implementation::edit(const Call& call, const Action& action) {
  check_thread(*process_);
  if (caller_ != nullptr && !is_in_callback_) {
    throw SimulationError("the condition of a run can only read its simulation");
  }
  read(call, action);
}

void Simulation::Implementation::change(const Call& call, const Action& action) {
  check_thread(*process_);
  if (caller_ != nullptr) {
    throw SimulationError(
        "within a run, a callback can set fields, variables and servo targets, but it cannot give "
        "commands, take steps, set the time or close its simulation; do that between runs");
  }
  read(call, action);
}

void Simulation::Implementation::call_out(const std::function<void()>& function) const {
  ranks::agree_on_outcome([&] {
    const ContextScope outside(*caller_);
    function();
  });
}

bool Simulation::Implementation::holds(const std::function<bool()>& condition) {
  bool answer = false;
  call_out([&] { answer = condition(); });
  return ranks::any(answer);
}

bool Simulation::Implementation::call_those_due() {
  is_in_callback_ = true;
  const Finally leave([&] { is_in_callback_ = false; });
  for (const auto& [id, callback] : std::map(callbacks_)) {
    if (clock().step % callback->every == 0 && callbacks_.contains(id)) call_out(callback->call);
  }
  return job_->session.follow_edits();
}

Simulation::CallbackId Simulation::Implementation::add_callback(Step every,
                                                                std::function<void()> callback) {
  edit({"add_callback", std::to_string(every)}, [&](Session& /*session*/) {
    if (every < 1) throw Error("the interval of a callback must be at least 1, not {}", every);
    if (!callback) throw Error("the callback is empty");
    callbacks_[CallbackId{++callbacks_added_}] =
        std::make_shared<const Callback>(Callback{every, std::move(callback)});
  });
  return CallbackId{callbacks_added_};
}

void Simulation::Implementation::remove_callback(CallbackId id) {
  edit({"remove_callback"}, [&](Session& /*session*/) {
    if (callbacks_.erase(id) == 0) throw Error("there is no such callback");
  });
}

}  // namespace scree
