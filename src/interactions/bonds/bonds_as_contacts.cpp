#include "interactions/bonds/bonds_as_contacts.hpp"

#include <unordered_map>

#include "interactions/contact_model.hpp"
#include "interactions/shape_contact.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

std::uint64_t key_of(const std::array<Index, 2>& ends) {
  return std::bit_cast<std::uint64_t>(ends);
}

ContactReport contact_of(const BondReport& bond, const Particles& particles, ContactReport common) {
  static const std::array<Record, ContactModel::most_records + PairGeometry<double>::width>
      no_history{};
  const auto [i, j] = bond.index;
  const double radius = particles.sphere[i].radius;
  const double other = j >= 0 ? particles.sphere[j].radius : 0;
  common.first = bond.ids[0];
  common.second = j >= 0 ? bond.ids[1] : bond.piece;
  common.groups = bond.groups;
  common.from = bond.from;
  common.to = bond.to;
  common.normal = unit_or_zero(bond.from - bond.to);
  common.force = bond.loads.force;
  common.torque = bond.loads.torque1;
  common.overlap = std::min(radius + other - norm(bond.from - bond.to), 0.0);
  common.smaller_radius = j >= 0 ? std::min(radius, other) : radius;
  common.index = bond.index;
  common.owned = {i < particles.size(), j >= 0 && j < particles.size()};
  common.wall_velocity = bond.wall_velocity;
  common.history = no_history.data();
  common.is_bonded = true;
  return common;
}

}  // namespace

void add_to_contacts(const std::vector<BondReport>& bonds, const Particles& particles,
                     const ContactReport& common, std::vector<ContactReport>& contacts) {
  if (bonds.empty()) return;
  std::unordered_map<std::uint64_t, Index> places(bonds.size());
  for (Index k = 0; k < std::ssize(bonds); ++k) places.emplace(key_of(bonds[k].index), k);
  std::vector<bool> has_contact(bonds.size());
  for (ContactReport& contact : contacts) {
    const auto found =
        contact.wall == common.wall ? places.find(key_of(contact.index)) : places.end();
    if (found == places.end()) continue;
    const BondReport& bond = bonds[found->second];
    // A wall may touch a particle in several places, and so may another particle in a thin period.
    const bool is_elsewhere = common.wall != 0
                                  ? has_contact[found->second]
                                  : norm(contact.to - bond.to) > 1e-3 * contact.smaller_radius;
    if (is_elsewhere) continue;
    has_contact[found->second] = contact.is_bonded = true;
    contact.force += bond.loads.force;
    contact.torque += bond.loads.torque1;
  }
  for (std::size_t k = 0; k < bonds.size(); ++k) {
    if (!has_contact[k]) contacts.push_back(contact_of(bonds[k], particles, common));
  }
}

void add_virial(const std::vector<BondReport>& bonds, Index own, const std::uint8_t* selected,
                VirialSum& sum) {
  for (const BondReport& bond : bonds) {
    const Vec3 a = 0.5 * (bond.to - bond.from);
    const Vec3& b = bond.loads.force;
    const std::array products{a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
    for (const Index i : bond.index) {
      if (i >= own || selected[i] == 0) continue;
      for (std::size_t k = 0; k < products.size(); ++k) sum.components[k].add(products[k]);
    }
  }
}

}  // namespace scree
