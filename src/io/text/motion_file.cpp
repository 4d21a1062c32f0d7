#include "io/text/motion_file.hpp"

#include "base/line_reader.hpp"
#include "io/text/number_rows.hpp"

namespace scree {
namespace {

TrajectorySegment segment_from(const std::vector<double>& row, const LineReader& reader) {
  if (row.size() != 8) {
    reader.fail("expected 8 numbers (end time, displacement, angle and axis), not {}", row.size());
  }
  const TrajectorySegment segment{row[0],
                                  {row[1], row[2], row[3]},
                                  radians(row[4]),
                                  unit_or_zero(Vec3{row[5], row[6], row[7]})};
  if (segment.angle != 0 && segment.axis == Vec3{})
    reader.fail("a rotation angle needs an axis that is not zero");
  return segment;
}

}  // namespace

std::vector<TrajectorySegment> read_motion_file(const std::string& path) {
  std::vector<TrajectorySegment> segments;
  LineReader reader(path);
  for (std::vector<double> row; !(row = next_row_of_numbers(reader)).empty();) {
    const TrajectorySegment segment = segment_from(row, reader);
    const bool rests = segment.displacement == Vec3{} && segment.angle == 0;
    if (segments.empty() && segment.end_time == 0 && rests) continue;
    const double start = segments.empty() ? 0 : segments.back().end_time;
    if (segment.end_time <= start)
      reader.fail("the end time of this row must be later than {:g}", start);
    segments.push_back(segment);
  }
  if (segments.empty()) throw Error("'{}' holds no motion", path);
  return segments;
}

}  // namespace scree
