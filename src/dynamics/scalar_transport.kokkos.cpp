#include "dynamics/scalar_transport.hpp"

#include "dynamics/contact_process.hpp"
#include "interactions/materials.hpp"
#include "particles/chunk.kokkos.hpp"
#include "particles/totals.kokkos.hpp"

namespace scree {
namespace {

/// What a particle holds for each unit of the quantity. With no `capacities`, that is 1.
struct ScalarCapacity {
  /// By type from 1.
  std::span<const double> capacities;

  KOKKOS_INLINE_FUNCTION double operator()(const ParticleView& p, Index i) const {
    const auto type = static_cast<std::size_t>(p.type(i));
    return type <= capacities.size() ? p.mass[i] * capacities[type - 1] : 1;
  }
};

struct AdvanceScalar {
  ParticleView particles;
  Groups group;
  ScalarCapacity capacity;
  double* quantity;
  double* flux;
  const double* source;
  double dt;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    flux[i] = 0;
    if (particles.in(i, group)) quantity[i] += source[i] * dt / capacity(particles, i);
  }
};

struct HeldScalar {
  ScalarCapacity capacity;
  const double* quantity;

  KOKKOS_INLINE_FUNCTION double operator()(const ParticleView& p, Index i) const {
    return capacity(p, i) * quantity[i];
  }
};

/// Nothing of it passes through contacts, but it advances when what does pass would.
class ScalarTransport final : public Fix, public ContactProcess {
 public:
  ScalarTransport(const ScalarTransportSettings& settings, Particles& particles)
      : settings_(settings),
        particles_(particles),
        quantity_(particles.extra_field(settings.quantity, settings.initial)),
        flux_(particles.extra_field(settings.flux)),
        source_(particles.extra_field(settings.source)) {
    if (settings.capacity) source_->inheritance = Inheritance::by_mass;
  }

  [[nodiscard]] std::string duplicate_message() const override { return {}; }
  void prepare(const Materials& materials, bool /*linear*/,
               const std::vector<Wall*>& /*walls*/) override {
    // Ghosts have only what passes through contacts.
    if (quantity_->has_ghosts) {
      throw Error(
          "{} is already transported through the contacts, so it cannot have another transport "
          "equation; remove this command",
          settings_.quantity);
    }
    if (!settings_.capacity) return;
    std::vector<double> capacities(materials.type_count());
    for (int type = 1; type <= materials.type_count(); ++type) {
      capacities[type - 1] =
          materials.of_type(*settings_.capacity, type, Materials::Must::be_positive);
    }
    capacities_ = std::move(capacities);
  }

  void begin_step() override {}
  void act_at_walls(const Executor& /*exec*/, const Pass& /*pass*/, int /*partition*/) override {}
  void act_in_pairs(const Pass& /*pass*/, Range /*own*/, const TouchingPairs& /*pairs*/) override {}
  void act_in_pairs(const Executor& /*exec*/, const Pass& /*pass*/) override {}
  void act_on_bodies() override {}

  ParticleOperation operation(double dt) override {
    return {[this, dt](const Chunk& chunk) {
      const Executor& exec = chunk.exec;
      for_each(chunk, "advance a scalar",
               AdvanceScalar{particles_.view(exec),
                             settings_.group,
                             {capacities_.on(exec)},
                             quantity_->write(exec),
                             flux_->write(exec),
                             source_->read(exec),
                             dt});
    }};
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    const Executor& exec = particles_.executor();
    exec.wait();
    return {sum_over(particles_, {settings_.group},
                     HeldScalar{{capacities_.on(exec)}, quantity_->read(exec)})};
  }

 private:
  ScalarTransportSettings settings_;
  Particles& particles_;
  std::shared_ptr<Field<double>> quantity_, flux_, source_;
  ConstantTable<double> capacities_;
};

}  // namespace

std::unique_ptr<Fix> make_scalar_transport(const ScalarTransportSettings& settings,
                                           Particles& particles) {
  return std::make_unique<ScalarTransport>(settings, particles);
}

}  // namespace scree
