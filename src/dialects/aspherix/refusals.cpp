#include "dialects/aspherix/commands.hpp"

namespace scree::aspherix {

void add_refused_commands(Session& session) {
  add_refused(session, "<command:enable_cfd_coupling|enable_one_way_coupling|enable_dem_drag>",
              "Scree cannot be coupled to a fluid solver. For simple fluid forces, use `viscous`, "
              "`enable_buoyancy` or `addforce`.");
  add_refused(
      session, "enable_electrical_conductivity",
      "Contacts conduct heat, but not electricity. To solve for currents in another program, write "
      "the contacts out with `output_settings write_particle_contact_network yes`.");
  add_refused(session, "enable_surface_heating",
              "Give a wall a `temperature`, or give the particles a `heatSource`.");
  add_refused(session, "custom_material_properties",
              "Custom materials are droplets and photons, which Scree does not have. Particles and "
              "walls take their properties from `material_properties`.");
}

}  // namespace scree::aspherix
