#include <array>

#include "analysis/statistics.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/dump_formats.hpp"
#include "io/text/stl.hpp"
#include "io/vtk/vtk_dump.hpp"
#include "parallel/ranks.hpp"
#include "shapes/mesh_edges.hpp"
#include "walls/mesh.hpp"
#include "walls/modules/liquid_transfer.hpp"
#include "walls/modules/wear.hpp"

namespace scree {
namespace {

/// One triangle of a mesh, where it is now.
struct Facet {
  const Mesh& mesh;
  Index number;
  Triangle triangle;
  Vec3 force;
  double wear;
  double liquid;
  FaceLinks links;
  /// Where a field is read, if not at the centre.
  std::optional<int> corner;

  [[nodiscard]] Vec3 traction() const { return force / triangle.area(); }
};

struct MeshField {
  /// What a script asks for. One word may give several arrays.
  std::string_view name;
  std::string_view array;
  /// A scalar is in `x`.
  Vec3 (*read)(const Facet&);
  int components = 1;
  bool integer = false;
  /// What statistics call it.
  std::string_view property = array;
};

using F = const Facet&;
constexpr std::array mesh_fields{
    MeshField{"stress", "normal_stress_average",
              [](F f) { return Vec3{std::abs(dot(f.traction(), f.triangle.normal()))}; }},
    MeshField{"stress", "shear_stress_average",
              [](F f) { return Vec3{norm(across(f.traction(), f.triangle.normal()))}; }},
    MeshField{"stresscomponents", "stress", [](F f) { return f.traction(); }, 3},
    MeshField{"id", "meshid", [](F f) { return Vec3{1.0 * f.number}; }, 1, true},
    MeshField{"index", "index", [](F f) { return Vec3{1.0 * f.number}; }, 1, true},
    MeshField{"owner", "owner", [](F) { return Vec3{}; }, 1, true},
    MeshField{"wear", "wear", [](F f) { return Vec3{f.wear}; }},
    MeshField{"vel", "v", [](F f) { return f.mesh.surface().velocity_of(f.number, f.corner); }, 3},
    MeshField{"temp", "Temp", [](F f) { return Vec3{f.mesh.wall().temperature.value_or(0)}; }},
    MeshField{"area", "area", [](F f) { return Vec3{f.triangle.area()}; }},
    MeshField{"nneighs", "nneighs", [](F f) { return Vec3{1.0 * f.links.neighbours}; }, 1, true},
    MeshField{"aedges", "active_edges", [](F f) { return Vec3{1.0 * f.links.active_edges}; }, 1,
              true},
    MeshField{"acorners", "active_corners", [](F f) { return Vec3{1.0 * f.links.active_corners}; },
              1, true},
    MeshField{"liquid", "liquid_content", [](F f) { return Vec3{f.liquid}; }, 1, false,
              "liquidContent"},
};

bool needs_links(const DumpSettings& settings) {
  return std::ranges::any_of(settings.mesh_fields, [](const std::string& name) {
    return name == "nneighs" || name == "aedges" || name == "acorners";
  });
}

/// All ranks contribute, but only the root gets any.
std::vector<Facet> facets_of(const DumpSettings& settings, const FixList& fixes) {
  std::vector<const Mesh*> meshes;
  meshes.reserve(settings.meshes.size());
  for (const std::string& id : settings.meshes) meshes.push_back(&fixes.get<Mesh>(id, "a mesh"));
  if (meshes.empty()) {
    for (const Named<Mesh>& mesh : fixes.all<Mesh>()) meshes.push_back(mesh.fix);
  }
  std::vector<Facet> facets;
  for (const Mesh* mesh : meshes) {
    const std::vector<Triangle> triangles = mesh->placed_triangles();
    const std::vector<Vec3> forces = force_on_each_triangle(mesh->wall(), triangles.size());
    const Wear* worn = mesh->module<Wear>();
    const std::vector<double> wear =
        worn != nullptr ? worn->depths() : std::vector<double>(triangles.size());
    if (!ranks::is_root()) continue;
    const LiquidTransfer* wet = mesh->module<LiquidTransfer>();
    const std::vector<double> liquid =
        wet != nullptr ? wet->contents() : std::vector<double>(triangles.size());
    const MeshSurface& surface = mesh->surface();
    const std::vector<FaceLinks> links =
        needs_links(settings) ? links_of(surface.triangles(), surface.mesh_shape().flat_cosine)
                              : std::vector<FaceLinks>(triangles.size());
    for (Index t = 0; t < std::ssize(triangles); ++t) {
      if (settings.region && !settings.region->contains(triangles[t].centre())) continue;
      facets.push_back({*mesh, t, triangles[t], forces[t], wear[t], liquid[t], links[t]});
    }
  }
  return facets;
}

void append_field(const MeshField& field, Facet facet, bool on_points, std::vector<double>& row) {
  for (int corner = 0; corner < (on_points ? 3 : 1); ++corner) {
    if (on_points) facet.corner = corner;
    const Vec3 value = field.read(facet);
    for (int k = 0; k < field.components; ++k) row.push_back(value[k]);
  }
}

class MeshStlDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Engine& simulation, const ByteSink& sink) override {
    std::vector<Triangle> triangles;
    for (const Facet& facet : facets_of(settings(), simulation.fixes())) {
      triangles.push_back(facet.triangle);
    }
    if (std::ranges::count(settings().mesh_fields, "ghost") > 0) triangles.clear();
    sink(settings().binary ? to_binary_stl(triangles) : to_ascii_stl(triangles));
  }
};

