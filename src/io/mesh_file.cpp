#include "io/mesh_file.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geometry/stl.hpp"

namespace scree {

std::vector<Triangle> read_mesh_file(const std::string& path,
                                     const std::set<std::size_t>& excluded) {
  const std::string ending = lowercase(std::filesystem::path(path).extension().string());
  if (ending != ".obj" && ending != ".vtk" && ending != ".vtp" && ending != ".vtu") {
    return read_stl(path, excluded);
  }
  if (!excluded.empty()) throw Error("a list of facets to leave out needs an STL file");
  return read_with_vtk(path, ending);
}

}  // namespace scree
