#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

/// The numbers are those that LIGGGHTS 3.8 prints for these spheres, unless a test says otherwise.
class ThreeSpheres : public Sandbox {
 protected:
  void place(const std::string& commands, const std::string& boundary = "f f f") {
    start(boundary);
    add_sphere({0.1, 0.2, 0.3}, 0.01, {1, 2, 0});
    add_sphere({-0.3, 0.1, 0.25}, 0.02);
    add_sphere({0.35, -0.38, -0.1}, 0.015, {0, 0, -1});
    run(R"(set atom 1*2 density 1000
           set atom 3 density 2000
           group a id 1
           group b id 2 3
           variable turn equal 0.3
           variable shift equal 0.05
           variable radius equal 0.6
           )" +
        commands + "\n run 0");
  }

  Vec3 outputs(const std::string& id) {
    return {value("f_" + id + "[1]"), value("f_" + id + "[2]"), value("f_" + id + "[3]")};
  }
  Vec3 total_force() { return vector("f", 1) + vector("f", 2) + vector("f", 3); }

  /// The places, velocities, forces and radii after some steps.
  std::vector<double> end_state(const std::string& commands) {
    place(commands);
    run("run 20");
    std::vector<double> numbers;
    for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz", "radius"}) {
      for (int id = 1; id <= 3; ++id) numbers.push_back(value(fmt::format("{}[{}]", name, id)));
    }
    return numbers;
  }
};

TEST_F(ThreeSpheres, SpringsOnGroupsPullAsInLiggghts) {
  place("fix s all spring tether 10 0.01 NULL 0.5 0.1");
  EXPECT_NEAR(value("f_s"), 0.440662652181, 1e-11);
  EXPECT_NEAR(value("f_s[4]"), 2.96871235448, 1e-10);
  EXPECT_TRUE(near(outputs("s"), {0.0451192159173, 0, 2.96836946824}, 1e-10));
  EXPECT_TRUE(near(vector("f", 2), {0.0229176969738, 0, 1.50774322196}, 1e-10));

  place("fix s a spring couple b 10 0.01 0.2 0.5 2");
  EXPECT_NEAR(value("f_s"), 6.19205680594, 1e-10);
  EXPECT_NEAR(value("f_s[4]"), -11.1283932407, 1e-9);
  EXPECT_TRUE(near(vector("f", 1), {1.4117124616, 6.51853976999, 8.90824580439}, 1e-10));
  EXPECT_TRUE(near(vector("f", 3), {-0.646037906157, -2.98306057271, -4.07665485964}, 1e-10));
  EXPECT_THAT(error_of("fix s a spring couple a 1 0 0 0 0"), HasSubstr("two different groups"));
}

TEST_F(ThreeSpheres, SpringsOscillateAcrossAPeriodicFace) {
  for (const char* spring : {"spring tether 40 0.995 NULL NULL 0", "spring/self 40 x"}) {
    start("p f f");
    add_sphere({0.995, 0, 0}, 0.01, {2, 0.5, 0});
    run(fmt::format("fix s all {} \n run 2000", spring));
    const double rate = std::sqrt(40 / test_mass(0.01));
    const double shift = 2 / rate * std::sin(rate * 0.02);
    EXPECT_TRUE(near(vector("", 1), {0.995 + shift - 2, 0.01, 0}, 1e-8)) << spring;
    EXPECT_NEAR(value("f_s"), 20 * shift * shift, 1e-8) << spring;
  }
}