class MeshVtkDump final : public VtkDump {
 public:
  using VtkDump::VtkDump;

 private:
  [[nodiscard]] SeriesContent content() const override { return SeriesContent::meshes; }

  VtkRows rows(const Engine& simulation) override {
    VtkRows rows{.points_per_cell = 3};
    std::vector<MeshField> wanted;
    for (const MeshField& field : mesh_fields) {
      if (std::ranges::count(settings().mesh_fields, field.name) == 0) continue;
      wanted.push_back(field);
      const MeshOutput output = settings().mesh_output;
      rows.arrays.push_back({.name = std::string(field.array),
                             .components = field.components,
                             .integer = field.integer,
                             .on_points = output == MeshOutput::corners ||
                                          (output == MeshOutput::original && field.name == "vel")});
    }
    for (const Facet& facet : facets_of(settings(), simulation.fixes())) {
      for (const Vec3& p : facet.triangle.corners) {
        rows.values.insert(rows.values.end(), {p.x, p.y, p.z});
      }
      for (std::size_t k = 0; k < wanted.size(); ++k) {
        append_field(wanted[k], facet, rows.arrays[k].on_points, rows.values);
      }
    }
    return rows;
  }
};

}  // namespace

std::vector<std::string> mesh_field_names() {
  std::vector<std::string> names = names_in(mesh_fields);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::unique_ptr<Dump> make_mesh_stl_dump(DumpSettings settings) {
  return std::make_unique<MeshStlDump>(std::move(settings));
}

std::unique_ptr<Dump> make_mesh_vtk_dump(DumpSettings settings) {
  return make_vtk_dump<MeshVtkDump>(std::move(settings));
}

std::vector<std::string> mesh_scalar_names() {
  std::vector<std::string> names;
  for (const MeshField& field : mesh_fields) {
    if (field.components == 1 && !field.integer) names.emplace_back(field.property);
  }
  return names;
}

Statistics mesh_statistics(const FixList& fixes, const std::vector<std::string>& meshes,
                           std::string_view name, bool by_area) {
  const MeshField& field = *std::ranges::find(mesh_fields, name, &MeshField::property);
  Statistics statistics;
  for (const Facet& facet : facets_of({.meshes = meshes}, fixes)) {
    statistics.add(field.read(facet).x, by_area ? facet.triangle.area() : 1);
  }
  return ranks::merged(statistics);
}

}  // namespace scree
