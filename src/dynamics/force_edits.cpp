#include "dynamics/body_force.hpp"
#include "math/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// Reports the total force that it found. The exact sum is taken only when it may be read.
class TallyingForce : public BodyForce {
 public:
  void begin_step(const Pass& pass) override {
    sums_.assign(pass.observed || read_at_any_step_ ? pass.partitions : 0, {});
  }
  void expect_reads() final { read_at_any_step_ = true; }

  [[nodiscard]] std::vector<double> outputs() const final { return {total_.x, total_.y, total_.z}; }

  void end_step() final {
    if (sums_.empty()) return;
    for (std::size_t partition = 1; partition < sums_.size(); ++partition)
      sums_[0].merge(sums_[partition]);
    total_ = ranks::merged(sums_[0]).value();
  }

  void save(State& state) const final { state.put("total_force", total_); }
  void load(const State& state) final { total_ = state.get<Vec3>("total_force"); }

 protected:
  void tally(int partition, const Vec3& force) {
    if (!sums_.empty()) sums_[partition].add(force);
  }

 private:
  std::vector<ExactVectorSum> sums_;
  Vec3 total_{};
  bool read_at_any_step_ = false;
};

class ForceEdit final : public TallyingForce {
 public:
  explicit ForceEdit(ForceEditSettings settings) : settings_(std::move(settings)) {}

  void prepare(int /*type_count*/) override {
    for (std::optional<Expression>& component : settings_.components) {
      if (component) component->compile();
    }
  }

  [[nodiscard]] bool reads_state() const override {
    return std::ranges::any_of(settings_.components, [](const auto& component) {
      return component && component->reads_state();
    });
  }

  void begin_step(const Pass& pass) override {
    TallyingForce::begin_step(pass);
    for (std::optional<Expression>& component : settings_.components) {
      if (component) (*component)->refresh();
    }
  }

  void apply(Particles& particles, int partition, Range chunk) override {
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      if (!particles.in(i, settings_.group)) continue;
      if (settings_.region && !settings_.region->contains(particles.sphere[i].centre)) continue;
      Vec3 force = particles.load[i].force.vector;
      tally(partition, force);
      for (int k = 0; k < 3; ++k) {
        if (const std::optional<Expression>& component = settings_.components[k]) {
          force[k] = (settings_.replaces ? 0 : force[k]) + evaluate(**component, particles, i);
        }
      }
      particles.load[i].force.vector = force;
    }
  }

  [[nodiscard]] std::optional<PlainForce> plain() const override {
    if (settings_.region) return std::nullopt;
    PlainForce force{
        settings_.replaces ? PlainForce::Kind::replacement : PlainForce::Kind::addition,
        settings_.group};
    for (int k = 0; k < 3; ++k) {
      const std::optional<Expression>& component = settings_.components[k];
      if (!component) continue;
      if ((**component).per_particle()) return std::nullopt;
      force.acts[k] = true;
      force.vector[k] = (**component).evaluate([](int /*attribute*/) { return 0.0; });
    }
    return force;
  }

 private:
  ForceEditSettings settings_;
};

class Freeze final : public TallyingForce {
 public:
  explicit Freeze(Groups group) : group_(group) {}

  [[nodiscard]] std::optional<PlainForce> plain() const override {
    return PlainForce{PlainForce::Kind::freeze, group_};
  }

  [[nodiscard]] Groups frozen() const override { return group_; }

  void apply(Particles& particles, int partition, Range chunk) override {
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      if (!particles.in(i, group_)) continue;
      tally(partition, particles.load[i].force.vector);
      particles.load[i] = {};
    }
  }

 private:
  Groups group_;
};

class Buoyancy final : public TallyingForce {
 public:
  explicit Buoyancy(BuoyancySettings settings) : settings_(std::move(settings)) {}

  void feel_gravity(const Vec3& total) override {
    if (total == Vec3{} || norm(across(total, unit_along(settings_.axis))) > 1e-9 * norm(total)) {
      throw Error("buoyancy needs gravity along its axis");
    }
    gravity_ = total;
  }

  void apply(Particles& particles, int partition, Range chunk) override {
    const int axis = settings_.axis;
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      const auto& [centre, radius] = particles.sphere[i];
      if (!particles.in(i, settings_.group) ||
          (settings_.region && !settings_.region->contains(centre))) {
        continue;
      }
      const double depth = std::clamp(
          1 + (centre[axis] - settings_.level) / std::copysign(radius, gravity_[axis]), 0.0, 2.0);
      const Vec3 force =
          (-settings_.density * particles.solid_volume(i) * depth * depth * (3 - depth) / 4) *
          gravity_;
      tally(partition, force);
      particles.load[i].force.vector += force;
    }
  }

 private:
  BuoyancySettings settings_;
  Vec3 gravity_{};
};

class Flattener final : public BodyForce {
 public:
  explicit Flattener(Groups group) : group_(group) {}

  [[nodiscard]] std::optional<PlainForce> plain() const override {
    return PlainForce{PlainForce::Kind::flattening, group_};
  }

  void apply(Particles& particles, int /*partition*/, Range chunk) override {
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      if (particles.in(i, group_)) {
        flatten(particles.motion[i], particles.spin[i], particles.load[i]);
      }
    }
  }

 private:
  Groups group_;
};

}  // namespace

std::unique_ptr<BodyForce> make_force_edit(ForceEditSettings settings) {
  return std::make_unique<ForceEdit>(std::move(settings));
}

std::unique_ptr<BodyForce> make_freeze(Groups group) { return std::make_unique<Freeze>(group); }

std::unique_ptr<BodyForce> make_buoyancy(BuoyancySettings settings) {
  return std::make_unique<Buoyancy>(std::move(settings));
}

std::unique_ptr<BodyForce> make_flattener(Groups group) {
  return std::make_unique<Flattener>(group);
}

}  // namespace scree
