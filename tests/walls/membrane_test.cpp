#include "dialects/session.hpp"
#include "support/keyword_sandbox.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

/// A sleeve of radius 0.05 from z = 0 to 0.4, whose modulus times its thickness is 1,000.
class Membranes : public KeywordSandbox {
 protected:
  static std::string sleeve(const std::string& more) {
    return "membrane id skin material glass center_bottom (0,0,0) center_top (0,0,0.4) radius 0.05 "
           "element_size 0.01 thickness 1e-3 youngs_modulus 1e6 density 1000 " +
           more + '\n';
  }
  const Mesh& mesh() { return session().simulation.fixes().get<Mesh>("skin", ""); }

  /// The mean over the corners near half its height.
  double middle_radius() {
    double sum = 0;
    int count = 0;
    for (const Triangle& triangle : mesh().placed_triangles()) {
      const auto [x, y, z] = triangle.corners[0];
      if (std::abs(z - 0.2) > 0.02) continue;
      sum += std::hypot(x, y);
      ++count;
    }
    return sum / count;
  }
};

TEST_F(Membranes, EncloseTheirCylinderWithoutTouchingIt) {
  add_ball({0.04 - 1e-9, 0, 0.2});
  run(sleeve("pressure 0") + "simulate time_steps 10");
  EXPECT_EQ(value("id_skin.fx"), 0);
  // Its rings are polygons of 31 sides.
  const double prism = 31 * std::tan(pi / 31) * 0.05 * 0.05 * 0.4;
  EXPECT_GT(value("id_skin.volume"), prism);
  EXPECT_LT(value("id_skin.volume"), prism / std::pow(std::cos(pi / 31), 2));
  EXPECT_NEAR(value("id_skin.area") / (2 * pi * 0.05 * 0.4), 1, 0.01);
}

TEST_F(Membranes, SwellAsAThinTubeInPlaneStrain) {
  run(sleeve("pressure -40"));
  const double radius = middle_radius();
  const double volume = value("id_skin.volume");
  run("simulate time 0.1");
  const double hoop_strain = 40 * radius / 1000 * (1 - 1.0 / 9);
  EXPECT_NEAR((middle_radius() / radius - 1) / hoop_strain, 1, 0.02);
  EXPECT_NEAR((value("id_skin.volume") / volume - 1) / (2 * hoop_strain), 1, 0.04);
  const double pull = 40 * radius / 3 * 2 * pi * radius;
  EXPECT_NEAR(value("id_skin.bottom_force") / pull, 1, 0.04);
  EXPECT_NEAR(value("id_skin.top_force") / pull, -1, 0.04);
}

TEST_F(Membranes, HaveTheirYoungsModulusWhenTheirWallStretchesThem) {
  run("mesh_module drive id pull z velocity 0.02 \n primitive_wall id cap material glass type "
      "plane normal_axis z offset 0.4 mesh_modules {pull} \n" +
      sleeve("pressure 0 top cap"));
  const double radius = middle_radius();
  run("simulate time 0.04 \n mesh_module drive id pull z locked \n simulate time 0.1");
  EXPECT_NEAR(mesh().placed_bounds().high.z, 0.4008, 1e-12);
  EXPECT_NEAR(value("id_skin.top_force") / (-1000 * 0.002 * 2 * pi * radius), 1, 0.02);
  EXPECT_NEAR((1 - middle_radius() / radius) / 0.002, 1.0 / 3, 0.01);
}

TEST_F(Membranes, HandTheirPressureToTheGrains) {
  // Rings of balls that stay where they are. The membrane comes from beyond the skin.
  for (int k = 0; k < 40 * 24; ++k) {
    const double angle = 2 * pi * k / 24;
    const int ring = k / 24;
    add_ball({0.037 * std::cos(angle), 0.037 * std::sin(angle), 0.005 + 0.01 * ring});
  }
  run("integrator disable yes \n neigh_modify exclude type 1 1 \n material_properties glass "
      "coefficientFriction 0 \n" +
      sleeve("pressure 1e4") + "simulate time 0.02");
  double inwards = 0;
  for (const ContactReport& contact : session().simulation.contacts(false, true)) {
    if (std::abs(contact.from.z - 0.2) > 0.1) continue;
    inwards -= dot(contact.force, unit_or_zero(across(contact.from, unit_along(2))));
  }
  // Laplace's law: the sheet, which is now too wide, carries a part itself.
  const double radius = middle_radius();
  const double hoop = 1000 / (1 - 1.0 / 9) * (radius * std::cos(pi / 31) / 0.05 - 1);
  EXPECT_NEAR(radius, 0.047, 5e-4);
  EXPECT_NEAR(inwards / (2 * pi * 0.2 * (1e4 * radius + hoop)), 1, 0.03);
}

TEST_F(Membranes, GiveTheirContactsTheVelocityOfTheSurface) {
  add_ball({0.039, 0.003, 0.203}, {1, 0, 0.2});
  run(sleeve("pressure 0") + "simulate time 0.003");
  const std::vector<Triangle> before = mesh().placed_triangles();
  run("simulate time_steps 1");
  const std::vector<Triangle> after = mesh().placed_triangles();
  const std::vector<ContactReport> contacts = session().simulation.contacts(false, true);
  ASSERT_FALSE(contacts.empty());
  for (const ContactReport& contact : contacts) {
    const Vec3 weights = after[contact.second].weights(contact.to);
    Vec3 earlier{};
    for (int k = 0; k < 3; ++k) earlier += weights[k] * before[contact.second].corners[k];
    EXPECT_GT(contact.wall_velocity.x, 0.1);
    EXPECT_TRUE(near(contact.wall_velocity, (contact.to - earlier) / 1e-5, 1e-9));
  }
  run("simulate time 0.03");
  EXPECT_LT(vector("v", 1).x, 0);
  EXPECT_LT(norm(vector("v", 1)), 1);
}

TEST_F(Membranes, TurnABallBackWithAnAutomaticTimeStep) {
  add_ball({0.03, 0, 0.2}, {3, 0, 0});
  run("simulation_timestep auto \n" + sleeve("pressure 0") + "simulate time 0.04");
  EXPECT_LT(std::hypot(vector("", 1).x, vector("", 1).y), 0.04);
  EXPECT_LT(vector("v", 1).x, 0);
  EXPECT_LT(norm(vector("v", 1)), 3);
}

TEST_F(Membranes, RefuseWhatTheyCannotDo) {
  expect_error(sleeve("pressure 0 element_size 0.1"), "the elements are too large");
  expect_error(sleeve("pressure 0 element_size 1e-6"), "the elements are too small");
  expect_error(sleeve("pressure 0 center_top (0,0,0)"), "the two ends of the membrane must differ");
  expect_error(sleeve("pressure 0 top nothing"), "nothing");
  expect_error(sleeve("pressure -1e6") + "simulate time 0.1", "the membrane has torn");
  expect_error(sleeve("pressure 0") +
                   "mesh_module drive id d meshes {skin} x velocity 1 \n simulate time_steps 1",
               "cannot have a flexible surface too");
  expect_error(
      "fix skin all mesh/membrane center_bottom 0 0 0 center_top 0 0 1 radius 0.5 element_size 0.1 "
      "thickness 1 youngs_modulus 1 density 1 pressure 0 \n run 1",
      "this membrane is not a wall");
}

}  // namespace
}  // namespace scree
