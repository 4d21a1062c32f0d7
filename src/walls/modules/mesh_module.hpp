#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exec/program.hpp"
#include "math/precision.hpp"
#include "walls/mesh_surface.hpp"
#include "walls/modules/load_sum.hpp"
#include "walls/wall.hpp"

namespace scree {

/// What a module may prepare itself from.
struct MeshSurroundings {
  const Materials& materials;
  const Cell& cell;
  const Particles& particles;
  double skin;
  /// Zero if it is chosen automatically.
  double dt;
  /// Of the particles that are still to be inserted.
  double smallest_planned_radius;
  Precision precision;
};

/// One module's turn to move its mesh. See `move_mesh`.
struct MeshMove {
  /// Where single-threaded kernels run: on the device, or with several ranks on the host.
  Executor control;
  /// With zero, the mesh only gets its velocity.
  double dt;
  Surface& surface;
  /// Null unless the mesh acts on particles.
  Mirrored<StepReduction>* reduction;
  bool is_first;
  bool is_last;
};

/// For a mesh that no module moves.
void bring_to_rest(const MeshMove& move);

/// A step whose forces are known.
struct MeshFeedback {
  Executor control;
  const Particles& particles;
  const Wall& wall;
  /// This rank's, until a `Response` is called; then that of all ranks.
  const Mirrored<WallLoadSum>& load;
  Evaluation evaluation;
  Vec3 gravity;
  /// Counts the changes that modifiers have made to the particles.
  std::int64_t edits;
};

/// Ends an error about modules that cannot move a wall together.
inline constexpr const char* drive_advice =
    "; to control several degrees of freedom of one wall, use 'mesh_module drive' or 'fix drive' "
    "instead";

/// Something that moves a mesh, answers its load, or measures what happens to it. A module launches
/// its own kernels, and keeps what they change in `Mirrored` arrays, so it runs in both loops. One
/// that needs no `attach` can serve a primitive wall too.
class MeshModule {
 public:
  /// A mesh can be moved by several motions, which add up, or by one module that moves it alone.
  enum class Moves : std::uint8_t { never, with_others, alone };
  /// A task for the `control` executor. On several ranks it is called once, on all together.
  using Response = std::function<void(const Executor& task)>;

  MeshModule() = default;
  MeshModule(const MeshModule&) = delete;
  MeshModule& operator=(const MeshModule&) = delete;
  virtual ~MeshModule() = default;

  /// The ID of the fix that defines it, unless that is the mesh. Errors of `move` are laid there.
  std::string owner;

  /// For messages, such as "a servo".
  [[nodiscard]] virtual std::string description() const = 0;
  /// Whether a drive can do what it does.
  [[nodiscard]] virtual bool has_drive_form() const { return false; }
  /// Called once, by a mesh that owns it.
  virtual void attach(MeshSurface& /*surface*/) {}
  /// Called before each run.
  virtual void prepare(const Wall& /*wall*/, const MeshSurroundings& /*surroundings*/) {}

  [[nodiscard]] virtual Moves moves() const { return Moves::never; }
  /// Whether a formula that `move` evaluates reads more than the clock.
  [[nodiscard]] virtual bool moves_by_state() const { return false; }
  /// With one, `move` copies the motion of that wall, which therefore moves first.
  [[nodiscard]] virtual const Surface* leader() const { return nullptr; }
  /// Calls `move_mesh` once.
  virtual void move(const MeshMove& /*move*/) {}

  /// For each partition, while the particles have the velocities that the contacts saw.
  virtual void feel_contacts(const Executor& /*exec*/, const Particles& /*particles*/,
                             const Wall& /*wall*/, int /*partition*/, double /*dt*/) {}
  /// After that, on all ranks.
  virtual void end_step() {}

  /// With one, the mesh's load is summed in each step, and `respond` is called.
  [[nodiscard]] virtual std::optional<LoadRequest> load_request() const { return std::nullopt; }
  /// Whether `respond` reads the particles, itself or through a formula.
  [[nodiscard]] virtual bool responds_to_particles() const { return false; }
  virtual Response respond(const MeshFeedback& /*feedback*/) { return {}; }

  /// For an automatic time step: the longest with which it stays stable. `measure` sums the mesh's
  /// present load, on all ranks together.
  using Measure = std::function<WallLoadSum(const LoadRequest&)>;
  [[nodiscard]] virtual double longest_timestep(const Measure& /*measure*/) const {
    return infinity;
  }

  /// The greatest acceleration that a unit force gives the point at which it acts, within these
  /// bounds of the mesh's own frame.
  [[nodiscard]] virtual double mobility(const Bounds& /*bounds*/) const { return 0; }

  /// With one, the mesh measures its load about this point of its own frame.
  [[nodiscard]] virtual std::optional<Vec3> centre() const { return std::nullopt; }
  /// These follow the mesh's own.
  [[nodiscard]] virtual std::vector<std::string> output_names() const { return {}; }
  [[nodiscard]] virtual std::vector<double> outputs() const { return {}; }
  /// As a `Fix` has it, for the module of a `ModuleFix`.
  [[nodiscard]] virtual Fix::Address publish(std::size_t /*number*/) const { return {}; }

  /// A mesh's own modules share its state.
  virtual void save(State& /*state*/) const {}
  virtual void load(const State& /*state*/) {}
  /// For a module with a centre: whether a saved mesh had one of its kind, and if so, whether the
  /// centre then comes from there.
  [[nodiscard]] virtual bool is_saved_in(const State& /*state*/) const { return false; }
  [[nodiscard]] virtual bool keeps_saved_centre() const { return false; }
};

}  // namespace scree