TEST_F(ThreeSpheres, AnchorsOutlastARestartButNotANewFix) {
  place("fix s all spring/self 3 \n displace_atoms a move 0.1 0 0 \n write_restart a.restart");
  EXPECT_TRUE(near(vector("f", 1), {-0.3, 0, 0}, 1e-15));
  run("fix s all spring/self 3 \n run 0");
  EXPECT_EQ(value("f_s"), 0);
  reset();
  run("read_restart a.restart \n pair_style none \n fix s all spring/self 5 \n run 0");
  EXPECT_TRUE(near(vector("f", 1), {-0.5, 0, 0}, 1e-15));
  // A later particle is tied to where it appears.
  run("create_atoms 1 single 0.8 0 0 \n set atom 4 diameter 0.01 \n run 0");
  run("displace_atoms all move 0 0.2 0 \n run 0");
  EXPECT_TRUE(near(vector("f", 4), {0, -1, 0}, 1e-15));
}

/// From LAMMPS, since LIGGGHTS crashes on this fix with granular particles.
TEST_F(ThreeSpheres, TheGyrationSpringPullsAsInLammps) {
  place("fix s all spring/rg 10 0.1");
  EXPECT_TRUE(near(vector("f", 1), {-0.0939369369197, -0.292834814927, -0.192531903769}, 1e-10));
  EXPECT_TRUE(near(vector("f", 3), {-2.28476368062, 1.85296430612, 1.34151261981}, 1e-10));
  run("fix s all spring/rg 10 NULL \n run 0");
  EXPECT_TRUE(near(vector("f", 3), {}, 1e-15));
  run("displace_atoms a move 0.5 0 0 \n run 0");
  EXPECT_GT(value("f_s"), 1e-3);
}

TEST_F(ThreeSpheres, AnAutomaticTimeStepResolvesASpring) {
  for (const char* spring : {"spring tether 1e12 0 0 0 0", "spring/self 1e12"}) {
    start();
    add_sphere({}, 0.01, {1e-3, 0, 0});
    run(fmt::format("fix s all {} \n timestep auto \n run 200", spring));
    EXPECT_NEAR(value("f_s+ke"), test_mass(0.01) * 1e-6 / 2, 0.011 * test_mass(0.01) * 1e-6 / 2);
  }
}

TEST_F(ThreeSpheres, NoAutomaticTimeStepResolvesAnUnboundedPotential) {
  place("region s sphere 0 0 0 0.6 \n fix w all wall/region s lj126 1 0.01 0.02");
  EXPECT_THAT(error_of("timestep auto \n run 1"), HasSubstr("is unbounded"));
}

TEST_F(ThreeSpheres, ARegionReadsTheForcesOfTheLastStepWhateverTheOutput) {
  const std::string commands = R"(fix push a addforce 0.05 0 0
      variable reach equal 0.001+10*abs(fcm(all,x))
      region s sphere 0 0 0 v_reach
      fix more all addforce 0 1 0 region s
      thermo )";
  EXPECT_EQ(end_state(commands + "1"), end_state(commands + "1000"));
  EXPECT_EQ(value("fy[2]"), 1);
}

TEST_F(ThreeSpheres, GuidesActOnTheForceSoFar) {
  place("fix s all drag 0 NULL 0.3 2 0.2");
  EXPECT_TRUE(near(outputs("s"), {0.655778631927, 0, 1.83395136402}, 1e-10));
  EXPECT_TRUE(near(vector("f", 3), {-1.31700921574, 0, 1.50515338941}, 1e-10));
  EXPECT_TRUE(near(vector("f", 1), {}, 0));
  place("fix s all drag 0.9 NULL NULL 2 0", "p f f");
  EXPECT_TRUE(near(vector("f", 2), {-2, 0, 0}, 1e-15));

  place("fix f all addforce 1 2 3 \n fix p a planeforce 0 2 2 \n fix l b lineforce 3 0 4");
  EXPECT_TRUE(near(vector("f", 1), {1, -0.5, 0.5}, 1e-15));
  EXPECT_TRUE(near(vector("f", 2), {1.8, 0, 2.4}, 1e-15));
}

