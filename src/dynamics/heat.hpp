#pragma once

#include <memory>
#include <vector>

#include "base/fix.hpp"
#include "base/range.hpp"
#include "domain/box.hpp"
#include "interactions/materials.hpp"
#include "math/exact_sum.hpp"
#include "particles/clump_list.hpp"
#include "particles/groups.hpp"
#include "walls/heat_area.hpp"

namespace scree {

class Halo;
class PairList;
class Particles;
class Wall;
template <class T, class Scalar>
class Field;

struct HeatSettings {
  /// Other particles conduct too, but keep their temperatures.
  Groups group;
  double initial_temperature;
  /// Between particles. Walls have their own.
  HeatArea area;
};

/// Conduction through contacts (Chaudhuri, Muzzio and Tomassone, Chem. Eng. Sci. 61, 2006). Each
/// particle or clump has one temperature. Its output is the heat that the group holds.
class HeatConduction final : public Fix {
 public:
  static constexpr const char* temperature_field = "Temp";

  HeatConduction(const HeatSettings& settings, Particles& particles);

  struct Scene {
    const PairList& pairs;
    const std::vector<Wall*>& walls;
    const Halo& halo;
    const ThreadPartitions& partitions;
    const Periods& periods;
    double dt;
  };

  /// `linear` says that the normal force of pairs is in proportion to the overlap.
  void prepare(const Materials& materials, bool linear, const std::vector<Wall*>& walls);
  /// Call when the step's contacts are known.
  void conduct(const Scene& scene);

  /// The flow into particle `i` for each degree of difference.
  [[nodiscard]] double conductance(Index i, Index j, double overlap) const;
  [[nodiscard]] double conductance(Index i, const Wall& wall, double overlap) const;

  [[nodiscard]] std::vector<double> outputs() const override;

 private:
  struct PairConstants {
    double conductivity;
    /// The overlap with the original moduli over that with the softened ones, under a linear law
    /// and under Hertz's.
    double linear_factor, hertz_factor;

    [[nodiscard]] double overlap_factor(const HeatArea& area, bool linear) const {
      if (!area.is_corrected) return 1;
      return linear ? linear_factor : hertz_factor;
    }
  };

  [[nodiscard]] const PairConstants& constants(Index i, int other_type) const;
  void add_flows(const Scene& scene, int partition);
  void level_out_clumps();
  [[nodiscard]] double heat_capacity(Index i) const;

  HeatSettings settings_;
  bool has_linear_pairs_ = false;
  Particles& particles_;
  std::shared_ptr<Field<double, double>> temperature_, flow_, source_;
  /// By type, and by material row.
  std::vector<double> capacities_;
  std::vector<PairConstants> constants_;
  /// Of the particles and their ghosts, at the start of the step.
  std::vector<double> temperatures_;
  std::vector<BoundedSum> flows_;
  ClumpList clumps_;
};

}  // namespace scree
