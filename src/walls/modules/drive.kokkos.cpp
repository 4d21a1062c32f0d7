#include "walls/modules/drive.hpp"

#include "base/state.hpp"
#include "exec/publish.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "walls/modules/free_body_mechanics.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"
#include "walls/modules/module_fix.hpp"

namespace scree {
namespace {

using Numbers = const std::array<double, 3>&;

const char* name_of(double freedom) { return freedom_names.at(static_cast<std::size_t>(freedom)); }

const Complaint bad_drive_area = [](Numbers n) {
  throw Error("the area or height for '{}' is {}, but must be positive", name_of(n[0]), n[1]);
};
const Complaint bad_spring = [](Numbers n) {
  throw Error("the spring of '{}' has the stiffness {} and the damping {}; neither may be negative",
              name_of(n[0]), n[1], n[2]);
};
const Complaint unstable_spring = [](Numbers n) {
  throw Error(
      "the spring and damper of '{}' are too stiff for this time step: k dt^2 + 2 c dt is {:g}, "
      "but must be under four times the wall's inertia, {:g}",
      name_of(n[0]), n[1], n[2]);
};
const Complaint collapsed = [](Numbers /*numbers*/) {
  throw Error("the radius of this cylinder has shrunk to zero");
};

/// Four outputs for each freedom, and then the work.
constexpr std::size_t work_output = 4 * freedom_count;

KOKKOS_INLINE_FUNCTION double output_of(const FreedomState* freedoms, std::size_t number) {
  if (number == work_output) {
    double work = 0;
    for (int k = 0; k < freedom_count; ++k) work += freedoms[k].work;
    return work;
  }
  const FreedomState& f = freedoms[number % freedom_count];
  return std::array{f.displacement, f.velocity, f.load, f.pull}[number / freedom_count];
}

struct CopyOutput {
  const FreedomState* freedoms;
  std::size_t number;
  double* result;

  KOKKOS_INLINE_FUNCTION void operator()() const { *result = output_of(freedoms, number); }
};

/// An input that is a formula, in one step.
struct PendingInput {
  int freedom;
  int input;
  StepValue value;
};

struct EvaluateInput {
  StepValue::Compiled formula;
  double* result;
  Halt halt;

  KOKKOS_INLINE_FUNCTION void operator()() const { *result = evaluate(formula, halt); }
};

struct MoveDrivenWall {
  DriveMechanics mechanics;
  FreedomState* freedoms;
  double dt;
  Halt halt;
  const Complaint* no_radius = &collapsed;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    mechanics.advance(freedoms, wall, dt);
    if (wall.growth.rate != 0 && !(wall.stated_radius + wall.growth.length > 0)) {
      fail(halt, no_radius);
    }
  }
};

struct AnswerLoads {
  DriveMechanics mechanics;
  FreedomState* freedoms;
  const WallState* wall;
  const WallLoadSum* loads;
  Vec3 gravity;
  double elapsed;
  Halt halt;
  const Complaint* no_area = &bad_drive_area;
  const Complaint* negative = &bad_spring;
  const Complaint* unstable = &unstable_spring;

  KOKKOS_INLINE_FUNCTION void check(int k) const {
    const auto& inputs = freedoms[k].inputs;
    if (mechanics.modes[k] == FreedomMode::servo && inputs[FreedomInput::area] <= 0) {
      fail(halt, no_area, k, inputs[FreedomInput::area]);
    }
    if (mechanics.modes[k] != FreedomMode::spring) return;
    const double stiffness = inputs[FreedomInput::stiffness];
    const double damping = inputs[FreedomInput::damping];
    if (stiffness < 0 || damping < 0) fail(halt, negative, k, stiffness, damping);
    const double needed = elapsed * (stiffness * elapsed + 2 * damping);
    if (needed >= 4 * mechanics.inertia(k)) {
      fail(halt, unstable, k, needed, 4 * mechanics.inertia(k));
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()() const {
    for (int k = 0; k < freedom_count; ++k) check(k);
    mechanics.respond(freedoms, *loads, wall->radius, gravity, elapsed);
  }
};

class Drive final : public MeshModule {
 public:
  explicit Drive(DriveSettings settings)
      : mechanics_(settings.mechanics), inputs_(std::move(settings.inputs)) {
    freedoms_.assign(freedom_count, {});
  }

  [[nodiscard]] std::string description() const override { return "a drive"; }
  void prepare(const Wall& wall, const MeshSurroundings& surroundings) override;
  [[nodiscard]] Moves moves() const override { return Moves::alone; }
  [[nodiscard]] bool moves_by_state() const override {
    return std::ranges::any_of(
        inputs_, [](const auto& own) { return own[FreedomInput::velocity].reads_state(); });
  }
  void move(const MeshMove& move) override;
  [[nodiscard]] std::optional<LoadRequest> load_request() const override;
  [[nodiscard]] bool responds_to_particles() const override {
    // nvcc would compile a lambda here for the device too.
    bool reads = false;
    for (const auto& own : inputs_) {
      for (const Expression& input : own) reads = reads || input.reads_particles();
    }
    return reads;
  }
  Response respond(const MeshFeedback& feedback) override;
  [[nodiscard]] double longest_timestep(const Measure& measure) const override;
  [[nodiscard]] double mobility(const Bounds& bounds) const override;

  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"dx",      "dy",      "dz",      "rx",          "ry",  "rz",     "dr",     "vx",
            "vy",      "vz",      "wx",      "wy",          "wz",  "vr",     "fx",     "fy",
            "fz",      "tx",      "ty",      "tz",          "fr",  "pull_x", "pull_y", "pull_z",
            "pull_rx", "pull_ry", "pull_rz", "pull_radius", "work"};
  }
  [[nodiscard]] std::vector<double> outputs() const override;
  [[nodiscard]] Fix::Address publish(std::size_t number) const override;