TEST_F(ThreeSpheres, AveforceSharesOutTheLoadsBeforeIt) {
  place(R"(fix before a addforce 6 3 9
           region high block INF INF INF INF 0 INF
           fix mean all aveforce 1 NULL v_shift region high
           fix after b addforce 0 0 100)");
  EXPECT_TRUE(near(vector("f", 1), {4, 3, 4.55}, 1e-15));
  EXPECT_TRUE(near(vector("f", 2), {4, 0, 104.55}, 1e-13));
  EXPECT_TRUE(near(vector("f", 3), {0, 0, 100}, 0));
  EXPECT_TRUE(near(outputs("mean"), {6, 3, 9}, 0));
}

TEST_F(ThreeSpheres, PotentialEnergiesAreThoseOfLiggghts) {
  place(R"(fix g all gravity 10 vector 1 0 -1
           fix push all addforce 1 2 3
           variable f atom -x
           variable e atom x*x/2
           fix well b addforce v_f 0 0 energy v_e
           compute all all pe
           fix_modify move energy yes
           fix_modify g energy yes
           fix_modify push energy yes)");
  EXPECT_NEAR(value("f_g"), 0.0462800306058, 1e-12);
  EXPECT_NEAR(value("f_push"), -1.34, 1e-15);
  EXPECT_NEAR(value("f_well"), (0.09 + 0.1225) / 2, 1e-15);
  EXPECT_NEAR(value("c_all"), 0.0462800306058 - 1.34, 1e-12);
  run("fix_modify push energy no \n run 0");
  EXPECT_NEAR(value("c_all"), 0.0462800306058, 1e-12);
}

TEST_F(ThreeSpheres, GravityInTwoDimensionsIsAsInLiggghts) {
  for (const auto& [direction, force] :
       std::vector<std::pair<const char*, Vec3>>{{"chute 30", {0.5, -0.866025, 0}},
                                                 {"spherical 10 30", {0.5, 0.866025, 0}},
                                                 {"vector 1 1 1", {0.707107, 0.707107, 0}}}) {
    reset();
    run(fmt::format(R"(dimension 2
                       boundary f f p
                       region box block -1 1 -1 1 -1 1
                       create_box 1 box
                       create_atoms 1 single 0.1 0.2 0
                       set atom 1 diameter 0.1 mass 1
                       fix g all gravity 1 {}
                       run 0)",
                    direction));
    EXPECT_TRUE(near(vector("f", 1), force, 1e-6)) << direction;
  }
}

TEST_F(ThreeSpheres, MomentumClearsARotationAsInLiggghts) {
  place("unfix move \n fix m all momentum 1 angular linear 1 0 1");
  run("run 1");
  EXPECT_TRUE(near(vector("v", 1), {0.786316333372, 1.67079530809, 1.00256011312}, 1e-10));
  EXPECT_TRUE(near(vector("v", 3), {0.118530782607, -0.083370875808, -0.146264889456}, 1e-10));
}

TEST_F(ThreeSpheres, AdaptScalesTheFirstDiametersAndGivesThemBack) {
  place("variable k equal 1+step/10 \n fix grow b adapt 1 atom diameter v_k scale yes");
  run("run 3 \n run 2");
  EXPECT_DOUBLE_EQ(value("radius[2]"), 0.03);
  EXPECT_DOUBLE_EQ(value("radius[3]"), 0.0225);
  run("fix grow b adapt 1 atom diameter 2 scale yes \n run 2");
  EXPECT_DOUBLE_EQ(value("radius[2]"), 0.06);

  place(R"(variable r equal radius[2]
           fix seen all ave/time 1 1 1 v_r
           fix grow b adapt 5 atom diameter 0.1 reset yes)");
  for (int turn = 0; turn < 2; ++turn) {
    run("run 2");
    EXPECT_EQ(value("f_seen"), 0.05);
    EXPECT_EQ(value("radius[2]"), 0.02);
    EXPECT_NEAR(value("mass[2]"), 0.4 * test_mass(0.02), 1e-15);
  }
}

