#include "dynamics/applied_forces.hpp"

#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

struct AddAppliedForces {
  ParticleView particles;
  Groups group;
  /// The components of the force, and then those of the torque.
  std::array<const double*, 6> applied;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!particles.in(i, group)) return;
    particles.load[i].force.vector += Vec3{applied[0][i], applied[1][i], applied[2][i]};
    particles.load[i].torque.vector += Vec3{applied[3][i], applied[4][i], applied[5][i]};
  }
};

class AppliedForces final : public BodyForce {
 public:
  AppliedForces(Groups group, Particles& particles) : group_(group) {
    for (const std::string vector : {applied_force_field, applied_torque_field}) {
      for (const char* index : {"[1]", "[2]", "[3]"}) {
        fields_.emplace_back(particles.extra_field(vector + index))->inheritance =
            Inheritance::by_mass;
      }
    }
  }

  [[nodiscard]] std::vector<std::string> particle_fields() const override {
    std::vector<std::string> names;
    names.reserve(fields_.size());
    for (const auto& field : fields_) names.push_back(field->label());
    return names;
  }

  ParticleOperation operation(const Pass& /*pass*/) override {
    return {[this](const Chunk& chunk) {
      AddAppliedForces kernel{chunk.particles(writes::load), group_};
      for (std::size_t k = 0; k < fields_.size(); ++k) {
        kernel.applied[k] = fields_[k]->read(chunk.exec);
      }
      for_each(chunk, "applied forces", kernel);
    }};
  }

 private:
  Groups group_;
  std::vector<std::shared_ptr<Field<double>>> fields_;
};

}  // namespace

std::unique_ptr<BodyForce> make_applied_forces(Groups group, Particles& particles) {
  return std::make_unique<AppliedForces>(group, particles);
}

bool applies_forces(const Fix& fix) { return dynamic_cast<const AppliedForces*>(&fix) != nullptr; }

}  // namespace scree
