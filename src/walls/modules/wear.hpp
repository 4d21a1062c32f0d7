#pragma once

#include <vector>

#include "walls/mesh_surface.hpp"
#include "walls/wall.hpp"

namespace scree {

/// The depth that impacts have worn from each triangle, by Finnie's law of erosion.
class FinnieWear {
 public:
  explicit FinnieWear(std::size_t triangle_count) : depths_(triangle_count) {}

  void prepare(const Materials& materials, int wall_type);
  /// Adds one step's wear. The particles must still have the velocities that the contacts saw.
  void add(const Wall& wall, const MeshSurface& surface, const Particles& particles, double dt);

  /// From all ranks.
  [[nodiscard]] std::vector<double> depths() const;
  void set_depths(std::vector<double> depths);

 private:
  struct Increment {
    std::int32_t step;
    Index triangle;
    double depth;
  };

  /// Adds all ranks' pending increments to the triangles that this rank holds.
  void settle(std::vector<double>& depths) const;

  /// By particle type.
  std::vector<double> coefficients_;
  /// Zero for the triangles that other ranks hold.
  std::vector<double> depths_;
  std::vector<Increment> pending_;
  std::int32_t pending_steps_ = 0;
};

}  // namespace scree