TEST_F(ThreeSpheres, DiamMaxIsThatOfTheTemplates) {
  place(R"(fix largest all diam/max
           fix t all particletemplate/sphere 1 density constant 1000 radius constant 0.07
           fix d all particledistribution/discrete 2 1 t 1)");
  EXPECT_EQ(value("f_largest"), 0.14);
}

TEST_F(ThreeSpheres, RegionWallsPushAsInLiggghts) {
  struct Case {
    const char* regions;
    double energy;
    Vec3 on_wall;
    const char* law = "harmonic 2 0 0.45";
  };
  const char* cube = "region s block -0.5 0.5 -0.5 0.5 -0.5 0.5";
  for (const auto& [regions, energy, on_wall, law] : std::vector<Case>{
           {cube,
            2.95056856327,
            {33.6036558852, -440.170057471, -6.7840571403},
            "lj93 0.5 0.2 0.45"},
           {cube,
            927.320007664,
            {4541.14012997, -89738.7337224, 54.4682593292},
            "lj126 0.5 0.2 0.45"},
           {cube, 0.7878, {0.4, -0.52, 1.6}},
           {"region s block -0.1 0.05 -0.1 0.15 -0.2 0.1 side out",
            0.196304095127,
            {0.299836448451, -0.116091218064, -1.37705627485}},
           {"region s sphere 0 0 0 0.2 side out",
            0.304722072,
            {0.110724511963, -0.477171977553, -1.40299263125}},
           {"region s sphere 0 0 0 v_radius",
            0.0689118849231,
            {0.33654396798, -0.404631064836, 0.0753116600982},
            "harmonic 2 0 0.25"},
           {"region s cylinder z 0 0 v_radius -0.3 0.5",
            0.664925069266,
            {0.494396368679, -0.605065911115, 0.8}},
           {"region s cylinder z 0 0 0.6 INF INF",
            0.055526884227,
            {0.451533943347, -0.490236852777, 0},
            "harmonic 2 0 0.25"},
           {"region s cylinder y 0 0 0.2 -0.3 0.15 side out",
            0.487075334935,
            {-0.503252997862, -0.0421736279996, -1.52784602544}},
           {"region s cone z 0 0 0.8 0.4 -0.3 0.5",
            0.714437984626,
            {0.124064775246, 0.194186989432, 2.14528656432}},
           {"region s cone z 0 0 0.3 0.1 -0.3 0.2 side out",
            0.336750742141,
            {-0.0312803791299, -0.603386423476, -1.33416726418}},
           {"region s plane 0 0 -0.3 0.1 0.2 1",
            0.173851684836,
            {-0.115090584559, -0.230181169119, -1.15090584559}},
           {"region s prism -0.7 0.5 -0.6 0.5 -0.4 0.5 0.2 0.1 0.05",
            0.629433900875,
            {-0.0507344743276, -0.473177683583, 1.2319248129}},
           {"region s prism -0.15 0.05 -0.1 0.1 -0.2 0.1 0.05 0.03 0.02 side out",
            0.182213482197,
            {0.472047657507, -0.377154463224, -1.28664137787}},
           {"region s wedge axis z center -0.5 -0.7 radius 1.3 bounds -0.4 0.6 angle0 10 angle 75",
            0.589113710919,
            {-0.348826868276, -0.147848441403, 0.4}},
           {"region p sphere 0 0.1 0.2 0.5 \n region q block 0 0.6 -0.6 0.3 -0.3 0.4 \n region s "
            "union 2 p q",
            0.490331358546,
            {-0.318191269071, -0.635470053838, -0.548349851299}},
           {"region p sphere 0 0 0 0.7 \n region q block -0.5 0.6 -0.6 0.3 -0.3 0.4 \n region s "
            "intersect 2 p q",
            1.19758711532,
            {-0.265130045637, 1.60214119241, 1.3900371559}},
           {"region p sphere 0 0 0 0.2 \n region q block 0 0.2 -0.2 0 -0.3 0.1 \n region s union 2 "
            "p q side out",
            0.367122089661,
            {-0.112269288777, -0.171940774533, -1.49708923658}},
           {"region s block -0.6 0.6 -0.6 0.6 -0.5 0.5 move v_shift NULL v_shift rotate v_turn 0.1 "
            "0 0 0 1 1",
            0.33682766411,
            {-0.129685258177, -0.695236352696, 0.775236352696}}}) {
    place(fmt::format("{} \n fix w all wall/region s {}", regions, law));
    EXPECT_NEAR(value("f_w"), energy, 1e-10 * energy) << regions;
    EXPECT_TRUE(near(outputs("w"), on_wall, 1e-10 * norm(on_wall))) << regions;
    EXPECT_TRUE(near(total_force(), -on_wall, 1e-10 * norm(on_wall))) << regions;
  }
}

