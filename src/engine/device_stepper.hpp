#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/contacts.hpp"
#include "engine/step_plan.hpp"

namespace scree {

/// Has the device take the steps at which nobody looks at the particles or edits them. It gives the
/// same bits as the host, so the host can take any step in its place, and does if anything goes
/// wrong.
class DeviceStepper {
 public:
  struct World {
    Particles& particles;
    Clock& clock;
    const Setup& setup;
    const StepPlan& plan;
    const Contacts& contacts;
    PairList& pairs;
    Log& log;
    std::function<double()> smallest_radius;
  };

  /// The forces of the run's first state must be known.
  explicit DeviceStepper(World world);

  /// Whether it may take steps in this run. If not, the log has said why.
  [[nodiscard]] bool is_usable() const { return usable_; }

  /// Takes steps up to the next one that `needs_host`, or until a pause is wanted. Returns how
  /// many particles were lost, or nothing if it took no step.
  std::optional<std::int64_t> take_steps(const std::function<bool(Step)>& needs_host,
                                         const std::function<bool()>& wants_pause);

 private:
  class Attempt;

  [[nodiscard]] std::string obstacle() const;
  void retire(const std::string& reason);

  World world_;
  bool usable_ = true;
  /// Up to this step, the host takes over.
  Step resting_until_ = 0;
  /// These grow when they prove too small.
  std::size_t pairs_per_particle_ = 6;
  int contacts_at_a_mesh_ = 2;
};

}  // namespace scree
