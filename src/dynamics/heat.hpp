#pragma once

#include <memory>
#include <vector>

#include "base/fix.hpp"
#include "dynamics/contact_process.hpp"
#include "interactions/conduction.hpp"
#include "interactions/model_settings.hpp"
#include "math/exact_sum.hpp"
#include "particles/field.hpp"
#include "particles/groups.hpp"

namespace scree {

struct HeatView;

struct HeatSettings {
  /// Other particles conduct too, but keep their temperatures.
  Groups group;
  double initial_temperature;
  /// Between particles. Walls have their own.
  HeatArea area;
  /// No particle of the group gets hotter.
  double greatest_temperature = infinity;
};

/// Conduction through contacts. Each particle or clump has one temperature. Its output is the heat
/// that the group holds.
class HeatConduction final : public Fix, public ContactProcess {
 public:
  static constexpr const char* temperature_field = temperature_field_name;

  HeatConduction(const HeatSettings& settings, Particles& particles);

  [[nodiscard]] std::string duplicate_message() const override {
    return "heat conduction is already enabled";
  }
  void prepare(const Materials& materials, bool linear, const std::vector<Wall*>& walls) override;
  void begin_step() override;
  void act_at_walls(const Executor& exec, const Pass& pass, int partition) override;
  void act_in_bonded_pairs(const Pass& pass, const Bonds& bonds) override;
  void act_in_pairs(const Pass& pass, Range own, const TouchingPairs& pairs) override;
  void act_in_pairs(const Executor& exec, const Pass& pass) override;
  ParticleOperation operation(double dt) override;
  void act_on_bodies() override;

  /// The flow into particle `i` for each degree of difference.
  [[nodiscard]] double conductance(Index i, Index j, double overlap) const;
  [[nodiscard]] double conductance(Index i, const Wall& wall, double overlap) const;
  /// Through which two particles conduct.
  [[nodiscard]] double area(Index i, Index j, double overlap) const;

  [[nodiscard]] std::vector<double> outputs() const override;

 private:
  [[nodiscard]] HeatView on(const Executor& exec);
  [[nodiscard]] Conduction between_particles(const Executor& exec) const;
  [[nodiscard]] Conduction at(const Executor& exec, const Wall& wall) const;

  HeatSettings settings_;
  bool has_linear_pairs_ = false;
  double bound_per_radius_ = 0;
  double least_bound_ = 0;
  Particles& particles_;
  std::shared_ptr<Field<double>> temperature_, flow_, source_;
  /// By type from 0, and by material row.
  ConstantTable<double> capacities_;
  ConstantTable<Conduction::Constants> constants_;
  Mirrored<BoundedSum> flows_{"flows of heat"};
};

}  // namespace scree
