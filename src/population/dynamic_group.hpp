#pragma once

#include "base/cadence.hpp"
#include "particles/criterion.hpp"
#include "population/particle_modifier.hpp"

namespace scree {

/// Keeps a group's members in step with a criterion.
class DynamicGroup final : public ParticleModifier {
 public:
  struct Settings {
    Groups group;
    Criterion criterion;
    Cadence every;
    /// Members stay, even if they no longer meet it.
    bool accumulates = false;
  };

  explicit DynamicGroup(Settings settings) : settings_(std::move(settings)) {}

  /// Whether the group has its members from a restart file.
  [[nodiscard]] bool is_restored() const { return restored_; }
  /// Returns whether any particle has joined or left.
  bool update(Particles& particles);

  Edit begin_run(const EditContext& context) override;
  [[nodiscard]] bool is_due(Step step) const override { return settings_.every.is_due(step); }
  Edit edit(const EditContext& context) override;

  void save(State& state) const override;
  void load(const State& /*state*/) override { restored_ = true; }
  std::string inherit(const Restart& restart) override;

 private:
  Settings settings_;
  bool restored_ = false;
};

}  // namespace scree
