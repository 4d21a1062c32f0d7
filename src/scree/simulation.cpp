#include "scree/simulation.hpp"

#include <unistd.h>

#include "base/finally.hpp"
#include "dialects/common/dynamics/timed_run.hpp"
#include "dialects/common/walls/meshes.hpp"
#include "io/image/movie.hpp"
#include "io/vtk/series_index.hpp"
#include "parallel/ranks.hpp"
#include "particles/totals.hpp"
#include "scree/detail/fields.hpp"
#include "scree/detail/geometry.hpp"
#include "scree/detail/implementation.hpp"
#include "scree/detail/outputs.hpp"
#include "scree/detail/saving.hpp"

namespace scree {
namespace {

void check_run_end(const RunEnd& end) {
  if (end.steps && end.time) throw Error("give a number of steps or a time, not both");
  if (!end.steps && !end.time && !end.until) {
    throw Error("a run needs a number of steps, a time or a condition");
  }
  if (end.steps.value_or(0) < 0) {
    throw Error("the number of steps cannot be negative, but it is {}", end.steps.value_or(0));
  }
  if (const double time = end.time.value_or(0); time < 0 || !std::isfinite(time)) {
    throw Error("the time of a run must be zero or positive, and finite, but it is {}", time);
  }
  if (end.every < 1) {
    throw Error("the interval of a condition must be at least 1, not {}", end.every);
  }
}

}  // namespace

Simulation::Simulation(SimulationOptions options)
    : implementation_(std::make_unique<Implementation>(std::move(options))) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation::Implementation& Simulation::open() const {
  if (!implementation_) throw SimulationError("the simulation has been closed or moved");
  return *implementation_;
}

Simulation Simulation::load(const std::filesystem::path& path, SimulationOptions options,
                            Output output) {
  Simulation loaded(std::move(options));
  loaded.open().change(
      [&](Session& session) { load_session(session, path, output == Output::continued); });
  return loaded;
}

void Simulation::save(const std::filesystem::path& path) const {
  open().read([&](Session& session) {
    claim_for_saving(path);
    save_session(session, path);
  });
}

// Through a file, since that hands each rank of the copy what it needs.
Simulation Simulation::copy(SimulationOptions options) const {
  Simulation twin(std::move(options));
  std::string path = twin.open().get([](Session&) { return input_folder(); });
  path += fmt::format("/.scree_copy_{}", getpid());
  open().read([&](Session& session) {
    ranks::broadcast(path);
    save_session(session, path);
  });
  const Finally discard([&] {
    std::error_code ignored;
    if (rank() == 0) std::filesystem::remove(path, ignored);
  });
  open().read([&](Session&) {
    twin.open().change([&](Session& session) { load_session(session, path, false); });
  });
  return twin;
}

void Simulation::run_script(std::string_view text, const std::string& name) {
  open().change(
      [&](Session& session) { session.run_script(Source::from_text(name, std::string(text))); });
}

void Simulation::run_file(const std::filesystem::path& path) {
  open().change([&](Session& session) { session.run_script(read_script(path.string())); });
}

bool Simulation::advance(const RunEnd& end) {
  bool is_reached = false;
  Implementation& own = open();
  own.change([&](Session& session) {
    check_run_end(end);
    Goal goal;
    if (end.until) {
      goal = {.is_reached = [&](double&) { return is_reached = own.holds(end.until); },
              .every = end.every};
    }
    const Clock& clock = session.simulation.clock();
    if (!end.time) {
      session.advance(end.steps.value_or(endless), goal);
    } else if (session.simulation.timestep_varies() && *end.time > 0) {
      session.advance(endless, goal, span_of_time(clock, *end.time));
    } else {
      session.advance(steps_in(*end.time, clock.dt), goal);
    }
    check_closed_files();
  });
  return is_reached;
}

std::int64_t Simulation::step() const { return open().clock().step; }
double Simulation::time() const { return open().clock().time(); }
double Simulation::timestep() const { return open().clock().dt; }
int Simulation::rank() const { return open().rank(); }
int Simulation::rank_count() const { return open().rank_count(); }

void Simulation::set_time(double time) {
  open().change([&](Session& session) {
    if (!std::isfinite(time)) throw Error("the time cannot be {}", time);
    session.simulation.reset_step(session.simulation.clock().step, time);
  });
}

void Simulation::set_variable(const std::string& name, double value) {
  open().edit([&](Session& session) {
    if (!std::isfinite(value)) throw Error("the variable '{}' cannot be {}", name, value);
    const Word number = program_words(fmt::format("{}", value)).front();
    session.interpreter.variables().remove(name);
    session.interpreter.variables().define(name,
                                           {Variables::Style::equal, {number.text}, number.place});
    session.note_edit();
  });
}

void Simulation::set_servo_target(const std::string& mesh, double target) {
  open().edit([&](Session& session) { move_servo_target(session, mesh, target); });
}

double Simulation::evaluate(std::string_view formula) const {
  return open().get([&](Session& session) {
    Formula compiled = session.interpreter.variables().compile(formula);
    if (compiled.per_particle()) {
      throw Error("'{}' has a value for each particle, but a single number is needed", formula);
    }
    return compiled.value();
  });
}

OutputValues Simulation::outputs(const std::string& name) const {
  return open().get([&](Session& session) { return gather_outputs(session, name); });
}

std::vector<ThermoColumn> Simulation::thermo() const { return open().thermo_history().columns(); }

std::int64_t Simulation::particle_count() const {
  return open().get([](Session& session) { return count(session.simulation.particles()); });
}

std::vector<std::int64_t> Simulation::ids() const { return open().get(all_ids); }

std::vector<double> Simulation::field(const std::string& name) const {
  return open().get([&](Session& session) { return gather_field(session, name); });
}

std::size_t Simulation::field_width(const std::string& name) const {
  return open().get([&](Session& session) { return width_of_field(session, name); });
}

void Simulation::set_field(const std::string& name, std::span<const double> values) {
  open().edit([&](Session& session) { scatter_field(session, name, values); });
}

std::vector<ContactInfo> Simulation::contacts() const { return open().get(gather_contacts); }
std::vector<std::string> Simulation::walls() const { return open().get(acting_wall_ids); }
std::vector<std::string> Simulation::meshes() const { return open().get(all_mesh_ids); }

std::vector<TriangleInfo> Simulation::triangles(const std::string& mesh) const {
  return open().get([&](Session& session) { return gather_triangles(session, mesh); });
}

Simulation::CallbackId Simulation::add_callback(std::int64_t every,
                                                std::function<void()> callback) {
  return open().add_callback(every, std::move(callback));
}

void Simulation::remove_callback(CallbackId id) { open().remove_callback(id); }

void Simulation::close() {
  open().change([](Session& session) {
    session.thermo.end_continuous_table(session.simulation);
    complete_indexes();
    session.dumps.clear();
    close_open_files();
    remove_kept_movie_frames();
  });
  implementation_.reset();
}

}  // namespace scree
