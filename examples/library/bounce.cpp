// Drops a ball onto a floor, and measures how high it comes back.

#include <algorithm>
#include <array>
#include <iostream>

#include <scree/simulation.hpp>

namespace {

constexpr double radius = 0.005;
constexpr double drop = 0.2;
constexpr double restitution = 0.8;

constexpr const char* ball_and_floor = R"(
units si
boundary f f f
region box block -1 1 -1 1 -1 1
create_box 1 box
create_atoms 1 single 0 0 0.5
set atom 1 density 2500

fix young all property/global youngsModulus peratomtype 1e8
fix poisson all property/global poissonsRatio peratomtype 0.3
fix floor all wall/gran model hertz primitive type 1 zplane 0
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve/sphere
timestep 2e-6
)";

void bounce() {
  scree::Simulation simulation;
  simulation.run_script(ball_and_floor);
  simulation.command("fix bounce all property/global coefficientRestitution peratomtypepair 1 " +
                     std::to_string(restitution));
  simulation.set_field("radius", std::array{radius});
  simulation.set_field("position", std::array{0.0, 0.0, drop + radius});

  double apex = 0;
  simulation.add_callback(20, [&] {
    if (simulation.evaluate("vz[1]") > 0) apex = std::max(apex, simulation.field("z")[0] - radius);
  });
  simulation.advance(200'000);

  if (simulation.rank() == 0) {
    std::cout << "It rose to " << apex << " m; e^2 h is " << restitution * restitution * drop
              << " m\n";
  }
}

}  // namespace

int main() {
  try {
    bounce();
  } catch (const scree::SimulationError& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
