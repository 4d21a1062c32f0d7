#include "io/mesh_file.hpp"

#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/text/stl.hpp"

namespace scree {
namespace {

std::string ending_of(const std::filesystem::path& path) {
  return lowercase(path.extension().string());
}

bool needs_vtk(const std::string& ending) {
  return ending == ".obj" || ending == ".vtk" || ending == ".vtp" || ending == ".vtu";
}

}  // namespace

std::vector<Triangle> read_mesh_file(const std::string& path,
                                     const std::set<std::size_t>& excluded) {
  const std::string ending = ending_of(path);
  if (ending == ".gz" && needs_vtk(ending_of(std::filesystem::path(path).stem()))) {
    throw Error("only STL meshes can be read compressed; unpack '{}' first", path);
  }
  if (!needs_vtk(ending)) return read_stl(path, excluded);
  if (!excluded.empty())
    throw Error("a list of facets to exclude can be used only with an STL file");
  return read_with_vtk(path, ending);
}

}  // namespace scree
