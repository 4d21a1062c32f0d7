#pragma once

#include <memory>
#include <optional>

#include "core/cadence.hpp"
#include "core/files.hpp"
#include "core/formula.hpp"
#include "geometry/region.hpp"
#include "geometry/triangle.hpp"
#include "insert/editor.hpp"

namespace scree {

// Parts that follow each particle through the steps, and keep a field for it.

struct FlowMeterSettings {
  std::string id;
  Groups group = all_particles;
  /// Flat. If it is a mesh's, that mesh cannot move.
  std::vector<Triangle> face;
  std::string mesh;
  /// A vector that points to the far side, or a point there.
  Vec3 side{};
  bool side_is_a_point = false;
  bool reversed = false;
  bool counts_once = true;
  bool removes = false;
  /// The rates are those of the last whole interval.
  Cadence rate_interval;
  /// To be summed over the particles that cross; with `net`, less those that cross back.
  std::vector<std::pair<std::string, Expression>> quantities;
  bool net = false;
  /// Gets a line for each particle that is counted.
  std::optional<OutputFile> file;
};

/// Counts the particles whose centres cross a face. Its outputs are mass, count, their rates, and
/// the further sums.
std::unique_ptr<Editor> make_flow_meter(FlowMeterSettings settings);

struct ResidenceSettings {
  std::string id;
  Groups group = all_particles;
  std::vector<Region> regions;
  Cadence every;
  /// Adds up the distance travelled, not the time.
  bool distance = false;
};

/// Its outputs are the group's means for the whole box and for each region.
std::unique_ptr<Editor> make_residence_meter(ResidenceSettings settings,
                                             const Particles& particles);

}  // namespace scree
