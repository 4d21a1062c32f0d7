#include "scree/simulation.hpp"

#include <unistd.h>

#include "base/finally.hpp"
#include "base/text.hpp"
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
  loaded.open().change({"load", path.native()}, [&](Session& session) {
    load_session(session, path, output == Output::continued);
  });
  return loaded;
}

void Simulation::save(const std::filesystem::path& path) const {
  open().read({"save", path.native()}, [&](Session& session) {
    claim_for_saving(path);
    save_session(session, path);
  });
}

// Through a file, since that hands each rank of the copy what it needs.
Simulation Simulation::copy(SimulationOptions options) const {
  Simulation twin(std::move(options));
  std::string path = twin.open().get({"copy"}, [](Session&) { return input_folder(); });
  path += fmt::format("/.scree_copy_{}", getpid());
  open().read({"copy"}, [&](Session& session) {
    ranks::broadcast(path);
    save_session(session, path);
  });
  const Finally discard([is_root = rank() == 0, file = std::filesystem::path(path)] {
    std::error_code ignored;
    if (is_root) std::filesystem::remove(file, ignored);
  });
  open().read({"copy"}, [&](Session&) {
    twin.open().change({"copy"}, [&](Session& session) { load_session(session, path, false); });
  });
  return twin;
}

void Simulation::run_script(std::string_view text, const std::string& name) {
  open().change({"run_script", text}, [&](Session& session) {
    session.run_script(Source::from_text(name, std::string(text)));
  });
}

void Simulation::run_file(const std::filesystem::path& path) {
  open().change({"run_file", path.native()},
                [&](Session& session) { session.run_script(read_script(path.string())); });
}

bool Simulation::advance(const RunEnd& end) {
  bool is_reached = false;
  Implementation& own = open();
  const std::array numbers{static_cast<double>(end.steps.value_or(-1)), end.time.value_or(-1),
                           static_cast<double>(end.every)};
  own.change({"advance", end.until ? "until" : "", numbers}, [&](Session& session) {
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
      const Step steps = steps_in(*end.time, clock.dt);
      // A loop that waits for a later time would never end.
      if (steps == 0 && *end.time > 0) {
        throw Error("a time of {} is less than half of the time step of {}", *end.time, clock.dt);
      }
      session.advance(steps, goal);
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
  open().change({"set_time", {}, {&time, 1}}, [&](Session& session) {
    if (!std::isfinite(time)) throw Error("the time cannot be {}", time);
    session.simulation.reset_step(session.simulation.clock().step, time);
  });
}

void Simulation::set_variable(const std::string& name, double value) {
  open().edit({"set_variable", name, {&value, 1}}, [&](Session& session) {
    if (!std::isfinite(value)) throw Error("the variable '{}' cannot be {}", name, value);
    const auto& known = session.interpreter.variables().all();
    if (!known.contains(name)) {
      throw Error("there is no variable '{}'{}", printable(name),
                  suggestion(name.starts_with("v_") ? name.substr(2) : name, names_in(known)));
    }
    const Word number = program_words(fmt::format("{}", value)).front();
    session.interpreter.variables().remove(name);
    session.interpreter.variables().define(name,
                                           {Variables::Style::equal, {number.text}, number.place});
    session.note_edit();
  });
}

void Simulation::set_servo_target(const std::string& mesh, double target) {
  open().edit({"set_servo_target", mesh, {&target, 1}},
              [&](Session& session) { move_servo_target(session, mesh, target); });
}

double Simulation::evaluate(std::string_view formula) const {
  return open().get({"evaluate", formula}, [&](Session& session) {
    Formula compiled = session.interpreter.variables().compile(formula);
    if (compiled.per_particle()) {
      throw Error("'{}' has a value for each particle, but a single number is needed", formula);
    }
    return compiled.value();
  });
}

OutputValues Simulation::outputs(const std::string& name) const {
  return open().get({"outputs", name},
                    [&](Session& session) { return gather_outputs(session, name); });
}

std::vector<ThermoColumn> Simulation::thermo() const { return open().thermo_history().columns(); }

std::int64_t Simulation::particle_count() const {
  return open().get({"particle_count"},
                    [](Session& session) { return count(session.simulation.particles()); });
}

std::vector<std::int64_t> Simulation::ids() const { return open().get({"ids"}, all_ids); }

std::vector<double> Simulation::field(const std::string& name) const {
  return open().get({"field", name}, [&](Session& session) { return gather_field(session, name); });
}

std::size_t Simulation::field_width(const std::string& name) const {
  return open().get({"field_width", name},
                    [&](Session& session) { return width_of_field(session, name); });
}

void Simulation::set_field(const std::string& name, std::span<const double> values) {
  open().edit({"set_field", name, values},
              [&](Session& session) { scatter_field(session, name, values); });
}

std::vector<ContactInfo> Simulation::contacts() const {
  return open().get({"contacts"}, gather_contacts);
}

std::vector<BondInfo> Simulation::bonds() const { return open().get({"bonds"}, gather_bonds); }
std::vector<std::string> Simulation::walls() const {
  return open().get({"walls"}, acting_wall_ids);
}
std::vector<std::string> Simulation::meshes() const { return open().get({"meshes"}, all_mesh_ids); }

std::vector<TriangleInfo> Simulation::triangles(const std::string& mesh) const {
  return open().get({"triangles", mesh},
                    [&](Session& session) { return gather_triangles(session, mesh); });
}

Simulation::CallbackId Simulation::add_callback(std::int64_t every,
                                                std::function<void()> callback) {
  return open().add_callback(every, std::move(callback));
}

void Simulation::remove_callback(CallbackId id) { open().remove_callback(id); }

void Simulation::close() {
  open().change({"close"}, [](Session& session) {
    session.thermo.end_continuous_table(session.simulation);
    complete_indexes();
    session.dumps.clear();
    close_open_files();
    remove_kept_movie_frames();
  });
  implementation_.reset();
}

}  // namespace scree
