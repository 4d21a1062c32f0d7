#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/memory.hpp"
#include "device/scene.hpp"
#include "interactions/pair_forces.hpp"
#include "population/particle_modifier.hpp"
#include "walls/mesh.hpp"

namespace scree::device {

/// A copy of a simulation on the device, which takes steps by itself. The host's state stays as it
/// was until `come_home`.
class Excursion {
 public:
  struct HostWall {
    Wall* wall;
    /// Null for a primitive.
    Mesh* mesh;
  };

  /// The state must be that at the end of a step.
  struct Home {
    Particles& particles;
    const Box& box;
    double dt;
    /// Null if particles do not meet.
    const PairForces* pair_forces;
    PairList& pairs;
    const Exclusions& exclusions;
    std::vector<HostWall> walls;
    std::vector<LoadSource> loads;
    std::vector<IntegrationRule> integrators;
    std::vector<Constraint::Held> holds;
    /// For servos in automatic mode.
    double near_gap;
    double smallest_radius;
  };

  /// What is set aside, since kernels cannot allocate.
  struct Room {
    std::size_t pairs_per_particle;
    int contacts_at_a_mesh;
    int steps_of_a_leg = 1;
  };

  Excursion(const Home& home, const Room& room);

  /// Takes a step for each row of the plans, which have an item for each wall and for each body
  /// force.
  Trouble take_leg(int steps, const std::vector<WallPlan>& walls,
                   const std::vector<PlainForce>& forces);
  /// Replaces the host's particles, contacts and servos. Its lists then have to be rebuilt. Returns
  /// how many particles were lost.
  std::int64_t come_home();

 private:
  Model send(const ContactModel& model);
  void send_particles();
  void send_grid();
  void send_pairs(const PairForces& forces);
  WallData send(const HostWall& host);
  ServoLoop* send_servo(Mesh& mesh);
  void send_holds();

  std::int64_t fetch_particles();
  void fetch_pairs();
  void fetch(const WallData& data, const HostWall& host) const;

  const Home& home_;
  Room room_;
  Memory memory_;
  /// The host's copies of what is on the device.
  Scene outline_;
  std::vector<WallData> walls_;
  std::vector<HoldData> holds_;
  std::span<Scene> scene_;
  std::int64_t steps_taken_ = 0;
};

}  // namespace scree::device
