#include "walls/modules/guided_motion.hpp"

#include "base/state.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"
#include "walls/modules/module_fix.hpp"

namespace scree {
namespace {

KOKKOS_INLINE_FUNCTION Rotation turn_between(const Rotation& before, const Rotation& now) {
  return now == before ? Rotation{} : now.after(before.inverse());
}

struct StepAlongTrajectory {
  /// The displacement and the turn of this step, and the rates at its end.
  TrajectoryPoint change;
  Vec3* centre;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    RigidBody& body = wall.body;
    if (body.pose != wall.start) *centre = body.pose.to_lab(wall.start.to_body(*centre));
    if (change.rotation != Rotation{}) body.pose.turn(change.rotation, *centre);
    body.pose.shift += change.displacement;
    *centre += change.displacement;
    body.spin += change.spin;
    body.velocity += change.velocity - cross(change.spin, *centre);
  }
};

class TrajectoryMotion final : public MeshModule {
 public:
  explicit TrajectoryMotion(TrajectorySettings settings)
      : settings_(std::move(settings)), centre_("centre of a trajectory", settings_.centre) {}

  [[nodiscard]] std::string description() const override { return prescribed_motion; }
  void prepare(const Wall& /*wall*/, const MeshSurroundings& /*surroundings*/) override {
    if (!has_begun_) time_ = settings_.first_time();
  }
  [[nodiscard]] Moves moves() const override { return Moves::with_others; }

  void move(const MeshMove& move) override {
    const bool jumps = !std::exchange(has_begun_, true) && settings_.starts_with_jump;
    const TrajectoryPoint before = jumps ? TrajectoryPoint{} : settings_.trajectory(time_);
    time_ += move.dt;
    TrajectoryPoint change = settings_.trajectory(time_);
    change.displacement -= before.displacement;
    change.rotation = turn_between(before.rotation, change.rotation);
    move_mesh(move, "move mesh along a trajectory", [this, change](const Executor& task) {
      return StepAlongTrajectory{change, centre_.write(task)};
    });
  }

  void save(State& state) const override {
    state.put("time", time_);
    state.put_rows("waveform", settings_.waveform);
    state.put("origin", centre_.value());
    state.put("stated_origin", settings_.centre);
  }

  void load(const State& state) override {
    if (!state.tables.contains("waveform") ||
        state.rows<double>("waveform") != settings_.waveform) {
      return;
    }
    has_begun_ = true;
    time_ = state.get("time");
    if (state.get<Vec3>("stated_origin") == settings_.centre) {
      centre_[0] = state.get<Vec3>("origin");
    }
  }

 private:
  TrajectorySettings settings_;
  Mirrored<Vec3> centre_;
  double time_ = 0;
  bool has_begun_ = false;
};

struct CopyLeadersStep {
  const WallState* leader;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    const Pose& before = leader->start;
    const RigidBody& now = leader->body;
    const Rotation turn = turn_between(before.rotation, now.pose.rotation);
    if (turn != Rotation{}) wall.body.pose.turn(turn, before.shift);
    wall.body.pose.shift += now.pose.shift - before.shift;
    wall.body.velocity += now.velocity;
    wall.body.spin += now.spin;
  }
};

class FollowingMotion final : public MeshModule {
 public:
  explicit FollowingMotion(std::function<const Surface&()> find_leader)
      : find_leader_(std::move(find_leader)) {}

  [[nodiscard]] std::string description() const override { return prescribed_motion; }
  void prepare(const Wall& /*wall*/, const MeshSurroundings& /*surroundings*/) override {
    leader_ = &find_leader_();
    if (leader_->is_mesh() && !leader_->is_rigid()) {
      throw Error(
          "a wall cannot follow a membrane, which is not rigid; follow the wall at one of its ends "
          "instead");
    }
  }
  [[nodiscard]] Moves moves() const override { return Moves::with_others; }
  [[nodiscard]] const Surface* leader() const override { return leader_; }

  void move(const MeshMove& move) override {
    move_mesh(move, "follow a wall", [leader = leader_](const Executor& task) {
      return CopyLeadersStep{leader->state().read(task)};
    });
  }

 private:
  std::function<const Surface&()> find_leader_;
  const Surface* leader_ = nullptr;
};

}  // namespace

std::unique_ptr<Fix> make_trajectory_motion(TrajectorySettings settings,
                                            std::vector<std::string> meshes) {
  return std::make_unique<ModuleFix>(
      [own = std::move(settings)] { return std::make_unique<TrajectoryMotion>(own); },
      std::move(meshes));
}

std::unique_ptr<Fix> make_following_motion(std::function<const Surface&()> leader,
                                           std::vector<std::string> meshes) {
  return std::make_unique<ModuleFix>(
      [own = std::move(leader)] { return std::make_unique<FollowingMotion>(own); },
      std::move(meshes));
}

}  // namespace scree
