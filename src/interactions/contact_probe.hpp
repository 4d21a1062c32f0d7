#pragma once

#include <memory>
#include <span>

#include "interactions/contact_model.hpp"

namespace scree {

/// Measures the stiffness and damping of contacts by moving copies of them a little. It thus
/// serves any law, and changes no history.
class ContactProbe {
 public:
  /// Between a sphere and another, or a wall.
  struct Sample {
    /// The overlap, or less than zero across a gap.
    double depth;
    /// A wall has zero for both.
    std::array<double, 2> radius, inverse_mass;
    /// The effective one.
    double mass;
    Index material;
    /// Null for a new contact.
    const Record* history = nullptr;
    std::array<double, 2> liquid{};
    double points = 1;
  };

  struct Resistance {
    double stiffness, damping;
  };
  struct Result {
    /// At rest.
    double normal_force;
    /// The last is a torque against an angle.
    Resistance normal, tangential, rolling;
  };

  static constexpr int most_samples = 64;

  /// `dt` need be right only within a few orders of magnitude.
  ContactProbe(const ContactModel& model, const Evaluation& evaluation);
  ContactProbe(const ContactProbe&) = delete;
  ContactProbe& operator=(const ContactProbe&) = delete;
  ~ContactProbe();

  [[nodiscard]] const ContactModel& model() const { return model_; }

  /// The results last until the next call.
  std::span<const Result> operator()(std::span<const Sample> samples);

 private:
  struct Scratch;

  const ContactModel& model_;
  Evaluation evaluation_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace scree
