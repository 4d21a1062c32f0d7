#pragma once

#include <string>

#include "io/vtk_frame.hpp"

namespace scree {

// A time series in one file: VTKHDF 2.0, as PolyData. All ranks call these, and an error strikes
// them all. The file's bytes do not depend on the number of ranks.

/// Starts a file for frames with the arrays of `rows`, in place of any older one.
void start_vtkhdf(const std::string& path, const VtkRows& rows, bool compressed);
/// Makes an existing file ready for such frames, and drops those at `time` or later.
void continue_vtkhdf(const std::string& path, const VtkRows& rows, double time);
/// Readers see the frame only once all of it is in the file.
void add_vtkhdf_frame(const std::string& path, const VtkRows& rows, double time);

}  // namespace scree
