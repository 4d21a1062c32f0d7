#include "dialects/session.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"
#include "walls/mesh.hpp"
#include "walls/modules/wear.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class MeshModules : public Sandbox {
 protected:
  /// The floor z = 0 as the wall `floor`.
  void start_with(const std::string& style, const std::string& keywords) {
    start();
    write_stl("floor.stl", square(0.5));
    run(fmt::format(
        "fix floor all mesh/surface/{} file floor.stl type 2 {} \n"
        "fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes floor",
        style, keywords));
  }

  Vec3 outputs_from(int first) {
    const auto output = [&](int k) { return value(fmt::format("f_floor[{}]", first + k)); };
    return {output(0), output(1), output(2)};
  }

  /// Where the point (0.1, 0, 0) of the mesh is after 0.025 s.
  Vec3 carried_by(const std::vector<std::string>& motions) {
    start_with("stress", "reference_point 0.1 0 0");
    run("variable ramp equal 80*time");
    for (std::size_t k = 0; k < motions.size(); ++k) {
      run(fmt::format("fix motion{} all move/mesh mesh floor {}", k, motions[k]));
    }
    run("run 2500");
    return outputs_from(7);
  }
};

TEST_F(MeshModules, ServosThatShareAFormulaFollowItsPresentValue) {
  start();
  write_stl("lid.stl", square(0.1));
  add_sphere({0, 0, 0}, 0.01);
  add_sphere({0.5, 0, 0}, 0.01, {0, 1, 0.5});
  run(R"(variable load equal 2+10*y[2]-4*z[2]
         variable lid string "mesh/surface/stress/servo file lid.stl type 2"
         variable hold string "ctrlPV force target_val v_load vel_max 0.1 mode stiffness"
         fix top all ${lid} move 0 0 0.01 com 0 0 0.01 axis 0 0 -1 ${hold}
         fix bottom all ${lid} move 0 0 -0.01 com 0 0 -0.01 axis 0 0 1 ${hold}
         fix wall all wall/gran model hertz mesh n_meshes 2 meshes top bottom
         run 25000)");
  EXPECT_NEAR(value("f_top[3]"), 4, 0.02);
  EXPECT_NEAR(value("f_bottom[3]"), -4, 0.02);
}

TEST_F(MeshModules, TransformationsActInTheOrderWritten) {
  start_with("stress", "move 1 0 0 scale 0.2 rotate axis 0 0 2 angle 90");
  const Bounds bounds = session().simulation.fixes().get<Mesh>("floor", "").placed_bounds();
  EXPECT_TRUE(near(bounds.low, {-0.1, 0.1, 0}, 1e-15));
  EXPECT_TRUE(near(bounds.high, {0.1, 0.3, 0}, 1e-15));
}

TEST_F(MeshModules, AnOrbitCarriesAMeshRoundACircleWithoutTurningIt) {
  start_with("stress", "reference_point 0.1 0 0");
  run("fix swirl all orbit mesh floor 0.02 0.1 \n run 2500");
  EXPECT_TRUE(near(outputs_from(7), {0.08, 0.02, 0}, 1e-8));
  EXPECT_THAT(error_of("fix still all orbit mesh floor 0.02 0 \n run 1"),
              HasSubstr("must be positive"));
}

TEST_F(MeshModules, MotionsFollowTheirClosedForms) {
  const std::string about_z = "origin 0 0 0 axis 0 0 3 ";
  const std::string one_term = "order 1 amplitude 0.2 phase 0 period 0.1";
  const auto turned = [](double angle) { return 0.1 * Vec3{std::cos(angle), std::sin(angle), 0}; };
  EXPECT_TRUE(near(carried_by({"linear 4 0 -2"}), {0.2, 0, -0.05}, 1e-12));
  EXPECT_TRUE(near(carried_by({"rotate " + about_z + "period 0.1"}), {0, 0.1, 0}, 1e-12));
  // A changing rate is integrated to first order in the step.
  EXPECT_TRUE(near(carried_by({"linear/variable 0 v_ramp 0"}), {0.1, 0.025, 0}, 2e-5));
  EXPECT_TRUE(
      near(carried_by({"rotate/variable " + about_z + "omega v_ramp"}), turned(0.025), 2e-6));
  EXPECT_TRUE(near(carried_by({"wiggle amplitude 0 0 0.2 period 0.1"}), {0.1, 0, 0.2}, 1e-4));
  EXPECT_TRUE(
      near(carried_by({"riggle " + about_z + "period 0.1 amplitude 30"}), turned(pi / 6), 2e-5));
  EXPECT_TRUE(near(carried_by({"viblin axis 0 2 0 " + one_term}), {0.1, -0.2, 0}, 1e-4));
  EXPECT_TRUE(near(carried_by({"vibrot " + about_z + one_term}), turned(-0.2), 1e-5));
}

TEST_F(MeshModules, OnlyEarlierMotionsCarryARotationsOrigin) {
  // About an origin that stays, a drift of 8 m/s along y adds 8 / omega times (-1, 1) in a quarter
  // turn.
  const double bend = 8 * 0.1 / (2 * pi);
  EXPECT_TRUE(near(
      carried_by({"linear 8 0 0", "rotate origin 0 0 0 axis 0 0 1 period 0.1", "linear 0 8 0"}),
      {0.2 - bend, 0.1 + bend, 0}, 1e-4));
  EXPECT_TRUE(near(carried_by({"linear 8 0 0", "rotate origin 0 0 0 axis 0 0 1 period 0.1"}),
                   {0.2, 0.1, 0}, 1e-12));
}

