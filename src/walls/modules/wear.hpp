#pragma once

#include <vector>

#include "walls/mesh_surface.hpp"
#include "walls/wall.hpp"

namespace scree {

struct WearSettings {
  /// Erosion by impacts, or abrasion by sliding.
  enum class Law : std::uint8_t { finnie, archard };

  Law law = Law::finnie;
  /// Of the wall, for the mass that it has lost.
  std::optional<double> density;
};

/// The depth that particles have worn from each triangle.
class Wear {
 public:
  Wear(const WearSettings& settings, std::size_t triangle_count)
      : settings_(settings), depths_(triangle_count) {}

  [[nodiscard]] const WearSettings& settings() const { return settings_; }

  void prepare(const Materials& materials, int wall_type);
  /// Adds one step's wear by a share's contacts. The particles must still have the velocities that
  /// the contacts saw.
  void add(const Wall& wall, const MeshSurface& surface, const Particles& particles, int partition,
           double dt);
  void end_step();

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

  WearSettings settings_;
  /// By particle type.
  std::vector<double> coefficients_;
  /// Zero for the triangles that other ranks hold.
  std::vector<double> depths_;
  /// By share.
  std::vector<std::vector<Increment>> pending_{static_cast<std::size_t>(thread_count())};
  std::int32_t pending_steps_ = 0;
};

}  // namespace scree
