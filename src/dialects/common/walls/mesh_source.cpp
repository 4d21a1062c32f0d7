#include "dialects/common/walls/mesh_source.hpp"

#include "base/line_reader.hpp"
#include "dialects/session.hpp"
#include "io/mesh_file.hpp"
#include "parallel/ranks.hpp"
#include "shapes/mesh_edges.hpp"
#include "shapes/mesh_repair.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

std::set<std::size_t> excluded_facets(const Session& session, const Arguments& a) {
  std::set<std::size_t> facets;
  const Clause* list = a.find("element_exclusion_list");
  if (list == nullptr) return facets;
  const Value& file = (*list)["file"];
  at(file.place, [&] {
    if (list->words.at(1).text == "write") {
      // No facet is too thin for Scree.
      if (!session.replaying) OutputFile(file.text, true).flush();
      return;
    }
    for (LineReader reader(file.text); reader.next();) facets.insert(reader.integer(0));
  });
  return facets;
}

/// The keyword under either dialect's name, or null.
const Clause* under_either_name(const Arguments& a, const char* one, const char* other) {
  return a.has(one) ? a.find(one) : a.find(other);
}

const Clause* extrusion_in(const Arguments& a) {
  return under_either_name(a, "extrude_planar", "planar_extrusion_length");
}

std::vector<Triangle> extruded_by(Session& session, const Value& id) {
  const Mesh& mesh = session.fix<Mesh>(id, "a mesh");
  const Arguments definition =
      session.interpreter.commands().parse(*session.definitions.words_of(id.text));
  const Clause* extrusion = extrusion_in(definition);
  if (extrusion == nullptr) {
    id.place.fail("this mesh has neither 'extrude_planar' nor 'planar_extrusion_length'");
  }
  return extruded_border(mesh.surface().triangles(), extrusion->values[0].real());
}

std::vector<Triangle> triangles_from(Session& session, const Arguments& a, const Value& source) {
  if (source.name == "file") {
    ranks::wait_for_files();
    const std::set<std::size_t> excluded = excluded_facets(session, a);
    return at(source.place, [&] { return read_mesh_file(source.text, excluded); });
  }
  for (const char* keyword : {"file", "element_exclusion_list"}) {
    if (a.has(keyword)) {
      a.clause(keyword).place.fail(
          "these triangles come from another mesh, so this keyword does not apply");
    }
  }
  return extruded_by(session, source);
}

void place_triangles(const Arguments& a, std::vector<Triangle>& triangles) {
  const auto transform = [&](const auto& map) {
    for (Triangle& triangle : triangles) {
      std::ranges::transform(triangle.corners, triangle.corners.begin(), map);
    }
  };
  for (const Clause& clause : a.given) {
    if (clause.key == "scale") {
      transform([factor = clause["factor"].real()](const Vec3& p) { return factor * p; });
    } else if (clause.key == "scale_axes") {
      transform([by = clause.vector()](const Vec3& p) { return scaled(p, by); });
    } else if (clause.key == "move" || clause.key == "translate") {
      transform([shift = clause.vector()](const Vec3& p) { return p + shift; });
    } else if (clause.key == "rotate") {
      transform(Rotation::about(clause.direction(), radians(clause["degrees"].real())));
    }
  }
}

/// Call before they are placed.
void keep_whole_triangles(Session& session, const Arguments& a, std::vector<Triangle>& triangles) {
  const Region& region = session.region(a["region"]);
  const auto is_whole = [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle.corners, [&](const Vec3& p) { return region.contains(p); });
  };
  std::vector<Triangle> placed = triangles;
  place_triangles(a, placed);
  const bool is_as_expected =
      std::ranges::equal(triangles, placed, [&](const Triangle& given, const Triangle& there) {
        return is_whole(given) == region.contains(there.centre());
      });
  constexpr const char* rule =
      "a mesh's region keeps the triangles that lie wholly in it before the mesh is scaled, moved "
      "or rotated";
  std::erase_if(triangles, std::not_fn(is_whole));
  if (triangles.empty()) {
    a["region"].place.fail(fmt::format("no triangle lies in this region: {}", rule));
  }
  if (!is_as_expected) session.log.warn_once("region of a mesh", rule);
}

}  // namespace

std::vector<Triangle> read_triangles(Session& session, const Arguments& a, MeshFilter filter) {
  const Clause* other_mesh = under_either_name(a, "fix", "from_command");
  const Value& source = other_mesh != nullptr ? other_mesh->values[0] : a["file"];
  std::vector<Triangle> triangles = triangles_from(session, a, source);
  if (a.has("region") && filter == MeshFilter::all_corners_in_the_file) {
    keep_whole_triangles(session, a, triangles);
  }
  place_triangles(a, triangles);
  at(source.place, [&] { check_corners(triangles); });
  if (const std::string repairs = repair(triangles, a.optional_real("precision"));
      !repairs.empty()) {
    session.log.warn(fmt::format("{}: {}", source.text, repairs));
  }
  if (triangles.empty()) source.place.fail("no triangle in this file has an area");
  if (a.has("region") && filter == MeshFilter::centres_once_placed) {
    std::erase_if(triangles, [&region = session.region(a["region"])](const Triangle& t) {
      return !region.contains(t.centre());
    });
    if (triangles.empty()) a["region"].place.fail("no triangle lies in this region");
  }
  if (const Clause* extrusion = extrusion_in(a)) {
    at(extrusion->place, [&] { extruded_border(triangles, extrusion->values[0].real()); });
  }
  return triangles;
}

}  // namespace scree