TEST_F(MeshModules, EveryKindOfRunningSurfaceDragsASphereAlong) {
  const auto final_velocity = [&](const std::string& keywords, const std::string& more) {
    start_with("stress", keywords);
    add_sphere({0, 0, 0.01}, 0.01);
    run(more +
        "\n fix move2 all nve \n unfix move \n fix weight all gravity 9.81 vector 0 0 -1 \n run "
        "10000");
    return vector("v", 1);
  };
  EXPECT_TRUE(near(final_velocity("surface_vel 0.03 0 0.04", ""), {0.05, 0, 0}, 1e-5));
  EXPECT_TRUE(near(final_velocity("", "fix m all move/mesh mesh floor linear 0 0.05 0"),
                   {0, 0.05, 0}, 1e-5));
  const Vec3 turntable = final_velocity("surface_ang_vel origin -0.4 0 0 axis 0 0 1 omega 0.1", "");
  EXPECT_TRUE(near(turntable, {-0.1 * value("y[1]"), 0.04, 0}, 1e-5));
}

TEST_F(MeshModules, TheLoadIsTheWeightThatRestsOnIt) {
  start_with("stress", "reference_point 0 0.1 0");
  add_sphere({0.2, 0.3, 0.01}, 0.01);
  run("fix weight all gravity 10 vector 0 0 -1 \n run 20000");
  const Vec3 weight{0, 0, -10 * test_mass(0.01)};
  EXPECT_TRUE(near(outputs_from(1), weight, 1e-9));
  EXPECT_TRUE(near(outputs_from(4), cross(Vec3{0.2, 0.2, 0}, weight), 1e-9));
}

TEST_F(MeshModules, WearFollowsFinnie) {
  for (const double angle : {0.2, 0.8}) {
    start_with("stress", "wear finnie");
    add_sphere({0.3, -0.1, 0.0099}, 0.01, 2.0 * Vec3{std::cos(angle), 0, -std::sin(angle)});
    run("fix k all property/global k_finnie peratomtypepair 2 0 3 3 0 \n unfix move \n run 1");
    const double efficiency = angle < 0.32 ? std::sin(2 * angle) - 3 * std::pow(std::sin(angle), 2)
                                           : std::pow(std::cos(angle), 2) / 3;
    const double depth = 2 * 3 * efficiency * 2.0 * norm(vector("f", 1)) * 1e-5 / 0.5;
    EXPECT_THAT(session().simulation.fixes().get<Mesh>("floor", "").module<Wear>()->depths(),
                testing::ElementsAre(testing::DoubleNear(depth, 1e-12 * depth), 0));
  }
}

constexpr const char* servo = "com 0 0 0 ctrlPV force axis 0 0 1 target_val 5 vel_max 0.1 ";

TEST_F(MeshModules, AnUnloadedServoMovesAtItsGainTimesItsTopSpeed) {
  start_with("stress/servo", std::string(servo) + "kp 0.5");
  run("run 101");
  EXPECT_NEAR(value("f_floor[12]"), 100 * 0.05 * 1e-5, 1e-15);
  run("fix_modify floor servo/integrate stop \n run 50");
  EXPECT_NEAR(value("f_floor[12]"), 100 * 0.05 * 1e-5, 1e-15);
  run("fix_modify floor integrate start vel_max 0.2 target_val -5 servo/ctrlParam 9 0 0 \n run 11");
  EXPECT_NEAR(value("f_floor[12]"), (101 * 0.05 - 10 * 0.2) * 1e-5, 1e-15);
}

TEST_F(MeshModules, ASaturatedIntegralDoesNotTurnTheServoRound) {
  start_with("stress/servo", std::string(servo) + "kp 2 ki 100");
  run("run 1001");
  EXPECT_NEAR(value("f_floor[12]"), 1000 * 0.1 * 1e-5, 1e-12);
}

TEST_F(MeshModules, AnAutomaticServoSlowsDownNearParticles) {
  start_with("stress/servo", std::string(servo) + "mode auto ratio 1e-5");
  add_sphere({0, 0, 0.0130005}, 0.01);
  run("neighbor 0.002 bin \n run 1002");
  EXPECT_NEAR(value("f_floor[12]"), 1001 * 0.1 * 1e-5, 1e-12);
  run("run 100");
  EXPECT_NEAR(value("f_floor[12]"), 1001 * 0.1 * 1e-5 + 100 * 1e-5 * 0.01, 1e-12);
}

TEST_F(MeshModules, AMotionCanFollowTheForcesButMustStayFinite) {
  start_with("stress", "");
  add_sphere({0, 0, 0.5}, 0.01);
  run(R"(fix push all addforce 0 0 -2
         variable v equal fcm(all,z)
         fix follow all move/mesh mesh floor linear/variable 0 0 v_v
         run 10)");
  EXPECT_NEAR(value("f_floor[9]"), -2e-4, 1e-15);
  EXPECT_THAT(error_of("variable v equal exp(1000) \n run 1"), HasSubstr("no longer finite"));
}

TEST_F(MeshModules, ContradictionsAreRefused) {
  start_with("stress/servo", servo);
  EXPECT_THAT(error_of("fix m all move/mesh mesh floor linear 1 0 0 \n run 1"),
              HasSubstr("a servo cannot have a fix move/mesh"));
  EXPECT_THAT(error_of("unfix m \n unfix wall \n run 1"), HasSubstr("servo cannot measure a load"));
  EXPECT_THAT(error_of("fix_modify floor target_val 0"), HasSubstr("cannot be zero"));
  start_with("stress", "");
  EXPECT_THAT(error_of("unfix floor \n run 1"), HasSubstr("no fix with the ID 'floor'"));
}

}  // namespace
}  // namespace scree
