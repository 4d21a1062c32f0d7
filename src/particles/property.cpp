#include "particles/property.hpp"

#include "particles/particles.hpp"

namespace scree {
namespace {

struct ParticleProperty final : Fix {
  std::string name;
  std::vector<std::shared_ptr<Field<double>>> fields;

  [[nodiscard]] std::vector<std::string> particle_fields() const override {
    std::vector<std::string> names(fields.size());
    std::ranges::transform(fields, names.begin(), [](const auto& field) { return field->label(); });
    return names;
  }
};

}  // namespace

std::unique_ptr<Fix> make_particle_property(Particles& particles, const std::string& name,
                                            const std::vector<double>& initial, bool is_vector) {
  auto property = std::make_unique<ParticleProperty>();
  property->name = name;
  for (std::size_t k = 0; k < initial.size(); ++k) {
    property->fields.push_back(
        particles.extra_field(is_vector ? fmt::format("{}[{}]", name, k + 1) : name, initial[k]));
  }
  return property;
}

std::optional<std::string> property_of(const Fix& fix) {
  const auto* property = dynamic_cast<const ParticleProperty*>(&fix);
  return property != nullptr ? std::optional(property->name) : std::nullopt;
}

}  // namespace scree
