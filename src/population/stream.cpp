#include "dynamics/hold.hpp"
#include "particles/particles.hpp"
#include "population/fingerprint.hpp"
#include "population/inserter.hpp"
#include "population/periodic.hpp"
#include "shapes/flat_face.hpp"

namespace scree {
namespace {

class Stream final : public Inserter, public Constraint {
 public:
  Stream(InsertionSettings settings, StreamShape shape, InsertionRate rate)
      : Inserter(std::move(settings)),
        face_id_(std::move(shape.mesh)),
        face_(std::move(shape.face)),
        given_length_(shape.length),
        duration_(shape.duration),
        until_(std::move(shape.until)),
        rate_(std::move(rate)) {}

  Edit begin_run(const EditContext& context) override {
    Inserter::begin_run(context);
    rate_.compile();
    aim();
    way_left_ = context.particles.extra_field(field_name());
    drawn_for_.reset();
    for (int k = 0; k < 3 && settings().velocity_spread != Vec3{}; ++k) {
      launch_velocities_[k] =
          context.particles.extra_field(fmt::format("v{}_at_face_of_{}", "xyz"[k], settings().id));
      launch_velocities_[k]->is_saved = false;
    }
    const Step earlier_interval = interval_;
    fit_to(context.clock);
    // With another time step, the last event's particles need another number of steps to leave.
    if (settings().every.steps() == 0 && earlier_interval > 0 && earlier_interval != interval_) {
      stretch_wait(context.clock.step,
                   static_cast<double>(interval_) / static_cast<double>(earlier_interval));
    }
    if (!context.clock.varies) check_length();
    return Edit::none;
  }

  void follow_timestep(const EditContext& context, double earlier_dt) override {
    Inserter::follow_timestep(context, earlier_dt);
    fit_to(context.clock);
  }

  ParticleOperation constraint(const Particles& particles, bool time_has_passed) override {
    const auto& [x, y, z] = launch_velocities_;
    if (x) draw_launch_velocities(particles);
    return hold_operation(hold_, *way_left_, {x.get(), y.get(), z.get()}, time_has_passed);
  }

  [[nodiscard]] bool acts_on(Range chunk) const override {
    return std::ranges::count(way_left_->span().subspan(chunk.begin, chunk.size()), 0.0) <
           chunk.size();
  }

  [[nodiscard]] bool will_add() const override { return !finished_ && !has_reached(rate_); }
  [[nodiscard]] std::string resting_mesh() const override { return face_id_; }

  void save(State& state) const override {
    Inserter::save(state);
    state.put_integer("interval", interval_);
    if (finished_) state.put_integer("finished", 1);
    state.put_rows("face", face_.triangles());
    state.put_rows("end", end());
    state.put_integer("side", side());
  }

  void load(const State& state) override {
    Inserter::load(state);
    interval_ = state.integer("interval");
    finished_ = state.tables.contains("finished");
    // Like its mesh, the face is where it was, whatever the STL file now says.
    face_ = FlatFace(state.rows<Triangle>("face"));
  }

  std::string inherit(const Restart& restart) override {
    const State& state = restart.state;
    std::string anew = Inserter::inherit(restart);
    interval_ = state.integer("interval");
    finished_ = state.tables.contains("finished") && until_ && !differs(state, "end", end());
    if (same_face(state.rows<Triangle>("face"), face_.triangles()) &&
        (!state.tables.contains("side") || state.integer("side") == side())) {
      return anew;
    }
    // Those on their way to the old face are free from where they are.
    if (Field<double>* way_left = restart.particles.find_extra_field(field_name())) {
      std::fill_n(way_left->data(), way_left->size(), 0);
    }
    return anew.empty() ? "its insertion face" : anew + ", its insertion face";
  }

 private:
  [[nodiscard]] std::string field_name() const { return way_left_field(settings().id); }
  [[nodiscard]] int side() const { return dot(settings().velocity, face_.normal()) < 0 ? -1 : 1; }

  [[nodiscard]] Fingerprint end() const {
    if (!until_) return {0};
    Fingerprint numbers = fingerprint_of(until_->first);
    numbers.push_back(until_->second.amount);
    numbers.push_back(static_cast<int>(until_->second.measure));
    return numbers;
  }

  /// A velocity follows from the particle's ID and the last event before its release. The host
  /// draws it, since a GPU would round a normal deviate differently.
  void draw_launch_velocities(const Particles& particles) {
    const std::pair key(events(), particles.renumberings());
    if (std::exchange(drawn_for_, key) == key) return;
    particles.executor().wait();
    const std::span<const double> ways_left = way_left_->span();
    for (Index i = 0; i < particles.size(); ++i) {
      if (ways_left[i] == 0) continue;
      const Vec3 velocity = launch_velocity(particles, i);
      for (int k = 0; k < 3; ++k) (*launch_velocities_[k])[i] = velocity[k];
    }
  }

