#include "walls/mesh.hpp"

#include "base/log.hpp"
#include "base/state.hpp"
#include "shapes/similarity.hpp"
#include "walls/modules/liquid_transfer.hpp"

namespace scree {
namespace {

std::vector<Triangle> saved_triangles(const State& state) {
  std::vector<Triangle> triangles = state.rows<Triangle>("triangles");
  if (triangles.empty()) throw Error("the saved mesh has no triangles");
  check_corners(triangles);
  return triangles;
}

}  // namespace

Mesh::Mesh(MeshSettings settings)
    : WallBody(std::make_unique<MeshSurface>(std::move(settings.triangles), settings.flat_angle),
               settings.type, settings.group, std::move(settings.modules),
               std::move(settings.listed_fixes)),
      surface_(static_cast<MeshSurface&>(own_surface())),
      solid_(settings.solid) {
  wall().temperature = settings.temperature;
  if (auto* wet = module<LiquidTransfer>()) wall().film = &wet->film();
  if (settings.reference_point) set_reference_point(*settings.reference_point);
  for (const std::unique_ptr<MeshModule>& module : own_modules()) {
    module->attach(surface_);
    if (const std::optional<Vec3> centre = module->centre()) set_reference_point(*centre);
  }
}

void Mesh::set_reference_point(const Vec3& point) {
  reference_point_ = point;
  measure_about(point);
}

Bounds Mesh::placed_bounds() const {
  const Pose pose = surface_.pose();
  if (pose.rotation == Rotation{} && surface_.is_rigid()) {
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

bool Mesh::has_centre() const {
  return std::ranges::any_of(own_modules(),
                             [](const auto& module) { return module->centre().has_value(); });
}

std::vector<std::string> Mesh::output_names() const {
  if (!reference_point_) return {};
  std::vector<std::string> names = WallBody::output_names();
  if (has_centre()) names.insert(names.end(), {"xcm", "ycm", "zcm"});
  for (const std::unique_ptr<MeshModule>& module : own_modules()) {
    std::ranges::copy(module->output_names(), std::back_inserter(names));
  }
  return names;
}

std::vector<double> Mesh::outputs() const {
  if (!reference_point_) return {};
  std::vector<double> values = WallBody::outputs();
  const Vec3 point = surface().state().value().reference;
  if (has_centre()) values.insert(values.end(), {point.x, point.y, point.z});
  for (const std::unique_ptr<MeshModule>& module : own_modules()) {
    std::ranges::copy(module->outputs(), std::back_inserter(values));
  }
  return values;
}

std::size_t Mesh::first_of_alike(std::size_t output) const {
  const bool is_of_centre = output >= common_outputs && output < common_outputs + 3 && has_centre();
  return is_of_centre ? output - 3 : output;
}

double Mesh::output(std::size_t number) const { return WallBody::output(first_of_alike(number)); }

Fix::Address Mesh::publish(std::size_t number) const {
  return WallBody::publish(first_of_alike(number));
}

void Mesh::save(State& state) const {
  state.put_rows("triangles", surface_.triangles());
  state.put("stated_bounds", surface_.stated_bounds());
  state.put("rotation_shift_velocity_spin", surface_.body());
  if (reference_point_) state.put("reference_point", *reference_point_);
  wall().save(state);
  for (const std::unique_ptr<MeshModule>& module : own_modules()) module->save(state);
}

void Mesh::make_this_the_first_pose() {
  RigidBody body = surface_.body();
  wall().edit_contacts([&](WallContact& contact) {
    contact.point = body.pose.to_lab(contact.point);
    contact.stand_in.vector = body.pose.rotation(contact.stand_in.vector);
    contact.geometry.normal = body.pose.rotation(contact.geometry.normal);
    return true;
  });
  wall().bonds().edit([&](WallBond& own) {
    own.anchor = body.pose.to_lab(own.anchor);
    return true;
  });
  surface_.replace_triangles(placed_triangles());
  body.pose = {};
  surface_.place(body);
}

std::string Mesh::inherit(const Restart& restart) {
  const State& state = restart.state;
  if (!are_similar(saved_triangles(state), surface_.triangles())) {
    return "the mesh (its file now has a different shape)";
  }
  if (state.tables.contains("stated_bounds")) {
    const auto before = state.get<Bounds>("stated_bounds");
    const Bounds now = surface_.stated_bounds();
    if (norm(now.low - before.low) + norm(now.high - before.high) > 1e-4 * norm(now.size())) {
      restart.log.warn(fmt::format(
          "mesh {} keeps its position and size from the restart file, although the script now "
          "gives different ones; to use those of the script, give the mesh a new ID",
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
  wall().load(state);
  wall().for_each_contact([&](const WallContact& contact) {
    if (static_cast<std::size_t>(contact.piece) >= count) {
      throw Error("a saved contact refers to a triangle that is not in the mesh");
    }
  });
  for (const WallBond& own : wall().bonds().all()) {
    if (static_cast<std::size_t>(own.piece) >= count)
      throw Error("a saved bond refers to a triangle that is not in the mesh");
  }
  // A free body keeps its centre. Any other centre or reference point that is new is given where
  // the mesh is now.
  bool keeps_centre = false;
  bool has_new_module = false;
  for (const std::unique_ptr<MeshModule>& module : own_modules()) {
    if (!module->centre()) continue;
    keeps_centre = module->keeps_saved_centre() && module->is_saved_in(state);
    has_new_module = !module->is_saved_in(state);
  }
  const bool has_new_point = reference_point_ && !keeps_centre &&
                             (!state.tables.contains("reference_point") ||
                              state.get<Vec3>("reference_point") != *reference_point_);
  if (has_new_point || has_new_module) make_this_the_first_pose();
  for (const std::unique_ptr<MeshModule>& module : own_modules()) {
    module->load(state);
    if (const std::optional<Vec3> centre = module->centre()) set_reference_point(*centre);
  }
}

}  // namespace scree
