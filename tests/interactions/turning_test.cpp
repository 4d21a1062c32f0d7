#include "math/pose.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

/// A loaded contact that is turned as one body must carry its force and torque round with it.
class TurningContact : public Sandbox,
                       public testing::WithParamInterface<std::tuple<const char*, Vec3>> {
 protected:
  /// With no dampers, the loads are those of the springs alone.
  void start_elastic() {
    start();
    run(R"(unfix move
           fix bounce all property/global coefficientRestitution peratomtypepair 2 1 1 1 1
           fix rolling all property/global coefficientRollingFriction peratomtypepair 2 1 1 1 1
           fix damper all property/global coefficientRollingViscousDamping peratomtypepair 2 0 0 0 0)");
  }

  static std::string laws() { return fmt::format("model hertz {}", std::get<0>(GetParam())); }

  /// Spins particle 1 for a while, and then turns everything by a right angle.
  void load_and_turn(bool has_mesh) {
    run("set atom 1 omegax 0.5 omegay 1 omegaz 0.3 \n run 100 \n set atom 1 omegax 0 omegay 0 "
        "omegaz 0 \n run 1");
    const Vec3 force = vector("f", 1);
    const Vec3 torque = vector("tq", 1);
    const Vec3 shear{force.x, force.y, 0};
    ASSERT_GT(norm(shear), 0.01 * force.z);
    const Vec3 axis = unit_or_zero(std::get<1>(GetParam()));
    const std::string direction = fmt::format("{} {} {}", axis.x, axis.y, axis.z);
    run(fmt::format("fix turn all move rotate 0.02 0.01 0 {} 0.4", direction));
    if (has_mesh) {
      run(fmt::format(
          "fix tilt all move/mesh mesh floor rotate origin 0.02 0.01 0 axis {} period 0.4",
          direction));
    }
    run("run 10000");
    const Rotation quarter = Rotation::about(axis, pi / 2);
    EXPECT_TRUE(near(vector("f", 1), quarter(force), 1e-4 * norm(shear)));
    EXPECT_TRUE(near(vector("tq", 1), quarter(torque), 1e-4 * norm(torque)));
  }
};

TEST_P(TurningContact, OfAPairKeepsItsLoads) {
  start_elastic();
  add_sphere({0, 0, 0.0099}, 0.01);
  add_sphere({0, 0, -0.02}, 0.02);
  run("pair_style gran " + laws());
  load_and_turn(false);
}

TEST_P(TurningContact, AtAMeshKeepsItsLoads) {
  start_elastic();
  add_sphere({0, 0, 0.0099}, 0.01);
  write_stl("floor.stl", square(0.5));
  run(fmt::format(
      "fix floor all mesh/surface file floor.stl type 2 \n fix wall all wall/gran {} mesh n_meshes "
      "1 meshes floor",
      laws()));
  load_and_turn(true);
}

INSTANTIATE_TEST_SUITE_P(
    Springs, TurningContact,
    testing::Combine(testing::Values("tangential history", "tangential stick_slip",
                                     "tangential incremental_history rolling_friction epsd",
                                     "tangential history rolling_friction epsd2 torsionTorque on"),
                     testing::Values(Vec3{0, 0, 1}, Vec3{1, 0, 0}, Vec3{1, 2, 2})));

/// A small grain rolls out of the groove between two large ones (Vyas and others,
/// arXiv:2410.14798). If slip and normal are taken at different times, it hangs beneath them.
using FineGrain = Sandbox;

/// A rigid grain rolls until the two contacts can no longer hold it, slides, and leaves the groove
/// with the energy that it has left. Here that is integrated by the angle from the top.
double height_of_a_rigid_grain(double time) {
  const double radius = 2.5e-4;
  const double reach = 5e-3 + radius;
  const double ring = std::sqrt(reach * reach - 25e-6);
  // From its centre to the line through both contacts.
  const double arm = radius * ring / reach;
  const double inertia = 0.4 * radius * radius;
  const double dt = 1e-7;
  double angle = radians(1);
  double speed = 0;
  for (; time > 0; time -= dt) {
    const double load = (9.81 * std::cos(angle) - speed * speed / ring) * reach / ring;
    if (load <= 0) break;
    const double rolling_friction = 9.81 * std::sin(angle) * inertia / (inertia + arm * arm);
    speed += dt * (9.81 * std::sin(angle) - std::min(rolling_friction, 0.5 * load));
    angle += dt * speed / ring;
  }
  return ring * std::cos(angle) - speed * std::sin(angle) * time - 9.81 / 2 * time * time;
}

TEST_F(FineGrain, FallsFromBetweenTwoLargeOnesAtAnyStep) {
  const std::string groove = R"(units si
         region box block -0.02 0.02 -0.02 0.02 -0.05 0.02
         create_box 1 box
         fix kn all property/global kn peratomtypepair 1 1e4
         fix kt all property/global kt peratomtypepair 1 8235
         fix gn all property/global gamman peratomtypepair 1 1.0655e5
         fix gt all property/global gammat peratomtypepair 1 0
         fix mu all property/global coefficientFriction peratomtypepair 1 0.5
         pair_style gran model hooke/stiffness tangential history
         variable ring equal sqrt(0.00525^2-0.005^2)
         create_atoms 1 single 0 $(v_ring*sin(PI/180)) $(v_ring*cos(PI/180))
         create_atoms 1 single 0.005 0 0
         create_atoms 1 single -0.005 0 0
         group fine id 1
         group big id 2 3
         set group fine diameter 0.0005 density 2500
         set group big diameter 0.01 density 2500
         fix hold big freeze
         fix weight fine gravity 9.81 vector 0 0 -1
         fix move fine nve/sphere
         )";
  std::vector<double> heights;
  for (const int steps : {200'000, 800'000}) {
    reset();
    run(fmt::format("{} timestep {} \n run {}", groove, 0.2 / steps, steps));
    heights.push_back(value("z[1]"));
  }
  EXPECT_NEAR(heights[0], heights[1], 5e-5);
  // Its springs wedge it in a little, so it leaves some degrees later than a rigid one.
  EXPECT_NEAR(heights[1] / height_of_a_rigid_grain(0.2), 0.95, 0.05);
}

}  // namespace
}  // namespace scree
