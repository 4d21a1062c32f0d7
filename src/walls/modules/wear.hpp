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

  [[nodiscard]] const std::vector<double>& depths() const { return depths_; }
  void set_depths(std::vector<double> depths) { depths_ = std::move(depths); }

 private:
  /// By particle type.
  std::vector<double> coefficients_;
  std::vector<double> depths_;
};

}  // namespace scree