  void aim() {
    if (settings().omega != Vec3{} && !bond_types().empty()) {
      throw Error(
          "a stream cannot give bonded spheres an angular velocity; insert them into a region "
          "instead");
    }
    const double along_normal = dot(settings().velocity, face_.normal());
    speed_ = std::abs(along_normal);
    if (speed_ <= 1e-9 * norm(settings().velocity)) {
      throw Error("the insertion velocity must have a component normal to the insertion face");
    }
    downstream_ = along_normal < 0 ? -face_.normal() : face_.normal();
  }

  [[nodiscard]] double diameter() const {
    return 2 * settings().mixture.kinds().front().particle.radius;
  }

  void fit_to(const Clock& clock) {
    const double dt = clock.dt;
    hold_ = {speed_ * downstream_, speed_ * dt, settings().velocity, settings().omega};
    interval_ = settings().every.steps();
    Step duration = duration_.steps();
    // No number of steps is sure to be enough for a particle's length, if they may shrink.
    if (clock.varies && !settings().avoid_overlap && !given_length_ &&
        !settings().every.goes_by_time()) {
      const Step fewest = steps_to_cover(diameter() / speed_, dt) + 1;
      if (interval_ > 0) interval_ = std::max(interval_, fewest);
      if (duration > 0) duration = std::max(duration, fewest);
    }
    double time = duration > 0 ? static_cast<double>(duration) * dt : period(dt);
    if (duration_.goes_by_time()) time = duration_.period(dt);
    length_ = given_length_.value_or(time * speed_);
    if (interval_ == 0)
      interval_ = static_cast<Step>(std::clamp(whole_periods(length_ / speed_, dt), 1.0, 0x1p61));
  }

  void check_length() const {
    if (settings().avoid_overlap || length_ >= diameter()) return;
    throw Error(
        "the insertion volume upstream of the face is {:g} long, but must be at least one particle "
        "diameter, {:g}",
        length_, diameter());
  }

  [[nodiscard]] Step interval() const override { return interval_; }
  [[nodiscard]] bool has_a_rate() const override { return true; }

  void begin_event(const EditContext& context) override {
    check_length();
    rate_.refresh();
    if (until_ && !finished_) {
      finished_ = shortfall(context, until_->first, until_->second).particles == 0;
    }
  }

  [[nodiscard]] Demand demand(const EditContext& context) const override {
    return finished_ ? Demand{0} : demand_at(rate_, context.clock.dt);
  }

  [[nodiscard]] double most_in_all(double /*each*/) const override { return rate_.total_particles; }

  [[nodiscard]] Bounds bounds() const override {
    const Vec3 back = (length_ + settings().mixture.kinds().front().particle.radius) * downstream_;
    Bounds result = face_.bounds();
    result.merge({result.low - back, result.high - back});
    return result;
  }

  [[nodiscard]] std::optional<Vec3> propose(Random& random, double radius, const Bounds& /*bounds*/,
                                            const Cell& cell) const override {
    constexpr int most_draws = 100;
    const Bounds counted = off_periodic_faces(cell);
    for (int draw = 0; draw < most_draws; ++draw) {
      const Vec3 point = face_.sample(random);
      if (settings().all_in && face_.distance_to_rim(point, counted) < radius) continue;
      // Without the overlap check, one event's particles must stay clear of the next one's.
      const double deepest = settings().avoid_overlap ? length_ + radius : length_ - radius;
      return point - random.uniform(radius, deepest) * downstream_;
    }
    return std::nullopt;
  }

  /// Where the face spans a period, its edges at both ends are no rim.
  [[nodiscard]] Bounds off_periodic_faces(const Cell& cell) const {
    Bounds counted = Bounds::everything();
    const Bounds open = opened(face_.bounds(), cell);
    for (int k = 0; k < 3; ++k) {
      if (open.high[k] < infinity) continue;
      const double slack = 1e-4 * cell.bounds.size()[k];
      counted.low[k] = cell.bounds.low[k] + slack;
      counted.high[k] = cell.bounds.high[k] - slack;
    }
    return counted;
  }

  [[nodiscard]] std::optional<Vec3> way_to_release(const Vec3& centre) const override {
    return std::abs(face_.height_of(centre)) * downstream_;
  }

  void launch(const EditContext& context, Index i, const Vec3& arm) override {
    (*way_left_)[i] = std::abs(face_.height_of(context.particles.home(i) - arm));
    context.particles.motion[i].velocity = hold_.velocity;
  }

  std::string face_id_;
  FlatFace face_;
  std::optional<double> given_length_;
  Cadence duration_;
  std::optional<std::pair<Region, PackTarget>> until_;
  bool finished_ = false;
  InsertionRate rate_;
  Vec3 downstream_{};
  double speed_ = 0;
  double length_ = 0;
  Step interval_ = 0;
  Hold hold_{};
  /// To the face; zero for a free particle.
  std::shared_ptr<Field<double>> way_left_;
  /// Null unless they have a spread.
  std::array<std::shared_ptr<Field<double>>, 3> launch_velocities_;
  std::optional<std::pair<std::int64_t, std::int64_t>> drawn_for_;
};

}  // namespace

std::unique_ptr<ParticleModifier> make_stream(InsertionSettings settings, StreamShape shape,
                                              InsertionRate rate) {
  return std::make_unique<Stream>(std::move(settings), std::move(shape), std::move(rate));
}

}  // namespace scree
