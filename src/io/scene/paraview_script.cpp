#include "io/scene/paraview_script.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/files.hpp"

namespace scree {
namespace {

// From src/python/scree/render/open_in_paraview.py.
constexpr std::string_view script =
#include "io/scene/paraview_script.inc"
    ;

}  // namespace

void provide_paraview_script(const std::string& series_path) {
  const std::string path =
      std::filesystem::path(series_path).replace_filename("open_in_paraview.py");
  if (!writes_output()) return;
  // All jobs in the folder have it in common, so none claims it or counts it among its results.
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) return;
  if (file == nullptr) fail_to_write(path);
  const bool is_written = std::fwrite(script.data(), 1, script.size(), file) == script.size();
  if (std::fclose(file) == 0 && is_written) return;
  const int cause = errno;
  std::remove(path.c_str());
  fail_to_write(path, cause);
}

}  // namespace scree
