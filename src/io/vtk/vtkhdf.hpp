#pragma once

#include <limits>
#include <optional>
#include <string>

#include "io/vtk/vtk_frame.hpp"

namespace scree {

// A time series in one file: VTKHDF 2.0, as PolyData. All ranks call these, and an error strikes
// them all. The file's bytes do not depend on the number of ranks.

/// Starts a file for frames with the arrays of `rows`, in place of any older one.
void start_vtkhdf(const std::string& path, const VtkRows& rows, bool compressed);

struct VtkHdfContinuation {
  /// Of the next frame. Those at that time or later are dropped.
  double time;
  /// No frame before this time may be dropped.
  double keep_before = -std::numeric_limits<double>::infinity();
  /// If it matters.
  std::optional<bool> compressed;
};
/// Makes an existing file ready for such frames. If that cannot be done, it leaves the file as it
/// is, and returns the reason.
[[nodiscard]] std::string continue_vtkhdf(const std::string& path, const VtkRows& rows,
                                          const VtkHdfContinuation& wanted);

/// Readers see the frame only once all of it is in the file.
void add_vtkhdf_frame(const std::string& path, const VtkRows& rows, double time);
/// Waits until all frames are on the disk.
void sync_vtkhdf(const std::string& path);

}  // namespace scree
