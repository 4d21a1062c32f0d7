#include "io/contact_table.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "analysis/heat_flows.hpp"
#include "base/text.hpp"
#include "domain/region.hpp"
#include "engine/engine.hpp"
#include "interactions/bonds/bonds_as_contacts.hpp"
#include "interactions/contact.hpp"
#include "io/clump_table.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "walls/wall.hpp"

namespace scree {
namespace {

struct Row {
  const ContactReport& c;
  const Particles& particles;
  double heat_flow;
  std::array<double, 2> clumps;
  /// Null unless the rows are bonds.
  const BondReport* bond = nullptr;

  [[nodiscard]] bool is_pair() const { return c.wall == 0; }
  [[nodiscard]] double radius(int end) const {
    return c.index[end] < 0 ? 0 : particles.sphere[c.index[end]].radius;
  }
  [[nodiscard]] Vec3 velocity(int end) const { return particles.motion[c.index[end]].velocity; }

  [[nodiscard]] Vec3 along(const Vec3& v) const { return dot(v, c.normal) * c.normal; }
  [[nodiscard]] bool wraps() const {
    return norm(c.to - particles.sphere[c.index[1]].centre) > c.smaller_radius;
  }
};

Vec3 number(std::int64_t value) { return {static_cast<double>(value)}; }

struct Quantity {
  /// What a script asks for. One word may give several arrays.
  std::string_view name;
  std::string_view array;
  int components;
  /// A scalar is in `x`. Null for the history.
  Vec3 (*read)(const Row&);
  bool integer = false;
  bool needs_bond = false;
};

// At a wall, the wall comes first.
using R = const Row&;
constexpr std::array quantities{
    Quantity{"pos", "", 3, [](R r) { return r.is_pair() ? r.c.from : r.c.to; }},
    Quantity{"pos", "", 3, [](R r) { return r.is_pair() ? r.c.to : r.c.from; }},
    Quantity{"vel", "vel1", 3, [](R r) { return r.is_pair() ? r.velocity(0) : r.c.wall_velocity; }},
    Quantity{"vel", "vel2", 3, [](R r) { return r.velocity(r.is_pair() ? 1 : 0); }},
    Quantity{"id", "id1", 1, [](R r) { return number(r.is_pair() ? r.c.first : r.c.mesh); }, true},
    Quantity{"id", "id2", 1, [](R r) { return number(r.c.second); }, true},
    Quantity{
        "id", "id3", 1,
        [](R r) { return number(r.is_pair() ? static_cast<std::int64_t>(r.wraps()) : r.c.first); },
        true},
    Quantity{"type", "type1", 1, [](R r) { return number(r.particles.type(r.c.index[0])); }, true},
    Quantity{"type", "type2", 1,
             [](R r) { return number(r.is_pair() ? r.particles.type(r.c.index[1]) : 0); }, true},
    Quantity{"force", "force", 3, [](R r) { return r.c.force; }},
    Quantity{"force_normal", "force_normal", 3, [](R r) { return r.along(r.c.force); }},
    Quantity{"force_tangential", "force_tangential", 3,
             [](R r) { return across(r.c.force, r.c.normal); }},
    Quantity{"torque", "torque", 3, [](R r) { return r.c.torque; }},
    Quantity{"torque_normal", "torque_normal", 3, [](R r) { return r.along(r.c.torque); }},
    Quantity{"torque_tangential", "torque_tangential", 3,
             [](R r) { return across(r.c.torque, r.c.normal); }},
    Quantity{"history", "", 0, nullptr},
    Quantity{"contactArea", "contact_area", 1,
             [](R r) {
               if (r.bond != nullptr) return Vec3{pi * r.bond->radius * r.bond->radius};
               return Vec3{pi * cut_radius_squared(r.radius(0), r.radius(1), r.c.overlap)};
             }},
    Quantity{"delta", "delta", 1, [](R r) { return Vec3{r.c.overlap}; }},
    Quantity{"contactPoint", "contact_point", 3,
             [](R r) {
               if (r.c.point) return *r.c.point;
               return (r.radius(1) * r.c.from + r.radius(0) * r.c.to) / (r.radius(0) + r.radius(1));
             }},
    Quantity{"heatFlux", "heat_flux", 1, [](R r) { return Vec3{r.heat_flow}; }},
    Quantity{"ms_id", "ms_id1", 1, [](R r) { return Vec3{r.clumps[0]}; }, true},
    Quantity{"ms_id", "ms_id2", 1, [](R r) { return Vec3{r.clumps[1]}; }, true},
    Quantity{"bond_type", "bond_type", 1, [](R r) { return number(r.bond->type); }, true, true},
    Quantity{"rest_length", "rest_length", 1, [](R r) { return Vec3{r.bond->rest_length}; }, false,
             true},
    Quantity{"stress", "normal_stress", 1, [](R r) { return Vec3{r.bond->normal_stress()}; }, false,
             true},
    Quantity{"stress", "shear_stress", 1, [](R r) { return Vec3{r.bond->shear_stress()}; }, false,
             true},
    Quantity{"utilisation", "utilisation", 1, [](R r) { return Vec3{r.bond->utilisation}; }, false,
             true},
    Quantity{"energy", "energy", 1, [](R r) { return Vec3{r.bond->energy}; }, false, true},
};

bool is_wanted(const Quantity& quantity, const ContactQuery& query) {
  return std::ranges::count(query.quantities, quantity.name) > 0;
}

/// Springs give their vectors, and the other laws their first number.
void append_history(const ContactReport& c, std::vector<double>& values) {
  const Record* record = c.history;
  for (const std::string_view name : split_words(c.history_names)) {
    const Vec3& v = (record++)->vector;
    if (name == "tangential_stiffness") continue;
    if (name == PairGeometry<double>::names[0]) return;
    values.push_back(v.x);
    if (name == FrictionState::history || name == "rolling_torque") {
      values.insert(values.end(), {v.y, v.z});
    }
  }
}

/// The flow of heat into a contact's first particle.
std::function<double(const ContactReport&)> heat_meter(const Engine& simulation) {
  return [flows = HeatFlows(simulation)](const ContactReport& c) { return flows.flow(c); };
}

/// The clump of the particle at one end of a contact, or -1.
std::function<double(Index)> clump_finder(const Engine& simulation) {
  const Particles& particles = simulation.particles();
  const auto of_own = [&particles](Index i) {
    return i >= 0 && particles.is_part(i) ? particles.member(i).body : -1;
  };
  // A ghost does not know its clump, but its owner sees the same contact.
  struct Member {
    ParticleId id;
    double clump;
  };
  std::vector<Member> at_borders;
  if (ranks::count() > 1) {
    for (const ContactReport& c : simulation.contacts(true, false, true)) {
      const auto [own, other] = std::minmax(c.index[0], c.index[1]);
      if (other >= particles.size() && own < particles.size()) {
        at_borders.push_back({particles.id[own], of_own(own)});
      }
    }
  }
  std::unordered_map<ParticleId, double> of_ghosts;
  for (const auto& [id, clump] : ranks::pool(at_borders)) of_ghosts[id] = clump;
  return [&particles, of_own, of_ghosts](Index i) {
    return i < particles.size() ? of_own(i) : of_ghosts.at(particles.id[i]);
  };
}

}  // namespace

double ContactTable::at(std::size_t row, std::size_t column) const {
  const std::size_t columns = values.size() / keys.size();
  if (column >= columns) {
    throw Error("there is no column {}: the number of columns in this contact output is {}",
                column + 1, columns);
  }
  return values[row * columns + column];
}

std::vector<std::string> contact_quantities(bool of_bonds) {
  std::vector<std::string> names;
  for (const Quantity& quantity : quantities) {
    if (of_bonds || !quantity.needs_bond) names.emplace_back(quantity.name);
  }
  if (of_bonds)
    std::erase_if(names, [](const auto& name) { return name == "heatFlux" || name == "ms_id"; });
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::vector<VtkArray> contact_arrays(const ContactQuery& query) {
  std::vector<VtkArray> arrays;
  for (const Quantity& quantity : quantities) {
    if (is_wanted(quantity, query) && !quantity.array.empty()) {
      arrays.push_back({std::string(quantity.array), quantity.components, quantity.integer});
    }
  }
  return arrays;
}

std::vector<GlobalOrder::Key> sort_contacts(std::vector<ContactReport>& contacts) {
  std::ranges::stable_sort(
      contacts, {}, [](const ContactReport& c) { return std::tie(c.first, c.wall, c.second); });
  std::vector<GlobalOrder::Key> keys(contacts.size());
  for (std::int64_t k = 0; k < std::ssize(keys); ++k) keys[k] = {contacts[k].first, k};
  return keys;
}

ContactTable tabulate_contacts(const Engine& simulation, const ContactQuery& query,
                               const Region* region) {
  if (query.clumps) return tabulate_clumps(simulation, query.quantities.back(), region);
  const std::vector<BondReport> bonds =
      query.bonds ? simulation.bond_reports(true, false) : std::vector<BondReport>();
  std::vector<ContactReport> contacts;
  if (query.bonds) {
    add_to_contacts(bonds, simulation.particles(), {}, contacts);
  } else {
    contacts = simulation.contacts(query.pairs, !query.pairs);
  }
  std::erase_if(contacts, [&](const ContactReport& c) {
    return (c.groups & query.group) == 0 ||
           (!query.pairs && !query.primitive_walls && c.mesh < 0) ||
           (region != nullptr && !region->contains(0.5 * (c.from + c.to)));
  });
  const auto heat_flow =
      std::ranges::count(query.quantities, "heatFlux") > 0 ? heat_meter(simulation) : nullptr;
  const auto body_of =
      std::ranges::count(query.quantities, "ms_id") > 0 ? clump_finder(simulation) : nullptr;
  std::vector<Quantity> wanted;
  std::ranges::copy_if(quantities, std::back_inserter(wanted),
                       [&](const Quantity& quantity) { return is_wanted(quantity, query); });

  ContactTable table{sort_contacts(contacts)};
  for (const ContactReport& contact : contacts) {
    Row row{contact, simulation.particles(), heat_flow ? heat_flow(contact) : 0, {}};
    if (query.bonds) {
      row.bond = &*std::ranges::lower_bound(bonds, BondIds{contact.first, contact.second}, {},
                                            &BondReport::ids);
    }
    if (body_of) row.clumps = {body_of(contact.index[0]), body_of(contact.index[1])};
    for (const Quantity& quantity : wanted) {
      if (quantity.read == nullptr) append_history(contact, table.values);
      for (int k = 0; k < quantity.components; ++k) table.values.push_back(quantity.read(row)[k]);
    }
  }
  return table;
}

}  // namespace scree