TEST_F(ThreeSpheres, TheColloidWallPushesAsTheFlatOneOfLammps) {
  place(
      "region s block -0.5 0.5 -0.5 0.5 -0.5 0.5 \n fix w all wall/region s colloid 0.5 0.2 0.45");
  EXPECT_TRUE(near(total_force(), {-0.00425153627142, 0.0497933583535, 0.000694614394522}, 1e-12));
  run("displace_atoms all move 0 1e-6 0 \n run 0");
  const double above = value("f_w");
  run("displace_atoms all move 0 -2e-6 0 \n run 0");
  EXPECT_NEAR((value("f_w") - above) / 2e-6, 0.0497933583535, 1e-9);
}

TEST_F(ThreeSpheres, ARegionWallHasEachFaceOnceAndItsEdges) {
  const std::string wall = "\n fix w a wall/region s harmonic 1 0 0.15";
  // The floors of two blocks coincide under the sphere, which is on a side of one.
  place(
      "region p block -1 0.1 -1 1 0.2 1 \n region q block 0 1 -1 1 0.2 1 \n region s union 2 p q" +
      wall);
  EXPECT_TRUE(near(vector("f", 1), {0, 0, 0.1}, 1e-15));
  // The nearest point of the wedge is its corner, at (0.03, 0, 0.04) from the sphere.
  place(
      "region s wedge axis z center 0.13 0.2 radius 1 bounds 0.34 1 angle0 -30 angle 50 side out" +
      wall);
  EXPECT_TRUE(near(vector("f", 1), {-0.12, 0, -0.16}, 1e-15));
  EXPECT_THAT(
      error_of("region far sphere 0 0 0 0.2 \n fix w a wall/region far harmonic 1 0 0.1 \n run 0"),
      HasSubstr("particle 1 has reached the surface of the region, or lies outside it"));
}

TEST_F(ThreeSpheres, AMovingRegionWallThrowsASphereAtTwiceItsSpeed) {
  start();
  add_sphere({}, 0.01);
  run(R"(region s plane -0.011 0 0 1 0 0 move v_x NULL NULL
         fix w all wall/region s harmonic 500 0 0.01
         variable x equal 0.5*time
         run 2000)");
  EXPECT_TRUE(near(vector("v", 1), {1, 0, 0}, 1e-5));
}

TEST_F(ThreeSpheres, ReflectingWallsMirrorThePath) {
  start();
  add_sphere({0.95, 0, 0}, 0.01, {13, -7, 0});
  run("variable y equal -0.03 \n fix w all wall/reflect xhi EDGE ylo v_y \n run 1000");
  EXPECT_TRUE(near(vector("", 1), {0.92, 0.01, 0}, 1e-12));
  EXPECT_TRUE(near(vector("v", 1), {-13, 7, 0}, 0));
  start("p f f");
  EXPECT_THAT(error_of("fix w all wall/reflect xlo 0 \n run 1"), HasSubstr("not periodic"));
}