  void save(State& state) const override;
  void load(const State& state) override;

  [[nodiscard]] double servo_velocity(int freedom) const {
    return mechanics_.modes[freedom] == FreedomMode::servo ? freedoms_[freedom].velocity : 0;
  }

 private:
  void check_fits(const Wall& wall) const;
  /// Lets the free freedoms go on as the wall was moving.
  void take_over_motion(const WallState& wall);
  /// The formulas among the inputs from `first` up to `end`.
  std::vector<PendingInput> read_inputs(const Executor& control, int first, int end);
  void store_inputs(const Executor& task, const std::vector<PendingInput>& pending);
  [[nodiscard]] std::vector<std::int64_t> mode_numbers() const;

  DriveMechanics mechanics_;
  decltype(DriveSettings::inputs) inputs_;
  Mirrored<FreedomState> freedoms_{"freedoms of a drive"};
  bool has_started_ = false;
  Vec3 reference_in_body_{};
  Executor exec_;
};

void Drive::check_fits(const Wall& wall) const {
  const Surface& surface = wall.surface();
  if (mechanics_.modes[radial_freedom] != FreedomMode::locked && !surface.cylinder()) {
    throw Error("only a primitive cylinder has a radius that can be driven");
  }
  for (int k = 0; k < freedom_count; ++k) {
    if (mechanics_.modes[k] == FreedomMode::servo && !wall.acts()) {
      throw Error(
          "this drive cannot measure a load, because its mesh is not a wall: make the mesh solid, "
          "or list it in a 'fix wall/gran ... mesh'");
    }
    if (is_rotation(k) && mechanics_.modes[k] != FreedomMode::locked &&
        cross(surface.endless_axis(), unit_along(k - 3)) != Vec3{}) {
      tilt_complaint()({});
    }
  }
}

void Drive::take_over_motion(const WallState& wall) {
  const Vec3 velocity = wall.body.velocity_at(wall.body.pose.to_lab(wall.reference_in_body));
  for (int k = 0; k < freedom_count; ++k) {
    if (!mechanics_.has_inertia(k)) continue;
    freedoms_[k].velocity =
        k == radial_freedom ? wall.growth.rate : (k < 3 ? velocity : wall.body.spin)[k % 3];
  }
}

void Drive::prepare(const Wall& wall, const MeshSurroundings& surroundings) {
  check_fits(wall);
  exec_ = surroundings.particles.executor();
  const WallState& now = wall.surface().state().value();
  reference_in_body_ = now.reference_in_body;
  if (!std::exchange(has_started_, true)) take_over_motion(now);
  for (int k = 0; k < freedom_count; ++k) {
    for (int n = 0; n < FreedomInput::kinds; ++n) {
      inputs_[k][n].compile();
      if (inputs_[k][n].is_constant()) freedoms_[k].inputs[n] = inputs_[k][n]->value();
    }
  }
}

std::vector<PendingInput> Drive::read_inputs(const Executor& control, int first, int end) {
  std::vector<PendingInput> pending;
  for (int k = 0; k < freedom_count; ++k) {
    for (int n = first; n < end; ++n) {
      if (!inputs_[k][n].is_constant()) pending.push_back({k, n, {control, inputs_[k][n]}});
    }
  }
  return pending;
}

// A kernel for each, since all programs together would be too large an argument for a GPU.
void Drive::store_inputs(const Executor& task, const std::vector<PendingInput>& pending) {
  for (const auto& [freedom, input, value] : pending) {
    once(task, "evaluate drive input",
         EvaluateInput{value.on(task), &freedoms_.write(task)[freedom].inputs[input], task.halt()});
  }
}

void Drive::move(const MeshMove& move) {
  const auto velocities = read_inputs(move.control, FreedomInput::velocity, FreedomInput::load);
  if (!velocities.empty()) {
    move.control.submit(
        [this, velocities](const Executor& task) { store_inputs(task, velocities); });
  }
  move_mesh(move, "move driven wall", [this, dt = move.dt](const Executor& task) {
    return MoveDrivenWall{mechanics_, freedoms_.write(task), dt, task.halt()};
  });
}

std::optional<LoadRequest> Drive::load_request() const {
  LoadRequest request;
  for (int k = 0; k < freedom_count; ++k) {
    if (mechanics_.modes[k] != FreedomMode::servo) continue;
    request.wants_resistance = true;
    if (is_rotation(k)) request.further_axes[k - 3] = 1;
  }
  return request;
}

MeshModule::Response Drive::respond(const MeshFeedback& feedback) {
  return [this, feedback,
          pending = read_inputs(feedback.control, FreedomInput::load, FreedomInput::kinds)](
             const Executor& task) {
    store_inputs(task, pending);
    once(task, "drive responds",
         AnswerLoads{mechanics_, freedoms_.write(task), feedback.wall.surface().state().read(task),
                     feedback.load.read(task), feedback.gravity, feedback.evaluation.elapsed(),
                     task.halt()});
  };
}

double Drive::longest_timestep(const Measure& measure) const {
  double longest = infinity;
  for (int k = 0; k < freedom_count; ++k) {
    if (!mechanics_.has_inertia(k)) continue;
    const auto& inputs = freedoms_[k].inputs;
    const FreeBodyProperties::Suspension spring{inputs[FreedomInput::stiffness],
                                                inputs[FreedomInput::damping]};
    const LoadRequest request{true,
                              is_rotation(k) ? std::optional(unit_along(k - 3)) : std::nullopt};
    longest = std::min(longest, spring.longest_timestep(mechanics_.inertia(k), measure(request)));
  }
  return longest;
}

double Drive::mobility(const Bounds& bounds) const {
  double along = 0;
  double about = 0;
  for (int k = 0; k < freedom_count; ++k) {
    if (mechanics_.has_inertia(k)) (is_rotation(k) ? about : along) = 1 / mechanics_.inertia(k);
  }
  return along + about * longest_arm_squared(bounds, reference_in_body_);
}

std::vector<double> Drive::outputs() const {
  std::vector<double> values(work_output + 1);
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = output_of(freedoms_.data(), n);
  return values;
}

// A copy, since a formula must not see this drive's answer to the same step.
Fix::Address Drive::publish(std::size_t number) const {
  if (!exec_.is_device() || ranks::count() > 1) return {};
  return publish_number(exec_, [this, number](const Executor& task, double* result) {
    once(task, "publish drive output", CopyOutput{freedoms_.read(task), number, result});
  });
}

std::vector<std::int64_t> Drive::mode_numbers() const {
  std::vector<std::int64_t> numbers(freedom_count);
  std::ranges::transform(mechanics_.modes, numbers.begin(),
                         [](FreedomMode mode) { return static_cast<std::int64_t>(mode); });
  return numbers;
}

void Drive::save(State& state) const {
  state.put_rows<std::int64_t>("freedom_modes", mode_numbers());
  state.put_rows("freedoms", std::vector(freedoms_.span().begin(), freedoms_.span().end()));
}

void Drive::load(const State& state) {
  if (state.rows<std::int64_t, std::int64_t>("freedom_modes") != mode_numbers()) return;
  freedoms_.assign(state.rows<FreedomState>("freedoms", freedom_count));
  has_started_ = true;
}

}  // namespace

std::unique_ptr<Fix> make_drive(DriveSettings settings, std::vector<std::string> walls) {
  return std::make_unique<ModuleFix>(
      [own = std::move(settings)] { return std::make_unique<Drive>(own); }, std::move(walls));
}

double servo_velocity(const MeshModule& module, int freedom) {
  const auto* drive = dynamic_cast<const Drive*>(&module);
  return drive != nullptr ? drive->servo_velocity(freedom) : 0;
}

}  // namespace scree
