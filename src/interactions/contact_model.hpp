#pragma once

#include <memory>
#include <string>
#include <vector>

#include "interactions/friction_state.hpp"
#include "interactions/law_kernel.hpp"

namespace scree {

class Executor;

/// The laws that together give the force of a contact.
class ContactModel {
 public:
  /// No model keeps more records for a contact than this: one for each law, and two for an
  /// incremental spring. A multicontact surface has the one that a liquid bridge would have.
  static constexpr int most_records = law_kinds.size() + 1;

  /// The laws of solid contact start anew when two surfaces meet again.
  struct Gaps {
    int width = 0;
    /// The records of the bridge, the friction and the surfaces' bulges, or -1.
    int bridge = -1;
    int friction = -1;
    int bulges = -1;

    constexpr void forget(Record* history) const {
      for (int slot = 0; slot < width; ++slot) {
        if (slot == bridge || slot == bulges) continue;
        history[slot] = {{}, slot == friction ? FrictionState::apart : 0};
      }
    }
  };

  /// For a device's traversals. See `respond`.
  struct View {
    const LawData* laws;
    int law_count;
    int type_count;
    bool resists_rolling;
    bool spans_gaps;
    Gaps gaps;
  };

  ContactModel(const ModelSettings& settings, Precision precision);

  void prepare(const Materials& materials);
  /// Fills the block's responses, and advances its contacts' history.
  template <Precision of_block>
  void evaluate(ContactBlock<of_block>& block, const Evaluation& evaluation) const;

  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] bool resists_rolling() const { return resists_rolling_; }
  [[nodiscard]] const CurvatureRule& curvature() const { return curvature_; }
  [[nodiscard]] const ContactRange& range() const { return range_; }
  /// Whether the block needs the gaps of its `wettings`, and whether their liquid too.
  [[nodiscard]] bool spans_gaps() const { return range_.lasts > 1; }
  [[nodiscard]] bool is_wet() const { return gaps_.bridge >= 0; }
  /// The record of a multicontact surface, or -1.
  [[nodiscard]] int bulges_slot() const { return gaps_.bulges; }
  [[nodiscard]] View on(const Executor& exec) const;
  /// See `LawSet`.
  [[nodiscard]] bool has_plain_laws() const;
  [[nodiscard]] int type_count() const { return type_count_; }
  /// The names of the records that each contact keeps.
  [[nodiscard]] const std::vector<std::string>& history_names() const { return history_names_; }
  /// How many of those, the first, belong to the normal law and the cohesion.
  [[nodiscard]] int normal_records() const { return normal_records_; }
  /// Whether the normal force, but for its damping, gives back all the work that is done on it.
  [[nodiscard]] bool is_elastic() const { return is_elastic_; }
  /// Whether the normal force grows in proportion to the overlap.
  [[nodiscard]] bool is_linear() const { return is_linear_; }
  /// If not, any resistance to rolling is a torque that only changes its sign.
  [[nodiscard]] bool has_rolling_spring() const { return has_rolling_spring_; }
  [[nodiscard]] ForceScale force_scale(const MaterialPair& pair) const {
    return kernels_.front()->force_scale(pair);
  }

 private:
  struct DeviceLaws;

  std::vector<std::unique_ptr<LawKernel>> kernels_;
  std::vector<std::string> history_names_;
  Precision precision_;
  CurvatureRule curvature_;
  bool resists_rolling_;
  bool is_linear_;
  bool has_rolling_spring_ = false;
  bool is_elastic_ = true;
  int normal_records_ = 0;
  int type_count_ = 0;
  ContactRange range_;
  Gaps gaps_;
  mutable std::shared_ptr<DeviceLaws> device_laws_;
};

}  // namespace scree
