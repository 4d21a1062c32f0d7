#include "walls/mesh.hpp"

#include "base/log.hpp"
#include "base/state.hpp"
#include "particles/particles.hpp"
#include "shapes/similarity.hpp"

namespace scree {
namespace {

/// The force and the torque.
constexpr std::size_t load_outputs = 6;

std::vector<Triangle> saved_triangles(const State& state) {
  std::vector<Triangle> triangles = state.rows<Triangle>("triangles");
  if (triangles.empty()) throw Error("the saved mesh has no triangles");
  check_corners(triangles);
  return triangles;
}

std::vector<MeshModule*> movers_among(std::vector<MeshModule*> modules) {
  using Moves = MeshModule::Moves;
  std::erase_if(modules, [](const MeshModule* module) { return module->moves() == Moves::never; });
  const auto alone = std::ranges::find(modules, Moves::alone, &MeshModule::moves);
  if (alone == modules.end() || modules.size() == 1) return modules;
  throw Error("a mesh with {} cannot have {} too", (*alone)->description(),
              modules[alone == modules.begin() ? 1 : 0]->description());
}

}  // namespace

Mesh::Mesh(MeshSettings settings)
    : surface_(std::move(settings.triangles), settings.flat_angle),
      wall_(surface_, settings.type, settings.group),
      own_modules_(std::move(settings.modules)),
      listed_fixes_(std::move(settings.listed_fixes)),
      solid_(settings.solid) {
  wall_.temperature = settings.temperature;
  if (settings.reference_point) set_reference_point(*settings.reference_point);
  std::vector<MeshModule*> own;
  for (const std::unique_ptr<MeshModule>& module : own_modules_) {
    own.push_back(module.get());
    module->attach(surface_);
    if (const std::optional<Vec3> centre = module->centre()) set_reference_point(*centre);
  }
  std::ignore = movers_among(own);
}

void Mesh::set_reference_point(const Vec3& point) {
  reference_point_ = surface_.state()[0].reference_in_body = point;
  surface_.state()[0].follow_body();
}

std::vector<Triangle> Mesh::placed_triangles() const {
  std::vector<Triangle> triangles = surface_.triangles();
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle.corners) corner = surface_.body().pose.to_lab(corner);
  }
  return triangles;
}

Bounds Mesh::placed_bounds() const {
  const Pose pose = surface_.pose();
  if (pose.rotation == Rotation{}) {
    return {pose.to_lab(surface_.bounds().low), pose.to_lab(surface_.bounds().high)};
  }
  Bounds bounds;
  for (const Triangle& triangle : placed_triangles()) bounds.merge(triangle.bounds());
  return bounds;
}

double Mesh::top_speed() const {
  const RigidBody& body = surface_.body();
  if (body.spin == Vec3{}) return norm(body.velocity);
  double fastest = 0;
  for (const Triangle& triangle : placed_triangles()) {
    for (const Vec3& corner : triangle.corners) {
      fastest = std::max(fastest, norm(body.velocity_at(corner)));
    }
  }
  return fastest;
}

void Mesh::prepare(std::vector<MeshModule*> given, const MeshSurroundings& surroundings) {
  exec_ = surroundings.particles.executor();
  modules_ = std::move(given);
  for (const std::unique_ptr<MeshModule>& module : own_modules_) modules_.push_back(module.get());
  movers_ = movers_among(modules_);
  is_at_rest_ = false;
  for (const std::unique_ptr<MeshModule>& module : own_modules_)
    module->prepare(wall_, surroundings);
  load_request_.reset();
  for (const MeshModule* module : modules_) {
    const std::optional<LoadRequest> request = module->load_request();
    if (request && (!load_request_ || request->wants_resistance)) load_request_ = request;
  }
}

void Mesh::move(const Executor& control, double dt, Mirrored<StepReduction>& reduction) {
  MeshMove turn{control, dt, surface_, wall_.acts() ? &reduction : nullptr, true, true};
  if (movers_.empty() && !std::exchange(is_at_rest_, true)) bring_to_rest(turn);
  for (MeshModule* module : movers_) {
    turn.is_first = module == movers_.front();
    turn.is_last = module == movers_.back();
    turn.control = module->owner.empty() ? control : control.on_behalf_of(module->owner);
    on_behalf_of(module->owner, [&] { module->move(turn); });
  }
}

WallLoadSum Mesh::measure_load(const LoadRequest& request) const {
  return output_meter_.read(exec_, wall_, request);
}

bool Mesh::has_centre() const {
  return std::ranges::any_of(own_modules_,
                             [](const auto& module) { return module->centre().has_value(); });
}

