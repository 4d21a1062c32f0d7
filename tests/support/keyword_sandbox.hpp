#pragma once

#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {

/// A box from -1 to 1 in the keyword dialect, with a material, a template `ball` of radius 0.01,
/// and the file `floor.stl`.
class KeywordSandbox : public Sandbox {
 protected:
  KeywordSandbox() { begin(); }

  void begin() {
    reset();
    write_stl("floor.stl", square(0.5));
    run(R"(particle_shape sphere
           simulation_domain low (-1,-1,-1) high ( 1 , 1, 1 )
           materials {glass}
           material_properties glass density 2500 youngsModulus 1e7 poissonsRatio 0.3 &
             coefficientRestitution 0.5 coefficientFriction 0.4
           particle_contact_model normal hertz tangential history settings
           wall_contact_model
           neighbor_list skin_size 0.002
           simulation_timestep 1e-5
           particle_template id ball material glass radius 0.01
           particle_distribution id balls templates {ball} fractions {1})");
  }

  void add_ball(const Vec3& p, const Vec3& v = {}) {
    run(fmt::format(
        "create_particles template ball mode single position ({}, {}, {}) velocity ({}, {}, {})",
        p.x, p.y, p.z, v.x, v.y, v.z));
  }

  /// Starts anew, and expects an error with this text.
  void expect_error(const std::string& script, const std::string& text) {
    begin();
    EXPECT_THAT(error_of(script), testing::HasSubstr(text)) << script;
  }
};

}  // namespace scree
