#include "scree/detail/implementation.hpp"

#include "base/finally.hpp"
#include "parallel/agreement.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

class PeriodicCallback final : public Observer {
 public:
  PeriodicCallback(Step every, std::function<void()> call)
      : every_(every), call_(std::move(call)) {}

  [[nodiscard]] bool due(Step step) const override { return step % every_ == 0; }
  void observe(const Engine& /*simulation*/) override { call_(); }

 private:
  Step every_;
  std::function<void()> call_;
};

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

}  // namespace

Simulation::Implementation::Implementation(SimulationOptions options) {
  check_thread(*process_);
  context_.screen = std::move(options.log);
  with_public_errors([&] { start(options); });
}

void Simulation::Implementation::start(const SimulationOptions& options) {
  if (options.threads.value_or(1) < 1) throw Error("a simulation needs at least one thread");
  const ContextScope scope(context_);
  // MPI starts only once, so it must outlast a first simulation that fails to start.
  const Finally keep(Process::keep_until_exit);
  if (options.communicator.kind == Communicator::Kind::world) {
    process_->join_job();
    check_launch();
  } else if (options.communicator.kind == Communicator::Kind::given) {
    Process::join_communicator(options.communicator.fortran_handle);
  }
  rank_ = ranks::own();
  process_->start_kokkos(options.threads);
  ranks::agree_on_outcome([&] { enter_folder(options.folder); });
  job_ = std::make_unique<Job>();
  job_->session.simulation.set_loop_shape(shape_of(options.loop));
  job_->session.simulation.set_precision(options.precision == SimulationOptions::Precision::mixed
                                             ? Precision::mixed
                                             : Precision::all_double);
}

Simulation::Implementation::~Implementation() {
  const ContextScope scope(context_, std::nothrow);
  job_.reset();
}

void Simulation::Implementation::read(const Action& action) {
  check_thread(*process_);
  with_public_errors([&] {
    const ContextScope scope(context_);
    // Within a callback, the ranks agree once it has returned.
    if (caller_ != nullptr) {
      action(job_->session);
      return;
    }
    caller_ = &scope.outer();
    const Finally leave([&] { caller_ = nullptr; });
    ranks::agree_on_outcome([&] { action(job_->session); });
  });
}

void Simulation::Implementation::change(const Action& action) {
  check_thread(*process_);
  if (caller_ != nullptr) {
    throw SimulationError(
        "a callback can only read its simulation; to change it, do so between calls of advance");
  }
  read(action);
}

void Simulation::Implementation::call_back(const std::function<void()>& callback) const {
  ranks::agree_on_outcome([&] {
    const ContextScope outside(*caller_);
    callback();
  });
}

Simulation::CallbackId Simulation::Implementation::add_callback(Step every,
                                                                std::function<void()> callback) {
  change([&](Session& session) {
    if (every < 1) throw Error("the interval of a callback must be at least 1, not {}", every);
    if (!callback) throw Error("the callback is empty");
    session.callbacks.push_back(std::make_unique<PeriodicCallback>(
        every, [this, own = std::move(callback)] { call_back(own); }));
    callbacks_[CallbackId{++callbacks_added_}] = session.callbacks.back().get();
  });
  return CallbackId{callbacks_added_};
}

void Simulation::Implementation::remove_callback(CallbackId id) {
  change([&](Session& session) {
    const auto entry = callbacks_.extract(id);
    if (entry.empty()) throw Error("there is no such callback");
    std::erase_if(session.callbacks,
                  [&](const auto& each) { return each.get() == entry.mapped(); });
  });
}

}  // namespace scree
