#include "walls/primitive.hpp"

#include "base/state.hpp"

namespace scree {

PrimitiveWall::PrimitiveWall(std::unique_ptr<Surface> surface, PrimitiveSettings settings)
    : WallBody(std::move(surface), settings.type, all_particles, {},
               std::move(settings.listed_fixes)),
      laws_(std::move(settings.laws)) {
  wall().temperature = settings.temperature;
  own_surface().state()[0].stated_radius = own_surface().cylinder().value_or(Cylinder{}).radius;
  const Bounds extent = own_surface().extent();
  measure_about(settings.reference_point.value_or(0.5 * (extent.low + extent.high)));
}

std::vector<std::string> PrimitiveWall::output_names() const {
  std::vector<std::string> names = WallBody::output_names();
  if (wall().surface().cylinder()) names.insert(names.end(), {"radius", "fr"});
  return names;
}

std::vector<double> PrimitiveWall::outputs() const {
  std::vector<double> values = WallBody::outputs();
  if (wall().surface().cylinder()) {
    values.insert(values.end(), {output(common_outputs), output(common_outputs + 1)});
  }
  return values;
}

double PrimitiveWall::output(std::size_t number) const {
  if (number < common_outputs) return WallBody::output(number);
  return number == common_outputs ? wall().surface().state().value().radius
                                  : measure_load().component(WallLoadSum::radial_component);
}

Fix::Address PrimitiveWall::publish(std::size_t number) const {
  if (number < common_outputs) return WallBody::publish(number);
  if (number > common_outputs) return publish_load(WallLoadSum::radial_component);
  return [this](const Executor& exec) { return &wall().surface().state().read(exec)->radius; };
}

std::vector<double> PrimitiveWall::stated_shape() const {
  const Surface& surface = wall().surface();
  const Bounds extent = surface.extent();
  std::vector<double> numbers;
  for (const Vec3& v : {extent.low, extent.high, surface.endless_axis()}) {
    numbers.insert(numbers.end(), {v.x, v.y, v.z});
  }
  numbers.push_back(surface.cylinder().value_or(Cylinder{}).radius);
  return numbers;
}

void PrimitiveWall::save(State& state) const {
  wall().save(state);
  const Surface& surface = wall().surface();
  if (!surface.has_moved()) return;
  state.put_rows("stated_shape", stated_shape());
  state.put("rotation_shift_velocity_spin", surface.body());
  state.put("growth_rate", surface.state().value().growth);
}

void PrimitiveWall::load(const State& state) {
  wall().load(state);
  if (!state.tables.contains("stated_shape")) return;
  Surface& surface = own_surface();
  surface.note_motion();
  surface.state()[0].growth = state.get<Growth>("growth_rate");
  surface.place(state.get<RigidBody>("rotation_shift_velocity_spin"));
}

std::string PrimitiveWall::inherit(const Restart& restart) {
  const State& state = restart.state;
  if (state.tables.contains("stated_shape") &&
      state.rows<double>("stated_shape") != stated_shape()) {
    return "the wall (at the position that the script now gives)";
  }
  return Fix::inherit(restart);
}

}  // namespace scree
