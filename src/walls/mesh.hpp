#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fix.hpp"
#include "walls/modules/fence.hpp"
#include "walls/modules/free_body.hpp"
#include "walls/modules/motion.hpp"
#include "walls/modules/servo.hpp"
#include "walls/modules/wear.hpp"

namespace scree {

struct MeshSettings {
  std::vector<Triangle> triangles;
  int type = 1;
  /// Particles outside it pass through, whatever the wall's own group.
  Groups group = all_particles;
  /// Faces that meet at less than this angle count as one surface. Its cosine is 1 - 1e-5.
  double flat_angle = 4.472139681787927e-3;
  std::optional<Belt> belt;
  /// Where loads are measured: torques are taken about this point, which moves with the mesh.
  std::optional<Vec3> reference_point;
  std::optional<WearSettings> wear;
  std::optional<ServoSettings> servo;
  std::optional<FreeBodySettings> free_body;
  /// The IDs of `MeshMover`s.
  std::vector<std::string> movers;
  /// It takes the `CommonWallModel` unless a `MeshWall` names it.
  bool solid = false;
  std::optional<double> temperature;
};

/// A rigid triangle mesh and its modules. It acts on particles once a `MeshWall` names it.
class Mesh final : public Fix {
 public:
  explicit Mesh(MeshSettings settings);

  [[nodiscard]] const MeshSurface& surface() const { return surface_; }
  Wall& wall() { return wall_; }
  [[nodiscard]] const Wall& wall() const { return wall_; }
  Servo* servo() { return servo_ ? &*servo_ : nullptr; }
  [[nodiscard]] const Wear* wear() const { return wear_ ? &*wear_ : nullptr; }

  FreeBody* free_body() { return free_body_ ? &*free_body_ : nullptr; }
  [[nodiscard]] const std::vector<std::string>& movers() const { return movers_; }
  [[nodiscard]] bool is_solid() const { return solid_; }

  /// The triangles where they are now.
  [[nodiscard]] std::vector<Triangle> placed_triangles() const;
  [[nodiscard]] Bounds placed_bounds() const;
  /// Of the fastest corner.
  [[nodiscard]] double top_speed() const;

  struct Surroundings {
    const Materials& materials;
    const Box& box;
    double skin;
    double dt;
  };

  /// `motions` are superposed in their order.
  void prepare(std::vector<MeshMotion*> motions, const Surroundings& surroundings);
  /// Whether a formula of its modules reads more than the clock.
  [[nodiscard]] bool reads_state() const;
  /// With no `dt`, this only gives the mesh its velocity.
  void advance(double dt);
  /// The function takes the mesh and its motions back to where they are now.
  [[nodiscard]] std::function<void()> bookmark();
  /// For a servo wall that was moved elsewhere.
  void place(const RigidBody& body) { surface_.body() = body; }
  [[nodiscard]] const Fence& fence() const { return fence_; }
  [[nodiscard]] Vec3 reference_point() const { return reference_point_.value_or(Vec3{}); }
  void add_wear(const Particles& particles, int partition, double dt);
  void end_step();
  /// Of this rank's contacts, with the torque about the reference point.
  [[nodiscard]] WallLoadSum own_load() const;

  /// Force, torque and reference point; the centre of a servo or a free body; what has worn away.
  [[nodiscard]] std::vector<double> outputs() const override;
  [[nodiscard]] std::vector<std::string> output_names() const override;
  void save(State& state) const override;
  void load(const State& state) override;
  std::string inherit(const Restart& restart) override;

 private:
  [[nodiscard]] Vec3 reference() const;

  void check_that_it_is_in_the_box() const;
  /// Makes the laboratory's frame its own, without moving it.
  void make_this_the_first_pose();

  MeshSurface surface_;
  Wall wall_;
  std::optional<Vec3> reference_point_;
  std::optional<Wear> wear_;
  std::optional<Servo> servo_;
  std::optional<FreeBody> free_body_;
  std::vector<std::string> movers_;
  bool solid_;
  std::vector<MeshMotion*> motions_;
  Fence fence_;
};

/// Makes meshes act on particles.
class MeshWall final : public Fix {
 public:
  MeshWall(std::vector<std::string> meshes, WallSettings settings)
      : meshes_(std::move(meshes)), settings_(std::move(settings)) {}

  [[nodiscard]] const std::vector<std::string>& meshes() const { return meshes_; }
  [[nodiscard]] const WallSettings& settings() const { return settings_; }

 private:
  std::vector<std::string> meshes_;
  WallSettings settings_;
};

}  // namespace scree
