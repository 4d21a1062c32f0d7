#include "dialects/common/particles/creation.hpp"

#include <algorithm>

#include "math/random.hpp"
#include "particles/capacity.hpp"

namespace scree {
namespace {

/// Turns the lattice so that the given directions of it lie along the axes.
void orient(Lattice& lattice, const Arguments& a) {
  std::array<Vec3, 3> axes{unit_along(0), unit_along(1), unit_along(2)};
  for (const Clause& clause : a.given) {
    if (clause.key == "orient") axes[clause["axis"].axis()] = clause.direction();
  }
  if (dot(cross(axes[0], axes[1]), axes[2]) < 1 - 1e-12) {
    throw Error("the three directions of 'orient' must be at right angles, and right-handed");
  }
  for (Vec3& edge : lattice.edges) {
    edge = {dot(axes[0], edge), dot(axes[1], edge), dot(axes[2], edge)};
  }
}

Lattice lattice_from(const Setup& setup, const Arguments& a, const std::string& style) {
  Lattice lattice = Lattice::named(style);
  for (const Clause& clause : a.given) {
    if (clause.key == "edge") lattice.edges[clause["edge"].text[1] - '1'] = clause.vector();
    if (clause.key == "basis") lattice.basis.push_back(clause.vector());
  }
  if (!(lattice.cell_volume() > 0)) throw Error("a1, a2 and a3 must span a right-handed cell");
  double scale = a["scale"].real();
  if (setup.units == "lj" && !lattice.basis.empty()) {
    const double cell = setup.cell.dimension == 2 ? norm(cross(lattice.edges[0], lattice.edges[1]))
                                                  : lattice.cell_volume();
    scale = std::pow(static_cast<double>(lattice.basis.size()) / cell / scale,
                     1.0 / setup.cell.dimension);
  }
  orient(lattice, a);
  for (Vec3& edge : lattice.edges) edge = scale * edge;
  lattice.spacing = a.has("spacing") ? scale * a.clause("spacing").vector() : lattice.cell_extent();
  lattice.origin = scaled(a.clause("origin").vector(), lattice.spacing);
  return lattice;
}

}  // namespace

void define_lattice(Session& session, const Arguments& a, const std::string& style) {
  session.lattice = lattice_from(session.simulation.setup(), a, style);
  session.note_definition(ObjectId::setting("lattice style"), a);
}

std::int64_t create_on_lattice(Session& session, const CreationSite& site,
                               const std::function<bool(const Vec3&, std::size_t)>& create) {
  const Lattice& lattice = session.lattice;
  if (lattice.basis.empty()) {
    throw Error("this needs a lattice with points; define one with 'lattice' or 'define_lattice'");
  }
  // A period has a point on one of its two faces only, whatever rounding does.
  const Cell& cell = session.simulation.setup().cell;
  const Vec3 allowance = 1e-6 * cell.periods().length;
  Bounds bounds = session.simulation.bounds();
  bounds = {bounds.low - allowance, bounds.high - 2.0 * allowance};
  const Region region =
      site.region != nullptr ? session.region(*site.region) : Region::block(Bounds::everything());
  const Bounds span = cell.hull(bounds).clipped(region.bounds());
  const double depth = cell.dimension == 2 ? lattice.cell_extent().z / span.size().z : 1;
  if (!span.empty() && std::isfinite(depth)) {
    const double cells = depth * region.volume(span, 2000) / lattice.cell_volume();
    require_room_for(cells * static_cast<double>(lattice.basis.size()) * site.spheres);
  }
  std::int64_t created = 0;
  lattice.for_each_point(span, [&](const Vec3& p, std::size_t k) {
    const Vec3 u = cell.upright(p);
    const bool inside =
        bounds.contains(u) && u.x < bounds.high.x && u.y < bounds.high.y && u.z < bounds.high.z;
    if (inside && region.contains(p, site.margin) && create(p, k)) ++created;
  });
  return created;
}

void create_at_random(Session& session, const CreationSite& site, const Value& count,
                      std::int64_t seed, const std::function<bool(const Vec3&)>& create) {
  const Cell& cell = session.simulation.setup().cell;
  const Region inside = Region::prism({session.simulation.bounds(), cell.tilt});
  Bounds box = inside.bounds();
  const Region region = site.region != nullptr ? session.region(*site.region) : inside;
  if (cell.dimension == 2) {
    box.low.z = box.high.z = std::clamp(0.0, box.low.z, box.high.z);
  }
  at(count.place, [&] { require_room_for(count.real() * site.spheres); });
  for (std::int64_t k = 0, total = count.integer(); k < total; ++k) {
    Random random(seed, Random::Use::position, 0, k);
    bool is_created = false;
    for (int round = 0; round < 1000 && !is_created; ++round) {
      const std::optional<Vec3> centre = region.sample(random, box, site.margin);
      is_created = centre && inside.contains(*centre) && create(*centre);
    }
    if (is_created) continue;
    (site.region != nullptr ? *site.region : count)
        .place.fail("no point of this region inside the box could be found");
  }
}

}  // namespace scree
