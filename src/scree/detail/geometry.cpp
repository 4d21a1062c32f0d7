#include "scree/detail/geometry.hpp"

#include <algorithm>
#include <tuple>

#include "dialects/session.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "walls/mesh.hpp"
#include "walls/modules/stress.hpp"
#include "walls/modules/wear.hpp"
#include "walls/primitive.hpp"

namespace scree {
namespace {

std::array<double, 3> components(const Vec3& v) { return {v.x, v.y, v.z}; }

ContactInfo info_from(const ContactReport& report, const Particles& particles) {
  const double arm = read(particles, report.index[0], Attribute::radius) - report.overlap / 2;
  return {.first = report.first,
          .second = report.second,
          .wall = report.wall,
          .point = components(report.point.value_or(report.from - arm * report.normal)),
          .normal = components(report.normal),
          .force = components(report.force),
          .torque = components(report.torque),
          .overlap = report.overlap,
          .slides = report.friction.slides()};
}

}  // namespace

std::vector<ContactInfo> gather_contacts(const Session& session) {
  std::vector<ContactInfo> contacts;
  for (const ContactReport& report : session.simulation.contacts(true, true)) {
    contacts.push_back(info_from(report, session.simulation.particles()));
  }
  contacts = ranks::pool(contacts);
  // A particle may touch two periodic images of one wall.
  std::ranges::sort(contacts, {}, [](const ContactInfo& contact) {
    return std::tie(contact.first, contact.wall, contact.second, contact.normal);
  });
  return contacts;
}

std::vector<BondInfo> gather_bonds(const Session& session) {
  std::vector<BondInfo> bonds;
  for (const BondReport& bond : session.simulation.bond_reports(true, true)) {
    bonds.push_back({.first = bond.ids[0],
                     .second = std::max<ParticleId>(bond.ids[1], 0),
                     .wall = std::max<ParticleId>(-bond.ids[1], 0),
                     .type = bond.type,
                     .branch = components(bond.from - bond.to),
                     .force = components(bond.loads.force),
                     .torque = components(bond.loads.torque1),
                     .rest_length = bond.rest_length,
                     .radius = bond.radius,
                     .normal_stress = bond.normal_stress(),
                     .shear_stress = bond.shear_stress(),
                     .utilisation = bond.utilisation,
                     .energy = bond.energy});
  }
  bonds = ranks::pool(bonds);
  std::ranges::sort(
      bonds, {}, [](const BondInfo& bond) { return std::tie(bond.first, bond.wall, bond.second); });
  return bonds;
}

std::vector<std::string> acting_wall_ids(const Session& session) {
  std::vector<std::string> ids;
  const auto place = [&](const auto& bodies) {
    for (const auto& [id, body] : bodies) {
      const Wall& wall = body->wall();
      if (!wall.acts()) continue;
      ids.resize(std::max<std::size_t>(ids.size(), wall.number));
      ids[wall.number - 1] = id;
    }
  };
  place(session.simulation.fixes().all<Mesh>());
  place(session.simulation.fixes().all<PrimitiveWall>());
  return ids;
}

std::vector<std::string> all_mesh_ids(const Session& session) {
  std::vector<std::string> ids;
  for (const Named<Mesh>& mesh : session.simulation.fixes().all<Mesh>()) ids.push_back(mesh.id);
  return ids;
}

std::vector<TriangleInfo> gather_triangles(const Session& session, const std::string& id) {
  // A device may still be moving it.
  std::ignore = session.simulation.walls();
  const Mesh& mesh = session.simulation.fixes().get<Mesh>(id, "a mesh");
  const std::vector<Triangle> placed = mesh.placed_triangles();
  const std::vector<Vec3> forces = force_on_each_triangle(mesh.wall(), placed.size());
  const Wear* worn = mesh.module<Wear>();
  std::vector<double> wear = worn != nullptr ? worn->depths() : std::vector<double>(placed.size());
  ranks::broadcast(wear);
  std::vector<TriangleInfo> triangles(placed.size());
  for (Index t = 0; t < std::ssize(placed); ++t) {
    triangles[t] = {.velocity = components(mesh.surface().velocity_of(t, std::nullopt)),
                    .force = components(forces[t]),
                    .wear = wear[t]};
    std::ranges::transform(placed[t].corners, triangles[t].corners.begin(), components);
  }
  return triangles;
}

}  // namespace scree
