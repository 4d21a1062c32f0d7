#include "dialects/common/walls/motions.hpp"

#include "base/text.hpp"
#include "io/text/motion_file.hpp"
#include "parallel/ranks.hpp"
#include "walls/modules/guided_motion.hpp"
#include "walls/wall_body.hpp"

namespace scree {
namespace {

// A saved waveform starts with one of these. That of any other motion starts with a count.
constexpr double waveform_of_file = -1;
constexpr double waveform_of_excenter = -2;
constexpr double waveform_of_coin = -3;

/// It has 52 bits, which a real number holds.
double fingerprint_of(const std::vector<TrajectorySegment>& segments, LocalFrames local) {
  std::string text = fmt::format("{} {}", local.displacement, local.axis);
  for (const auto& [end_time, shift, angle, axis] : segments) {
    text += fmt::format(" {} {} {} {} {} {} {} {}", end_time, shift.x, shift.y, shift.z, angle,
                        axis.x, axis.y, axis.z);
  }
  return static_cast<double>(static_cast<std::uint64_t>(hash_of(text)) >> 11U);
}

}  // namespace

std::vector<Keyword> file_motion_keywords(const std::string& vector) {
  return {{"time_offset <time>",
           "An offset that is added to the simulation time to give the time in the file. A "
           "negative offset delays the motion.",
           "0"},
          {"reset_motion_timer <on:switch>",
           "Looks up the file by the time since the motion's first step, instead of the simulation "
           "time.",
           "no"},
          {"initial_shift <on:switch>",
           "Makes the mesh jump, at the motion's first step, to the position that the file gives "
           "for that time. Otherwise the mesh is taken to be there already.",
           "no"},
          {"center_of_rotation " + vector,
           "The point about which the file's rotations turn the mesh. It moves with the file's "
           "displacements. By default it starts at the origin."},
          {"use_local_frame_displacement <on:switch>",
           "Takes the file's displacements in the local frame, which turns with the file's "
           "rotations, instead of the global frame.",
           "no"},
          {"use_local_frame_rotation <on:switch>",
           "Takes the file's rotation axes in the local frame, which turns with the file's "
           "rotations, instead of the global frame.",
           "no"}};
}

double angular_rate(const Value& period) {
  if (period.real() == 0) period.place.fail("a period cannot be zero");
  return 2 * pi / period.real();
}

std::unique_ptr<Fix> file_motion(Session& session, const Arguments& a,
                                 std::vector<std::string> meshes) {
  const Value& file = a["file"];
  ranks::wait_for_files();
  const std::vector<TrajectorySegment> segments =
      at(file.place, [&] { return read_motion_file(file.text); });
  const double offset = a["time_offset"].real();
  const bool resets = a["reset_motion_timer"].yes();
  const LocalFrames local{a["use_local_frame_displacement"].yes(),
                          a["use_local_frame_rotation"].yes()};
  TrajectorySettings settings{
      .trajectory = segmented_trajectory(segments, local),
      .first_time = [&simulation = session.simulation, offset,
                     resets] { return offset + (resets ? 0 : simulation.clock().time()); },
      .starts_with_jump = a["initial_shift"].yes(),
      .waveform = {waveform_of_file, offset, resets ? 1.0 : 0.0, fingerprint_of(segments, local)}};
  if (a.has("center_of_rotation")) settings.centre = a.clause("center_of_rotation").vector();
  return make_trajectory_motion(std::move(settings), std::move(meshes));
}

std::unique_ptr<Fix> eccentric_motion(const Vec3& axis, const Vec3& eccentricity, double rate,
                                      std::vector<std::string> meshes) {
  if (norm(across(eccentricity, axis)) <= 1e-12 * norm(eccentricity)) {
    throw Error("the eccentricity must point away from the axis");
  }
  const Vec3 spin = rate * axis;
  return make_trajectory_motion({.trajectory = circular_trajectory(axis, eccentricity, rate),
                                 .waveform = {waveform_of_excenter, spin.x, spin.y, spin.z,
                                              eccentricity.x, eccentricity.y, eccentricity.z}},
                                std::move(meshes));
}

std::unique_ptr<Fix> coin_motion(const CoinMotion& coin, std::vector<std::string> meshes) {
  const Vec3 normal = Rotation::about(coin.tilting_axis, radians(coin.tilt_in_degrees))(coin.axis);
  if (norm(cross(normal, coin.axis)) <= 1e-12) {
    throw Error("a coin needs an initial_tilt, about a tilting_axis other than its axis");
  }
  const Vec3 spin = coin.rate * coin.axis;
  return make_trajectory_motion(
      {.trajectory = wobbling_trajectory(coin.axis, normal, coin.rate),
       .centre = coin.origin,
       .waveform = {waveform_of_coin, spin.x, spin.y, spin.z, normal.x, normal.y, normal.z}},
      std::move(meshes));
}

std::unique_ptr<Fix> following_motion(Session& session, const Word& leader,
                                      std::vector<std::string> meshes) {
  return make_following_motion(
      [&fixes = session.simulation.fixes(), id = leader.text]() -> const Surface& {
        return fixes.get<WallBody>(id, movable_wall).wall().surface();
      },
      std::move(meshes));
}

}  // namespace scree
