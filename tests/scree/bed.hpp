#pragma once

#include <functional>
#include <string>

#include <scree/simulation.hpp>

namespace scree {

/// 27 spheres that overlap each other and a floor, and soon fly apart.
inline constexpr const char* bed = R"(units si
boundary f f f
region box block -1 1 -1 1 -1 1
create_box 2 box
lattice sc 0.0199
region heap block -0.001 0.05 -0.001 0.05 -0.001 0.05
create_atoms 1 region heap
set group all diameter 0.02 density 2500
variable kick atom 0.01*sin(id)
velocity all set v_kick 0 0
fix young all property/global youngsModulus peratomtype 1e7 1e7
fix poisson all property/global poissonsRatio peratomtype 0.3 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 2 0.5 0.5 0.5 0.5
fix friction all property/global coefficientFriction peratomtypepair 2 0.4 0.4 0.4 0.4
pair_style gran model hertz tangential history
fix floor all wall/gran model hertz tangential history primitive type 1 zplane -0.0099
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve/sphere
timestep 1e-5
)";

inline Simulation quiet_bed(const std::filesystem::path& folder = {},
                            Communicator communicator = {}) {
  Simulation simulation(
      {.communicator = communicator, .folder = folder, .log = [](std::string_view) {}});
  simulation.run_script(bed);
  return simulation;
}

inline std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const SimulationError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace scree
