#include "walls/mesh.hpp"

#include "core/state.hpp"
#include "parallel/ranks.hpp"

namespace scree {

Mesh::Mesh(MeshSettings settings)
    : surface_(std::move(settings.triangles), settings.flat_angle, std::move(settings.belt)),
      wall_(surface_, settings.type, settings.group),
      reference_point_(settings.servo ? settings.servo->centre : settings.reference_point) {
  if (settings.wears) wear_.emplace(surface_.triangles().size());
  if (settings.servo) servo_.emplace(std::move(*settings.servo));
  if (servo_ && surface_.has_belt()) throw Error("a servo wall cannot have a surface velocity");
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

void Mesh::prepare(std::vector<MeshMotion*> motions, const Materials& materials) {
  motions_ = std::move(motions);
  if (!motions_.empty() && (servo_ || surface_.has_belt())) {
    throw Error("a mesh with {} cannot be moved by fix move/mesh too",
                servo_ ? "a servo" : "a surface velocity");
  }
  surface_.compile_belt();
  if (wear_) wear_->prepare(materials, wall_.type());
  if (servo_) servo_->prepare(surface_.triangles());
}

void Mesh::advance(double dt) {
  RigidBody& body = surface_.body();
  body.velocity = body.spin = {};
  const Pose start = body.pose;
  for (MeshMotion* motion : motions_) motion->advance(body, start, dt);
  if (servo_) servo_->advance(body, dt);
  surface_.update_belt();
  if (!std::isfinite(norm_squared(body.pose.shift) + body.pose.rotation.w +
                     norm_squared(body.velocity))) {
    throw Error("the motion of this mesh is no longer finite");
  }
}

void Mesh::add_wear(const Particles& particles, double dt) {
  if (wear_) wear_->add(wall_, surface_, particles, dt);
}

Vec3 Mesh::reference() const { return surface_.pose().to_lab(reference_point_.value_or(Vec3{})); }

LoadSum Mesh::own_load() const { return sum_load(wall_, surface_.pose(), reference()); }

std::vector<double> Mesh::outputs() const {
  if (!reference_point_) return {};
  const Vec3 point = reference();
  const auto [force, torque] = ranks::merged(own_load()).value();
  std::vector<double> values;
  for (const Vec3& v : {force, torque, point, point}) values.insert(values.end(), {v.x, v.y, v.z});
  values.resize(servo_ ? 12 : 9);
  return values;
}

void Mesh::save(State& state) const {
  state.put_rows("triangles", surface_.triangles());
  state.put("rotation_shift_velocity_spin", surface_.body());
  if (surface_.has_belt()) state.put("belt_velocity_spin", surface_.belt_motion());
  if (reference_point_) state.put("reference_point", *reference_point_);
  wall_.save(state);
  if (wear_) state.put_rows("wear", wear_->depths());
  if (servo_) servo_->save(state.children["servo"]);
}

void Mesh::load(const State& state) {
  std::vector<Triangle> triangles = state.rows<Triangle>("triangles");
  const std::size_t count = triangles.size();
  if (count == 0) throw Error("the saved mesh has no triangles");
  surface_.replace_triangles(std::move(triangles));
  surface_.body() = state.get<RigidBody>("rotation_shift_velocity_spin");
  if (reference_point_ && state.tables.contains("reference_point")) {
    reference_point_ = state.get<Vec3>("reference_point");
  }
  if (surface_.has_belt() && state.tables.contains("belt_velocity_spin")) {
    surface_.set_belt_motion(state.get<SurfaceMotion>("belt_velocity_spin"));
  }
  wall_.load(state);
  if (wear_) {
    wear_->set_depths(state.tables.contains("wear") ? state.rows<double>("wear", count)
                                                    : std::vector<double>(count));
  }
  if (servo_) servo_->load(state.child("servo"));
}

}  // namespace scree
