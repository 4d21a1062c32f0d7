#include "support/keyword_sandbox.hpp"
#include "support/lattice_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Steering : public LatticeSandbox {
 protected:
  Steering() {
    start();
    add_sphere({}, 0.01, {1, 0, 0});
  }
};

TEST_F(Steering, FormulasHaveMinMaxSignAndTanh) {
  EXPECT_EQ(value("min(3, 2*(1+1), max(-1, -2)+3.5)"), 2.5);
  EXPECT_EQ(value("sign(-0.2)*100+sign(0)*10+sign(vx[1])"), -99);
  EXPECT_DOUBLE_EQ(value("tanh(ln(2))"), 0.6);
  run(R"(variable cap equal 1
         variable push atom max(min(vx,v_cap),0.5)
         fix push all addforce v_push 0 0
         run 0)");
  EXPECT_EQ(value("fx[1]"), 1);
  run("variable cap equal 0.2 \n compute centre all com \n run 1");
  EXPECT_EQ(value("fx[1]"), 0.5);
  EXPECT_EQ(value("max(c_centre)"), value("x[1]"));
}

TEST_F(Steering, ARunEndsAtTheFirstCheckThatMeetsItsCondition) {
  run("run until \"x[1] > 0.00251\"");
  EXPECT_EQ(value("step"), 300);
  run("variable far equal x[1]>0.00351 \n run 1000 until v_far check 8");
  EXPECT_EQ(value("step"), 352);
  run("run 10 until x[1]>5");
  EXPECT_EQ(value("step"), 362);
  EXPECT_THAT(screen(), HasSubstr("for 300 steps"));
  EXPECT_THAT(error_of("run 10 check 5"), HasSubstr("only to a run with 'until'"));
  EXPECT_THAT(error_of("run 10 until 1 every 5 NULL"), HasSubstr("cannot be combined with"));
  EXPECT_THAT(error_of("run until vx>1"), HasSubstr("a value for each particle"));
}

TEST_F(Steering, AHaltEndsTheRunAndThenDoesAsItIsTold) {
  run("variable x equal x[1] \n fix stop all halt 10 v_x > 0.00251 \n run 1000 \n run 50");
  EXPECT_EQ(value("step"), 260);
  EXPECT_EQ(value("f_stop"), 1);
  EXPECT_THAT(screen(), HasSubstr("fix stop halts the run at step 260: v_x > 0.00251"));
  EXPECT_THAT(screen(), HasSubstr("runs are skipped"));
  run("unfix stop \n fix stop all halt 7 step == 273 error continue \n run 1000");
  EXPECT_EQ(value("step"), 273);
  run("run 27");
  EXPECT_EQ(value("step"), 300);
  EXPECT_EQ(value("f_stop"), 0);
  EXPECT_THAT(error_of("fix late all halt 1 tlimit >= 0 error hard \n run 9"),
              HasSubstr("halts the run at step 301"));
}

TEST_F(KeywordSandbox, HaltsAndDampsToo) {
  add_ball({});
  run(R"(enable_local_damping force 0.25
         enable_gravity magnitude 8 direction (0, 0, -1)
         fix stop all halt 50 time > 0.00075
         simulate time 1)");
  EXPECT_EQ(value("step"), 100);
  EXPECT_NEAR(value("fz[1]/mass[1]"), -6, 1e-12);
}

TEST_F(Steering, LocalDampingScalesEachComponentOfTheWholeForce) {
  run(R"(velocity all set 1 -1 0
         fix damp all damping/cundall 0.1 0.3 scale 1 2
         fix push all addforce 5 5 5
         run 0)");
  EXPECT_TRUE(near(vector("f", 1), {4, 6, 5}, 1e-14));
  EXPECT_THAT(error_of("fix more all damping/cundall 0.5 1"),
              HasSubstr("a damping coefficient of 1 or more"));
}

TEST_F(Steering, LocalDampingCountsAgainstTheFlowOfTheBox) {
  start("p p p");
  add_sphere({}, 0.01, {-1, 0, 0});
  shear(5);
  run("fix damp all damping/cundall 0.2 0 \n fix push all addforce 1e-3 0 0 \n run 2");
  ASSERT_GT(value("vx[1]"), 0);
  EXPECT_NEAR(value("fx[1]"), 1.2e-3, 1e-15);
}

TEST_F(Steering, LocalDampingTakesItsShareOfAnImpactsEnergy) {
  // The force is 1 + a times as large on the way in, and 1 - a times on the way out.
  run(R"(fix bounce all property/global coefficientRestitution peratomtypepair 2 1 1 1 1
         fix wall all wall/gran model hertz tangential history primitive type 1 xplane 0.0101
         fix damp all damping/cundall 0.2 0
         timestep 1e-6
         run 3000)");
  EXPECT_NEAR(value("vx[1]"), -std::sqrt(0.8 / 1.2), 1e-5);
}

TEST_F(Steering, LocalDampingActsOnTheResultantsOfAClump) {
  // The two spheres are pushed opposite ways, and both move against the clump's centre.
  const auto gains = [&](const std::string& damping) {
    start();
    run(R"(fix rod all particletemplate/multisphere 1 density constant 2500 nspheres 2 spheres -0.1 0 0 0.1  0.1 0 0 0.1
           fix rods all particledistribution/discrete 2 1 rod 1
           region spot sphere 0 0 0 1e-9
           fix pack all insert/pack seed 3 distributiontemplate rods region spot insert_every once all_in no &
             particles_in_region 1 vel constant 0 -0.001 0 omega constant 0 0 1
           fix rigid all multisphere
           run 1
           variable push atom 1+3*sign(x)
           fix push all addforce 0 v_push 0
           )" +
        damping + "\n run 100");
    return std::pair(value("vcm(all,y)") + 0.001, value("omegaz[1]") - 1);
  };
  const auto [speed, spin] = gains("");
  const auto [damped_speed, damped_spin] = gains("fix damp all damping/cundall 0.2 0.4");
  EXPECT_NEAR(damped_speed / speed, 1.2, 1e-6);
  EXPECT_NEAR(damped_spin / spin, 0.6, 1e-6);
}

}  // namespace
}  // namespace scree
