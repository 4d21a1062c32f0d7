#include <cmath>

#include "base/error.hpp"
#include "base/state.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"
#include "walls/modules/module_styles.hpp"

namespace scree {
namespace {

struct StepAlongOrbit {
  Vec3 velocity;
  double dt;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    wall.body.translate(velocity, dt);
  }
};

}  // namespace

/// Moves a mesh round a circle in the plane of x and y. It starts along y.
struct Orbit final : MeshModule {
  Orbit(double radius, double period) : radius_(radius), period_(period) {
    if (period <= 0) throw Error("the period must be positive");
  }

  [[nodiscard]] std::string description() const override { return "an orbit"; }
  [[nodiscard]] bool has_drive_form() const override { return true; }
  [[nodiscard]] Moves moves() const override { return Moves::with_others; }

  void move(const MeshMove& move) override {
    const double rate = 2 * pi / period_;
    const double angle = rate * (time_ + move.dt / 2);
    time_ += move.dt;
    const Vec3 direction{-std::sin(angle), std::cos(angle), 0};
    const StepAlongOrbit kernel{radius_ * rate * direction, move.dt};
    move_mesh(move, "orbit", [kernel](const Executor& /*task*/) { return kernel; });
  }

  void save(State& state) const override { state.put("time", time_); }
  void load(const State& state) override { time_ = state.get("time"); }

 private:
  double radius_;
  double period_;
  double time_ = 0;
};

template <>
ModuleStyle module_style<Orbit>() {
  return {{"orbit",
           {"radius", "period"},
           "Moves a mesh around a circle in the xy plane, without rotating it, like the table of "
           "an orbital shaker.\n\n`radius` is the radius of the circle, and `period` is the time "
           "of one revolution, which must be positive. The mesh starts from its current position, "
           "moving along +y, and circles anticlockwise when seen from +z. The centre of the circle "
           "therefore lies one radius along −x from the starting position."},
          [](const std::vector<double>& numbers) {
            return std::make_unique<Orbit>(numbers[0], numbers[1]);
          }};
}

}  // namespace scree
