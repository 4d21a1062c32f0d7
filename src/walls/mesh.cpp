#include "walls/mesh.hpp"

#include "base/log.hpp"
#include "base/state.hpp"
#include "parallel/ranks.hpp"
#include "shapes/similarity.hpp"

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
    : surface_(std::move(settings.triangles), settings.flat_angle, std::move(settings.belt)),
      wall_(surface_, settings.type, settings.group),
      reference_point_(settings.reference_point),
      movers_(std::move(settings.movers)),
      solid_(settings.solid) {
  wall_.temperature = settings.temperature;
  if (settings.servo && settings.free_body) {
    throw Error("a mesh cannot have both a servo and a 6dof module");
  }
  if (settings.servo) reference_point_ = settings.servo->centre;
  if (settings.free_body) {
    reference_point_ = free_body_.emplace(std::move(*settings.free_body)).centre();
  }
  if (settings.wear) wear_.emplace(*settings.wear, surface_.triangles().size());
  if (settings.servo) servo_.emplace(std::move(*settings.servo));
  if ((servo_ || free_body_) && surface_.has_belt()) {
    throw Error("a {} wall cannot have a surface velocity", servo_ ? "servo" : "6dof");
  }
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

void Mesh::prepare(std::vector<MeshMotion*> motions, const Surroundings& surroundings) {
  motions_ = std::move(motions);
  for (const auto& [has, what] : {std::pair{servo_.has_value(), "a servo"},
                                  {free_body_.has_value(), "a 6dof module"},
                                  {surface_.has_belt(), "a surface velocity"}}) {
    if (has && !motions_.empty()) {
      throw Error("a mesh with {} cannot be moved by fix move/mesh or a motion module too", what);
    }
  }
  surface_.compile_belt();
  if (wear_) wear_->prepare(surroundings.materials, wall_.type());
  if (free_body_) free_body_->prepare(surroundings.dt);
  if (!servo_) return;
  servo_->prepare(surface_.triangles(), surroundings.skin, surroundings.dt);
  fence_ = {.limits = surroundings.box.limits()};
  for (int k = 0; k < 3; ++k) {
    if (surroundings.box.periodic(k)) fence_.limits.high[k] = -(fence_.limits.low[k] = -infinity);
  }
  for (const Triangle& triangle : surface_.triangles()) fence_.centres.include(triangle.centre());
}

void Mesh::check_that_it_is_in_the_box() const {
  const Pose& pose = surface_.body().pose;
  const Triangle* outside = fence_.find_outside(surface_.triangles(), pose);
  if (outside == nullptr) return;
  const Vec3 centre = pose.to_lab(outside->centre());
  throw Error(
      "a triangle of this servo wall has left the box through a fixed boundary, at ({:g}, {:g}, "
      "{:g})",
      centre.x, centre.y, centre.z);
}

std::function<void()> Mesh::bookmark() {
  std::vector<MeshMotion> motions;
  motions.reserve(motions_.size());
  for (const MeshMotion* motion : motions_) motions.push_back(*motion);
  return [this, motions, body = surface_.body(), belt = surface_.belt_motion()] {
    for (std::size_t k = 0; k < motions.size(); ++k) *motions_[k] = motions[k];
    surface_.body() = body;
    surface_.set_belt_motion(belt);
  };
}

void Mesh::advance(double dt) {
  RigidBody& body = surface_.body();
  body.velocity = body.spin = {};
  const Pose start = body.pose;
  for (MeshMotion* motion : motions_) motion->advance(body, start, dt);
  if (servo_) servo_->advance(body, dt);
  if (servo_ && servo_->settings().is_restricted) check_that_it_is_in_the_box();
  if (free_body_) free_body_->advance(body, dt);
  surface_.update_belt();
  if (!body.is_finite()) {
    throw Error("the motion of this mesh is no longer finite");
  }
}

bool Mesh::reads_state() const {
  const auto reads = [](const ServoSettings& servo) {
    return servo.target.reads_state() || (servo.area && servo.area->reads_state());
  };
  return surface_.reads_state() || std::ranges::any_of(motions_, &MeshMotion::reads_state) ||
         (servo_ && reads(servo_->settings()));
}

void Mesh::add_wear(const Particles& particles, int partition, double dt) {
  if (wear_ && wall_.acts()) wear_->add(wall_, surface_, particles, partition, dt);
}

void Mesh::end_step() {
  if (wear_) wear_->end_step();
}

Vec3 Mesh::reference() const { return surface_.pose().to_lab(reference_point()); }

WallLoadSum Mesh::own_load() const {
  WallLoadSum sum = sum_load(wall_, surface_.pose(), reference());
  if (!servo_ || !servo_->settings().follows_stiffness) return sum;
  sum_resistance(sum, wall_, surface_.pose(), reference(), servo_->controller());
  return sum;
}

std::vector<std::string> Mesh::output_names() const {
  if (!reference_point_) return {};
  std::vector<std::string> names{"fx", "fy", "fz", "tx", "ty", "tz", "x", "y", "z"};
  if (servo_ || free_body_) names.insert(names.end(), {"xcm", "ycm", "zcm"});
  if (wear_) names.emplace_back("eroded_volume");
  if (wear_ && wear_->settings().density) names.emplace_back("eroded_mass");
  return names;
}

std::vector<double> Mesh::outputs() const {
  if (!reference_point_) return {};
  const Vec3 point = reference();
  const auto [force, torque] = ranks::merged(own_load()).value();
  std::vector<double> values;
  for (const Vec3& v : {force, torque, point, point}) values.insert(values.end(), {v.x, v.y, v.z});
  values.resize(servo_ || free_body_ ? 12 : 9);
  if (!wear_) return values;
  double volume = 0;
  const std::vector<double> depths = wear_->depths();
  for (std::size_t t = 0; t < depths.size(); ++t) {
    volume += depths[t] * surface_.triangles()[t].area();
  }
  values.push_back(volume);
  if (const std::optional<double>& density = wear_->settings().density) {
    values.push_back(*density * volume);
  }
  return values;
}

void Mesh::save(State& state) const {
  state.put_rows("triangles", surface_.triangles());
  state.put("stated_bounds", surface_.stated_bounds());
  state.put("rotation_shift_velocity_spin", surface_.body());
  if (surface_.has_belt()) state.put("belt_velocity_spin", surface_.belt_motion());
  if (reference_point_) state.put("reference_point", *reference_point_);
  wall_.save(state);
  if (wear_) state.put_rows("wear", wear_->depths());
  if (servo_) servo_->save(state.children["servo"]);
  if (free_body_) free_body_->save(state.children["free_body"]);
}

void Mesh::make_this_the_first_pose() {
  const Pose pose = surface_.pose();
  std::vector<WallContact> contacts = wall_.all_contacts();
  for (WallContact& contact : contacts) {
    contact.point = pose.to_lab(contact.point);
    contact.imprint.normal = pose.rotation(contact.imprint.normal);
  }
  wall_.replace_contacts(contacts);
  surface_.replace_triangles(placed_triangles());
  surface_.body().pose = {};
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
  surface_.body() = state.get<RigidBody>("rotation_shift_velocity_spin");
  if (surface_.has_belt() && state.tables.contains("belt_velocity_spin")) {
    surface_.set_belt_motion(state.get<SurfaceMotion>("belt_velocity_spin"));
  }
  wall_.load(state);
  wall_.for_each_contact([&](const WallContact& contact) {
    if (static_cast<std::size_t>(contact.piece) >= count) {
      throw Error("a saved contact is with a triangle that the mesh lacks");
    }
  });
  // A free body keeps its centre. Any other centre or reference point that is new is given where
  // the mesh is now.
  const bool keeps_centre = free_body_ && state.children.contains("free_body");
  const bool has_new_point = reference_point_ && !keeps_centre &&
                             (!state.tables.contains("reference_point") ||
                              state.get<Vec3>("reference_point") != *reference_point_);
  const bool has_new_module = (servo_ && !state.children.contains("servo")) ||
                              (free_body_ && !state.children.contains("free_body"));
  if (has_new_point || has_new_module) make_this_the_first_pose();
  if (wear_) {
    wear_->set_depths(state.tables.contains("wear") ? state.rows<double>("wear", count)
                                                    : std::vector<double>(count));
  }
  if (servo_ && state.children.contains("servo")) servo_->load(state.child("servo"));
  if (keeps_centre) {
    free_body_->load(state.child("free_body"));
    reference_point_ = free_body_->centre();
  }
}

}  // namespace scree
