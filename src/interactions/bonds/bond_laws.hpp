#pragma once

#include <optional>
#include <vector>

#include "exec/mirrored.hpp"
#include "interactions/bonds/bond_step.hpp"
#include "interactions/contact.hpp"

namespace scree {

class ContactModel;
class Materials;
struct ModelSettings;

/// The laws of all bonds of a run between particles, or at one wall.
class BondLaws {
 public:
  /// What a bond's springs depend on, beside its law. A wall has radius 0 and inverse mass 0.
  struct Joint {
    std::int64_t type;
    std::array<int, 2> materials;
    std::array<double, 2> radii, inverse_masses;
    double rest_length;
    /// A particle's moment of inertia is this times m r^2.
    double inertia_factor;
  };

  BondLaws() = default;
  /// The `model` gives the bonds without a type, if it has any. It may be null.
  BondLaws(const BondTypes& types, const ModelSettings* model, const Materials& materials);
  /// Gives separators a stiffness like that of this model's contacts.
  void add_separators(const ContactModel& model, const Materials& materials);

  /// The type that a new bond gets. Throws if it has no law.
  [[nodiscard]] std::int64_t settled_type(std::int64_t type) const;
  /// Nothing for a bond of a contact model that no longer has bonds. Throws for a numbered type
  /// without a law.
  [[nodiscard]] std::optional<Index> row_of(const Joint& joint) const;
  [[nodiscard]] const BondLaw& operator[](Index row) const { return laws_[row]; }
  [[nodiscard]] BondSprings<double> springs_of(const Joint& joint, Index row) const;
  [[nodiscard]] double radius_of(const Joint& joint, Index row) const;

  [[nodiscard]] const BondLawRow* rows(const Executor& exec) const { return rows_.on(exec).data(); }
  [[nodiscard]] const BondFeatures& features() const { return features_; }
  [[nodiscard]] bool has_those_of_model() const { return type_count_ > 0; }
  [[nodiscard]] bool needs_temperature() const { return needs_temperature_; }
  [[nodiscard]] bool any_replaces_contact() const { return any_replaces_contact_; }

 private:
  void tabulate_rows();

  /// Those of the pairs of materials come first.
  std::vector<BondLaw> laws_;
  /// Zero without those.
  int type_count_ = 0;
  std::map<std::int64_t, Index> row_of_type_;
  /// By material, from 0.
  std::vector<ForceScale> contact_scales_;
  ConstantTable<BondLawRow> rows_;
  BondFeatures features_;
  bool needs_temperature_ = false;
  bool any_replaces_contact_ = false;
};

}  // namespace scree
