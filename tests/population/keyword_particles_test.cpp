#include <cmath>

#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

class KeywordParticles : public KeywordSandbox {
 protected:
  /// Such as `reduced("max", "x")`.
  double reduced(const std::string& mode, const std::string& formula) {
    run(fmt::format("variable each atom \"{}\" \n compute all all reduce {} v_each", formula,
                    mode));
    const double result = value("c_all");
    run("uncompute all");
    return result;
  }
};

TEST_F(KeywordParticles, FillALatticeOrRandomPoints) {
  run(R"(define_lattice mode bcc scale 0.1 origin (0.25,0.25,0.25)
         region cube block low (0,0,0) high (0.3,0.3,0.2)
         create_particles template ball mode on_lattice cube velocity (0,0,2))");
  EXPECT_EQ(value("atoms"), 2 * 3 * 3 * 2);
  EXPECT_TRUE(near(vector("", 2), {0.075, 0.075, 0.075}, 1e-15));
  EXPECT_NEAR(value("vcm(all,z)"), 2, 1e-14);
  run("create_particles template ball mode single position (-1,-2,-3) units lattice");
  EXPECT_TRUE(near(vector("", 37), {-0.1, -0.2, -0.3}, 1e-15));

  begin();
  write("rod.txt", "0 0 0 0.01\n0.2 0 0 0.01\n");
  run(R"(particle_shape mixed shapes {sphere, multisphere}
         particle_template id rod material glass file rod.txt
         define_lattice mode custom scale 0.5 a1 (0.5,0,0) basis (0.2,0.5,0.5)
         region row block low (-1,0,0) high (1,0.5,0.5)
         create_particles template rod mode on_lattice row)");
  // The first of eight would reach out of the box.
  EXPECT_EQ(value("atoms"), 14);
  run("delete_particles particle_group all \n"
      "create_particles template ball mode random row count 300 margin 0.2");
  EXPECT_EQ(value("atoms"), 300);
  EXPECT_NEAR(reduced("min", "y"), 0.2025, 0.0025);
  run("delete_particles closer_than 2");
  EXPECT_EQ(value("atoms"), 1);
}

TEST_F(KeywordParticles, ARateFollowsItsVariable) {
  for (const char* command :
       {"insertion id feed mode rate_in_region region simulation_domain_region_ "
        "particle_distribution balls particlerate v_rate insert_every_time 1e-3",
        "fix feed all insert/rate/region seed 1 distributiontemplate balls region "
        "simulation_domain_region_ nparticles INF particlerate v_rate insert_every 100"}) {
    begin();
    // The events are at the steps 1, 101 and so on, and ask for -2, 0, 2, 4 and 6 particles.
    run(std::string("variable rate equal 20*(step-101) \n") + command + "\n run 500");
    EXPECT_EQ(value("atoms"), 12);
  }
}

TEST_F(KeywordParticles, AStreamPulsesThroughAnEllipseOrARectangle) {
  const std::string stream =
      "insertion mode stream particle_distribution balls particlerate 2e4 velocity constant "
      "(0,0,-1) "
      "insert_every_time 0.1 duration 0.05 all_in no check_overlap no parallel yes "
      "check_distance_from_subdomain_border bounding_box center (0,0,0) x_axis (0,1,0) ";
  run(stream + "insertion_shape ellipse x_radius 0.4 y_radius 0.2 \n run 1");
  EXPECT_EQ(value("atoms"), 2000);
  EXPECT_NEAR(reduced("max", "(y/0.4)^2+(x/0.2)^2"), 0.995, 0.005);
  EXPECT_NEAR(reduced("max", "z"), 0.0395, 0.0005);

  begin();
  run(stream + "insertion_shape rectangle x_length 0.8 y_length 0.2 \n run 1");
  EXPECT_NEAR(reduced("max", "abs(y)"), 0.399, 0.001);
  EXPECT_NEAR(reduced("max", "abs(x)"), 0.0995, 0.0005);
  EXPECT_GT(reduced("max", "x*y"), 0.035);
  expect_error(stream + "insertion_shape rectangle length 1", "this keyword cannot be used with");
}

TEST_F(KeywordParticles, GetPropertiesAtInsertionAndLater) {
  run(R"(define_particle_property id age value 1
         define_particle_property id dipole values {0, 0, 0}
         insertion mode pack region simulation_domain_region_ particle_distribution balls &
           target_particle_count 400 set_particle_property_scalar age value 3 &
           set_particle_property_vector dipole value (0,3,4) &
           set_particle_property_vector dipole random_with_magnitude
         run 1)");
  EXPECT_EQ(reduced("sum", "f_age"), 1200);
  EXPECT_NEAR(reduced("min", "f_dipole[1]^2+f_dipole[2]^2+f_dipole[3]^2"), 25, 1e-12);
  EXPECT_NEAR(reduced("ave", "f_dipole[1]^2"), 25.0 / 3, 1.2);

  run(R"(variable turned atom -vy
         variable along atom vx
         set_particles particle_id 7 velocity (1,2,3) radius 0.02 property age value 9
         set_particles particle_id 7 velocity (v_turned,v_along,0))");
  EXPECT_TRUE(near(vector("v", 7), {-2, 1, 0}, 0));
  EXPECT_NEAR(value("mass[7]"), test_mass(0.02), 1e-15);
  EXPECT_EQ(reduced("sum", "f_age"), 1206);
  run("set_particles share 25% property age value 0");
  EXPECT_NEAR(reduced("sum", "f_age==0"), 100, 26);
}

TEST_F(KeywordParticles, ATemplateHasRandomRadii) {
  run(R"(particle_template id any material glass radius uniform 0.01 0.02
         particle_distribution id mix templates {any, ball} fractions {3, 1}
         insertion mode pack region simulation_domain_region_ particle_distribution mix target_particle_count 1000
         run 1)");
  EXPECT_NEAR(reduced("sum", "mass*(radius>0.01)") / value("mass(all)"), 0.75, 0.005);
}

TEST_F(KeywordParticles, ShrinkBeforeTheyAreDeleted) {
  const double mass = test_mass(0.01);
  for (const std::string& command :
       {fmt::format(
            "delete_particles id out every_time 1e-4 mode rate massrate {} shrink_before_deletion "
            "yes delete_particles_below 0.0045 reset_tags_after_deletion yes",
            112.5 * mass),
        fmt::format("fix out all remove nevery 10 massrate {} style shrink delete_below 0.0045",
                    112.5 * mass)}) {
    begin();
    add_ball({});
    add_ball({0.5, 0, 0});
    // Each event takes a hundredth of the first mass.
    run("set_particles particle_id 1 radius 0.005 \n" + command + "\n run 200");
    EXPECT_NEAR(value("radius[2]"), 0.01 * std::cbrt(0.8), 1e-14);
    EXPECT_NEAR(value("id_out.mass"), 0.225 * mass, 1e-14);
    run("run 600");
    EXPECT_EQ(value("id_out.count"), 1);
    EXPECT_NEAR(value("mass(all)"), 0.225 * mass, 1e-14);
    EXPECT_EQ(value("exists(1)"), command.starts_with("fix") ? 0 : 1);
  }
}

TEST_F(KeywordParticles, RefusalsSayWhatToUse) {
  expect_error("particle_template id a material glass shape fragments", "break_particles");
  expect_error("insertion mode spray_nozzle", "mode stream");
  expect_error("particle_distribution id d templates {ball} fractions {1} scale_axis x",
               "template_scales");
  expect_error("particle_template id a material glass radius 0.01 mass 1", "only for");
}

}  // namespace
}  // namespace scree
