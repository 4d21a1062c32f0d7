#include "base/state.hpp"
#include "dynamics/integrator.hpp"
#include "math/pose.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

class Path final : public Fix, public Integrator {
 public:
  Path(PathSettings settings, Particles& particles) : settings_(std::move(settings)) {
    for (int k = 0; k < 3; ++k) {
      if (settings_.axes[k].displacement) {
        displaced_[k] =
            particles.extra_field(fmt::format("{}_displaced_by_{}", "xyz"[k], settings_.id));
      }
    }
  }

  [[nodiscard]] Groups carried() const override { return settings_.group; }

  void prepare(const Scene& scene) override {
    for_each_formula([](Expression& formula) { formula.compile(); });
    if (std::exchange(replaces_another_, false)) start_here(scene.particles);
  }

  void move(const Scene& scene) override {
    time_ += scene.clock.dt;
    for_each_formula([](Expression& formula) { formula->refresh(); });
    for_each_index("follow path", scene.particles.size(), [&](Index i) {
      if (!scene.particles.in(i, settings_.group)) return;
      if (scene.particles.in(i, in_a_clump)) throw Error("this cannot move the spheres of a clump");
      if (settings_.turn_axis) {
        turn(scene, i, *settings_.turn_axis);
      } else {
        shift(scene, i);
      }
    });
  }

  void finish(const Scene& scene) override {
    if (settings_.period != 0) {
      for_each_index("arrive on path", scene.particles.size(), [&](Index i) {
        if (scene.particles.in(i, settings_.group)) set_final_velocity(scene, i);
      });
    }
    for (int k = 0; k < 3; ++k) {
      const auto& [displacement, velocity, amplitude] = settings_.axes[k];
      if (settings_.turn_axis || displacement || velocity || amplitude) continue;
      for_each_index("kick beside path", scene.particles.size(), [&](Index i) {
        if (scene.particles.in(i, settings_.group)) {
          scene.particles.motion[i].velocity[k] += half_kick(scene, i, k);
        }
      });
    }
  }

  void save(State& state) const override {
    state.put("time", time_);
    save_definition(state);
    if (replaces_another_) state.put_integer("replaces_another", 1);
  }

  void load(const State& state) override {
    time_ = state.get("time");
    replaces_another_ = state.tables.contains("replaces_another");
  }

  std::string inherit(const Restart& restart) override {
    if (!is_redefined(restart.state)) return Fix::inherit(restart);
    replaces_another_ = true;
    return "its path, from where the particles are";
  }

 private:
  template <class Action>
  void for_each_formula(const Action& action) {
    for (PathSettings::Axis& axis : settings_.axes) {
      if (axis.displacement) action(*axis.displacement);
      if (axis.velocity) action(*axis.velocity);
    }
  }

  /// Whatever a displacement has reached by now counts as done.
  void start_here(const Particles& particles) {
    for (int k = 0; k < 3; ++k) {
      std::optional<Expression>& displacement = settings_.axes[k].displacement;
      if (!displacement) continue;
      (*displacement)->refresh();
      for (Index i = 0; i < particles.size(); ++i) {
        const bool is_carried = particles.in(i, settings_.group);
        (*displaced_[k])[i] = is_carried ? evaluate(**displacement, particles, i) : 0;
      }
    }
  }

  static double half_kick(const Scene& scene, Index i, int k) {
    return scene.clock.dt / 2 * scene.particles.load[i].force.vector[k] / scene.particles.mass[i];
  }

  void turn(const Scene& scene, Index i, const Vec3& axis) const {
    Particles& particles = scene.particles;
    const double rate = 2 * pi / settings_.period;
    const Vec3 before =
        scene.box.unwrapped(particles.sphere[i].centre, particles.image[i]) - settings_.turn_origin;
    const Vec3 after = Rotation::about(axis, rate * scene.clock.dt)(before);
    particles.sphere[i].centre += after - before;
    particles.set_body_motion(i, (after - before) / scene.clock.dt, rate * axis);
  }

  /// Contacts have seen the velocity of the half step, as with an integrator.
  void set_final_velocity(const Scene& scene, Index i) const {
    Particles& particles = scene.particles;
    const double rate = 2 * pi / settings_.period;
    Vec3& velocity = particles.motion[i].velocity;
    if (settings_.turn_axis) {
      velocity = cross(rate * *settings_.turn_axis,
                       scene.box.unwrapped(particles.sphere[i].centre, particles.image[i]) -
                           settings_.turn_origin);
    }
    for (int k = 0; k < 3; ++k) {
      if (const std::optional<double>& amplitude = settings_.axes[k].amplitude) {
        velocity[k] = *amplitude * rate * std::cos(rate * time_);
      }
    }
  }

  void shift(const Scene& scene, Index i) {
    Particles& particles = scene.particles;
    const double dt = scene.clock.dt;
    Vec3 velocity = particles.motion[i].velocity;
    Vec3 move{};
    for (int k = 0; k < 3; ++k) {
      const PathSettings::Axis& axis = settings_.axes[k];
      if (axis.amplitude) {
        const double rate = 2 * pi / settings_.period;
        move[k] = *axis.amplitude * (std::sin(rate * time_) - std::sin(rate * (time_ - dt)));
        velocity[k] = move[k] / dt;
        continue;
      }
      if (axis.velocity) velocity[k] = evaluate(**axis.velocity, particles, i);
      if (axis.displacement) {
        const double total = evaluate(**axis.displacement, particles, i);
        move[k] = total - std::exchange((*displaced_[k])[i], total);
        continue;
      }
      if (!axis.velocity) velocity[k] += half_kick(scene, i, k);
      move[k] = dt * velocity[k];
    }
    particles.motion[i].velocity = velocity;
    particles.sphere[i].centre += move;
  }

  PathSettings settings_;
  std::array<std::shared_ptr<Field<double>>, 3> displaced_;
  double time_ = 0;
  bool replaces_another_ = false;
};

}  // namespace

std::unique_ptr<Fix> make_path(PathSettings settings, Particles& particles) {
  return std::make_unique<Path>(std::move(settings), particles);
}

}  // namespace scree
