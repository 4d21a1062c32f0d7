#include <cmath>

#include "io/vtk/vtk.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class AbsentParticle : public Sandbox {
 protected:
  AbsentParticle() { begin(); }

  void begin() {
    start();
    add_sphere({0.25, 0, 0.5}, 0.01);
    write_stl("floor.stl", square(0.5));
    run(R"(variable gone equal x[99]
           variable above equal "v_gone > 0"
           variable gap atom x-x[99]
           fix floor all mesh/surface file floor.stl)");
  }
};

TEST_F(AbsentParticle, IsNotANumberUnlessTheOtherOperandDecides) {
  for (const char* formula : {"x[99]", "-x[99]", "v_above", "!x[99]", "x[99]^0", "sqrt(x[99])",
                              "1/x[99]", "1&&x[99]", "0||x[99]", "v_gap[1]", "v_gap[99]"}) {
    EXPECT_TRUE(std::isnan(value(formula))) << formula;
  }
  EXPECT_EQ(value("exists(99)&&x[99]>0"), 0);
  EXPECT_EQ(value("x[99]>0||exists(1)"), 1);
  EXPECT_EQ(value("exists(99)*x[99]+exists(1)*x[1]"), 0.25);
}

TEST_F(AbsentParticle, ReadsAsNanInOutput) {
  run(R"x(compute most all reduce max v_gap
          fix mean all ave/time 1 1 1 v_gone file mean.txt
          fix line all print 1 "${gone}" file line.txt title none screen no
          dump d all custom 1 d.txt id v_gap
          thermo_style custom step v_gone c_most
          thermo_modify format 2 %d format 3 %g
          run 1
          variable kept equal ${gone}
          print "${kept} $(-x[99]) ${above}" file end.txt)x");
  EXPECT_THAT(screen(), HasSubstr("       1 nan nan \n"));
  EXPECT_THAT(read("mean.txt"), testing::EndsWith("1 nan\n"));
  EXPECT_THAT(read("d.txt"), testing::EndsWith("1 nan \n"));
  EXPECT_EQ(read("line.txt"), "nan\n");
  EXPECT_EQ(read("end.txt"), "nan nan nan\n");
}

TEST_F(AbsentParticle, MakesALegacyVtkFrameBinarySinceItsTextCannotHoldNan) {
  if (!has_vtk_library()) GTEST_SKIP();
  run("write_dump all custom/vtk a.vtk id v_gap radius \n write_dump all custom/vtk b.vtk id");
  EXPECT_THAT(read("a.vtk"), HasSubstr("\nBINARY\n"));
  EXPECT_THAT(read("b.vtk"), HasSubstr("\nASCII\n"));
}

TEST_F(AbsentParticle, IsAnErrorWhereItDrivesTheSimulation) {
  for (const char* command :
       {"fix f all move/mesh mesh floor linear v_gone 0 0",
        "fix f all move/mesh mesh floor rotate/variable origin 0 0 0 axis 0 0 1 omega v_above",
        "fix f all mesh/surface file floor.stl surface_vel v_gone 0 0",
        ("fix f all mesh/surface/stress/servo file floor.stl com 0 0 0 axis 0 0 1 vel_max 1 "
         "target_val v_gone \n fix w all wall/gran model hertz mesh n_meshes 1 meshes f"),
        "fix f all gravity v_gone vector 0 0 -1",
        "fix f all gravity 1 chute v_gone",
        "fix f all addforce v_gone 0 0",
        "fix f all setforce v_gap NULL NULL",
        "fix f all move variable v_gap NULL NULL NULL NULL NULL",
        "fix f all adapt 1 atom diameter v_gone",
        "fix f all deform 1 x variable v_gone v_gone",
        "set atom 1 vx v_gone",
        "velocity all set v_gap 0 0",
        "group g variable gap",
        "define_group id g condition x>x[99]",
        "if \"x[99] > 0\" then quit",
        "if \"${gone} > 0\" then quit",
        "while v_above do \n done",
        "thermo v_gone",
        ("simulate mode until_condition_reached condition_id above check_convergence_every_time "
         "1e-5"),
        ("fix mean all ave/time 1 1 1 v_gone \n run 1 \n variable late equal f_mean \n "
         "fix f all addforce v_late 0 0")}) {
    begin();
    EXPECT_THAT(error_of(std::string(command) + "\n run 2"),
                HasSubstr("there is no particle 99; exists(99)"))
        << command;
  }
  for (const char* command :
       {"timestep $(x[99])", "run ${gone}", "set atom 1 vx ${gone}", "velocity all set ${gone} 0 0",
        "fix f all addforce ${gone} 0 0", "region r sphere 0 0 ${gone} 1"}) {
    begin();
    EXPECT_THAT(error_of(command), HasSubstr("a particle that does not exist")) << command;
  }
}

TEST_F(AbsentParticle, StopsAWallThatFollowsItAtTheStepAtWhichItIsLost) {
  add_sphere({0, 0, 0.999955}, 0.01, {0, 0, 1});
  EXPECT_THAT(
      error_of("variable v equal vz[2] \n fix f all move/mesh mesh floor linear 0 0 v_v \n run 20"),
      testing::ContainsRegex("^test.in:2:.* at step [56]: there is no particle 2"));
}

TEST_F(AbsentParticle, ACheckAllowsForParticlesThatWouldBeInserted) {
  const std::string head = "units si \n region box block 0 1 0 1 0 1 \n create_box 1 box\n";
  const std::string tail = "run 10 \n variable f equal x[1] \n fix f all addforce v_f 0 0 \n run 1";
  write("empty.in", head + tail);
  EXPECT_THAT(scree("--check empty.in").output, HasSubstr("there is no particle 1; exists(1)"));
  write("filled.in",
        head + R"(fix t all particletemplate/sphere 1 density constant 1 radius constant 0.1
      fix d all particledistribution/discrete 2 1 t 1
      fix i all insert/pack seed 3 distributiontemplate d region box particles_in_region 1 insert_every once
      )" + tail);
  const Outcome filled = scree("--check filled.in");
  EXPECT_EQ(filled.status, 0) << filled.output;
  EXPECT_THAT(filled.output, Not(HasSubstr("no particle")));
}

}  // namespace
}  // namespace scree
