#include "scree/simulation.hpp"

#include <algorithm>
#include <tuple>

#include "io/vtk/series_index.hpp"
#include "parallel/ranks.hpp"
#include "scree/detail/fields.hpp"
#include "scree/detail/implementation.hpp"

namespace scree {
namespace {

ContactInfo info_from(const ContactReport& report) {
  const auto components = [](const Vec3& v) { return std::array{v.x, v.y, v.z}; };
  return {.first = report.first,
          .second = report.second,
          .wall = report.wall,
          .normal = components(report.normal),
          .force = components(report.force),
          .torque = components(report.torque),
          .overlap = report.overlap,
          .slides = report.friction.slides()};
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

void Simulation::run_script(std::string_view text, const std::string& name) {
  open().change(
      [&](Session& session) { session.run_script(Source::from_text(name, std::string(text))); });
}

void Simulation::run_file(const std::filesystem::path& path) {
  open().change([&](Session& session) { session.run_script(read_script(path.string())); });
}

void Simulation::advance(std::int64_t steps) {
  open().change([&](Session& session) {
    if (steps < 0) throw Error("the number of steps cannot be negative, but it is {}", steps);
    session.advance(steps);
    check_closed_files();
  });
}

std::int64_t Simulation::step() const { return open().clock().step; }
double Simulation::time() const { return open().clock().time(); }
int Simulation::rank() const { return open().rank(); }

double Simulation::evaluate(std::string_view formula) const {
  double value = 0;
  open().read([&](Session& session) {
    Formula compiled = session.interpreter.variables().compile(formula);
    if (compiled.per_particle()) {
      throw Error("'{}' has a value for each particle, but a single number is needed", formula);
    }
    value = compiled.value();
  });
  return value;
}

std::vector<double> Simulation::outputs(const std::string& name) const {
  std::vector<double> values;
  open().read([&](Session& session) {
    for (Formula& output : session.names.elements(reference_in(name))) {
      values.push_back(output.value());
    }
  });
  return values;
}

std::vector<std::int64_t> Simulation::ids() const {
  std::vector<std::int64_t> ids;
  open().read([&](Session& session) { ids = all_ids(session); });
  return ids;
}

std::vector<double> Simulation::field(const std::string& name) const {
  std::vector<double> values;
  open().read([&](Session& session) { values = gather_field(session, name); });
  return values;
}

void Simulation::set_field(const std::string& name, std::span<const double> values) {
  open().change([&](Session& session) { scatter_field(session, name, values); });
}

std::vector<ContactInfo> Simulation::contacts() const {
  std::vector<ContactInfo> contacts;
  open().read([&](Session& session) {
    std::ranges::transform(session.simulation.contacts(true, true), std::back_inserter(contacts),
                           info_from);
    contacts = ranks::pool(contacts);
  });
  // A particle may touch two periodic images of one wall.
  std::ranges::sort(contacts, {}, [](const ContactInfo& contact) {
    return std::tie(contact.first, contact.wall, contact.second, contact.normal);
  });
  return contacts;
}

Simulation::CallbackId Simulation::add_callback(std::int64_t every,
                                                std::function<void()> callback) {
  return open().add_callback(every, std::move(callback));
}

void Simulation::remove_callback(CallbackId id) { open().remove_callback(id); }

void Simulation::close() {
  open().change([](Session& session) {
    complete_indexes();
    session.dumps.clear();
    close_open_files();
  });
  implementation_.reset();
}

}  // namespace scree
