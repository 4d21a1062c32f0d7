#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scree {

/// The kinds of law that make up a contact model, in the order in which they act.
inline constexpr std::array<std::string_view, 4> law_kinds{"model", "cohesion", "tangential",
                                                           "rolling_friction"};

inline constexpr std::string_view normal_kind = law_kinds[0];
inline constexpr std::string_view cohesion_kind = law_kinds[1];
inline constexpr std::string_view tangential_kind = law_kinds[2];
inline constexpr std::string_view rolling_kind = law_kinds[3];
/// Not a law, but a choice beside them: how a particle's contacts act on each other.
inline constexpr std::string_view surface_kind = "surface";
/// Nor is this. With `cohesion bond`, it names one of the `bond_model_names`.
inline constexpr std::string_view bond_kind = "bond";

/// The names of the laws of one kind.
std::vector<std::string> law_names(std::string_view kind);

/// The field that liquid bridges draw on.
inline constexpr const char* liquid_field = "surfaceLiquidContent";

/// The field that heat conduction changes, and that may break bonds.
inline constexpr const char* temperature_field_name = "Temp";

/// Has the laws take the effective radius of two shapes from their curvature at the contact.
struct CurvatureRule {
  /// That radius is at most this times the one of the spheres with their volumes. Zero is off.
  double limit = 0;
  /// The root of the Gaussian curvature, or else the mean curvature.
  bool is_gaussian = false;
};

struct ModelSettings {
  /// The law of each kind, by name. A kind that is missing is off.
  std::map<std::string, std::string> laws;
  /// Such as "limitForce".
  std::map<std::string, bool> switches;
  /// For pairs: the types that these laws leave out, and whether they leave out all.
  std::vector<std::pair<int, int>> skipped_types;
  bool is_switched_off = false;
  CurvatureRule curvature;

  /// Throws if a law is unknown, or if a switch is on that none of the laws has.
  void check() const;
  /// Whether the normal force grows in proportion to the overlap.
  [[nodiscard]] bool is_linear() const;
};

/// A model's switches as its laws read them. It notes which were asked for.
class Switches {
 public:
  explicit Switches(std::map<std::string, bool> given) : given_(std::move(given)) {}

  bool on(const std::string& name, bool by_default = false) {
    asked_.insert(name);
    const auto found = given_.find(name);
    return found == given_.end() ? by_default : found->second;
  }

  [[nodiscard]] bool was_asked_for(const std::string& name) const { return asked_.contains(name); }

 private:
  std::map<std::string, bool> given_;
  std::set<std::string> asked_;
};

}  // namespace scree