std::vector<std::string> Mesh::output_names() const {
  if (!reference_point_) return {};
  std::vector<std::string> names{"fx", "fy", "fz", "tx", "ty", "tz", "x", "y", "z"};
  if (has_centre()) names.insert(names.end(), {"xcm", "ycm", "zcm"});
  for (const std::unique_ptr<MeshModule>& module : own_modules_) {
    std::ranges::copy(module->output_names(), std::back_inserter(names));
  }
  return names;
}

std::vector<double> Mesh::outputs() const {
  if (!reference_point_) return {};
  const auto [force, torque] = measure_load().value();
  const Vec3 point = surface_.state().value().reference;
  std::vector<double> values;
  for (const Vec3& v : {force, torque, point, point}) values.insert(values.end(), {v.x, v.y, v.z});
  values.resize(has_centre() ? 12 : 9);
  for (const std::unique_ptr<MeshModule>& module : own_modules_) {
    std::ranges::copy(module->outputs(), std::back_inserter(values));
  }
  return values;
}

std::optional<int> Mesh::axis_of_output(std::size_t number) const {
  if (number < load_outputs || number >= (has_centre() ? 12 : 9)) return std::nullopt;
  return static_cast<int>(number % 3);
}

double Mesh::output(std::size_t number) const {
  if (number < load_outputs) return measure_load().component(static_cast<int>(number));
  const std::optional<int> axis = axis_of_output(number);
  return axis ? surface_.state().value().reference[*axis] : outputs()[number];
}

Fix::Address Mesh::publish(std::size_t number) const {
  if (number < load_outputs) return output_meter_.publish(exec_, wall_, static_cast<int>(number));
  const std::optional<int> axis = axis_of_output(number);
  if (!axis) return {};
  return [this, k = *axis](const Executor& exec) {
    return &surface_.state().read(exec)->reference[k];
  };
}

void Mesh::save(State& state) const {
  state.put_rows("triangles", surface_.triangles());
  state.put("stated_bounds", surface_.stated_bounds());
  state.put("rotation_shift_velocity_spin", surface_.body());
  if (reference_point_) state.put("reference_point", *reference_point_);
  wall_.save(state);
  for (const std::unique_ptr<MeshModule>& module : own_modules_) module->save(state);
}

void Mesh::make_this_the_first_pose() {
  RigidBody body = surface_.body();
  wall_.edit_contacts([&](WallContact& contact) {
    contact.point = body.pose.to_lab(contact.point);
    contact.geometry.normal = body.pose.rotation(contact.geometry.normal);
    return true;
  });
  surface_.replace_triangles(placed_triangles());
  body.pose = {};
  surface_.place(body);
}

std::string Mesh::inherit(const Restart& restart) {
  const State& state = restart.state;
  if (!are_similar(saved_triangles(state), surface_.triangles())) {
    return "the mesh, since its file has another shape";
  }
  if (state.tables.contains("stated_bounds")) {
    const auto before = state.get<Bounds>("stated_bounds");
    const Bounds now = surface_.stated_bounds();
    if (norm(now.low - before.low) + norm(now.high - before.high) > 1e-4 * norm(now.size())) {
      restart.log.warn(fmt::format(
          "mesh {} keeps its place and size from the restart file, although the script now gives "
          "others; give it a new ID to start anew",
          restart.id));
    }
  }
  return Fix::inherit(restart);
}

void Mesh::load(const State& state) {
  std::vector<Triangle> triangles = saved_triangles(state);
  const std::size_t count = triangles.size();
  surface_.replace_triangles(std::move(triangles));
  surface_.place(state.get<RigidBody>("rotation_shift_velocity_spin"));
  wall_.load(state);
  wall_.for_each_contact([&](const WallContact& contact) {
    if (static_cast<std::size_t>(contact.piece) >= count) {
      throw Error("a saved contact is with a triangle that the mesh lacks");
    }
  });
  // A free body keeps its centre. Any other centre or reference point that is new is given where
  // the mesh is now.
  bool keeps_centre = false;
  bool has_new_module = false;
  for (const std::unique_ptr<MeshModule>& module : own_modules_) {
    if (!module->centre()) continue;
    keeps_centre = module->keeps_saved_centre() && module->is_saved_in(state);
    has_new_module = !module->is_saved_in(state);
  }
  const bool has_new_point = reference_point_ && !keeps_centre &&
                             (!state.tables.contains("reference_point") ||
                              state.get<Vec3>("reference_point") != *reference_point_);
  if (has_new_point || has_new_module) make_this_the_first_pose();
  for (const std::unique_ptr<MeshModule>& module : own_modules_) {
    module->load(state);
    if (const std::optional<Vec3> centre = module->centre()) set_reference_point(*centre);
  }
}

}  // namespace scree