TEST_F(ThreeSpheres, KeywordFormsGiveTheSameBits) {
  const std::string loaded =
      "fix g all gravity 10 vector 0 0 -1 \n fix f a addforce 1 2 3 \n"
      "region s sphere 0 0 0 0.53 \n materials {sand, salt} \n";
  const std::vector<double> plain = end_state(loaded);
  for (const auto& [fix, keywords] : std::vector<std::pair<std::string, std::string>>{
           {"b addforce 1 0 v_shift region s",
            "addforce force (1, 0, v_shift) particle_group b region s"},
           {"all setforce NULL 2 NULL", "setforce fy 2"},
           {"all aveforce 0 NULL 1", "aveforce fx 0 fz 1"},
           {"a freeze", "freeze particle_group a"},
           {"all viscous 2 scale 1 0.5", "viscous damping 2 scale sand 0.5"},
           {"all buoyancy dim z level 0.25 density 900",
            "enable_buoyancy dim z level 0.25 density 900"},
           {"all spring tether 10 0.1 NULL 0.2 0.3",
            "spring stiffness 10 point (0.1, 0, 0.2) axes xz length 0.3"},
           {"a spring couple b 10 1 2 3 0",
            "spring particle_group a partner_group b stiffness 10 offset (1, 2, 3)"},
           {"all spring/self 10 xy", "spring self stiffness 10 axes xy"},
           {"all spring/rg 10 0.1", "spring gyration stiffness 10 radius 0.1"},
           {"all drag 0 NULL 0.3 2 0.2",
            "pull_to_point point (0, 0, 0.3) axes xz force 2 distance 0.2"},
           {"all planeforce 1 2 3", "planeforce normal (1, 2, 3)"},
           {"all lineforce 1 2 3", "lineforce direction (1, 2, 3)"},
           {"all wall/region s lj93 1 0.01 0.2",
            "region_wall region s potential lj93 epsilon 1 sigma 0.01 cutoff 0.2"},
           {"a wall/reflect xhi 0.1001", "reflecting_wall xhi 0.1001 particle_group a"},
           {"all momentum 3 linear 1 0 1 angular",
            "keep_zero_momentum every_time_steps 3 axes xz angular yes"},
           {"a move linear 1 NULL 3", "move_particles linear vx 1 vz 3 particle_group a"},
           {"a move wiggle 1 NULL NULL 50",
            "move_particles wiggle ax 1 period 50 particle_group a"},
           {"a move rotate 1 0 0 0 1 1 5",
            "move_particles rotate origin (1, 0, 0) axis (0, 1, 1) period 5 particle_group a"},
           {"all dt/reset 2 1e-7 1e-5 1e-5",
            "limit_timestep every_time_steps 2 minimum 1e-7 maximum 1e-5 distance 1e-5"},
           {"b adapt 4 atom diameter 1.1 scale yes",
            "resize_particles diameter 1.1 scale yes every_time_steps 4 particle_group b"},
           {"all nve \n unfix move \n set atom 1 vz 1",
            "integrator mode no_rotation \n unfix move \n set atom 1 vz 1"},
           {"all nve/noforce \n unfix move", "integrator mode no_force \n unfix move"},
           {"all nve/limit absolute 1e-6 \n unfix move",
            "integrator mode limit distance 1e-6 \n unfix move"}}) {
    const std::vector<double> expected = end_state(fmt::format("{} fix it {}", loaded, fix));
    EXPECT_EQ(end_state(loaded + keywords), expected) << keywords;
    EXPECT_NE(expected, plain) << fix;
  }
}

TEST_F(ThreeSpheres, ALimitedIntegratorReplacesTheImpliedOne) {
  reset();
  run(R"(simulation_domain low (-1, -1, -1) high (1, 1, 1)
         simulation_timestep 1e-3
         create_atoms 1 single 0 0 0
         set atom 1 diameter 0.01 vx 1
         integrator mode limit distance 1e-4
         run 10)");
  EXPECT_NEAR(value("x[1]"), 1e-3, 1e-15);
}

}  // namespace
}  // namespace scree
