#pragma once

#include <string>

namespace scree {

/// Puts `open_in_paraview.py` into the folder of a series, unless a file has that name already.
/// The text is the same for every job: the script finds its data through the scene files.
void provide_paraview_script(const std::string& series_path);

}  // namespace scree
