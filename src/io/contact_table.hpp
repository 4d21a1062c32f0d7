#pragma once

#include <string>
#include <vector>

#include "interactions/friction_state.hpp"
#include "io/vtk/vtk.hpp"
#include "parallel/global_order.hpp"
#include "particles/groups.hpp"

namespace scree {

class Region;
class Engine;

/// Some contacts, and what is to be known of each.
struct ContactQuery {
  /// Of pairs, or else of particles with meshes.
  bool pairs = true;
  Groups group = all_particles;
  /// From `contact_quantities`, in any order.
  std::vector<std::string> quantities;
  /// Besides meshes.
  bool primitive_walls = false;
  /// The rows are clumps instead, and the one quantity is from `clump_quantities`.
  bool clumps = false;
  /// The rows are the bonds between particles instead, with their own loads alone.
  bool bonds = false;

  [[nodiscard]] bool has_rows_of(const ContactQuery& other) const {
    return pairs == other.pairs && group == other.group && bonds == other.bonds;
  }

  bool operator==(const ContactQuery&) const = default;
};

/// This rank's contacts, row by row in the order of their keys.
struct ContactTable {
  std::vector<GlobalOrder::Key> keys;
  std::vector<double> values;

  /// Columns count from 0. How many there are depends on the contact laws.
  [[nodiscard]] double at(std::size_t row, std::size_t column) const;
};

/// In the order in which a table has their columns.
std::vector<std::string> contact_quantities(bool of_bonds = false);
/// What a table holds beyond the two ends, without `history`.
std::vector<VtkArray> contact_arrays(const ContactQuery& query);
/// With a region, only the contacts whose middles are in it.
ContactTable tabulate_contacts(const Engine& simulation, const ContactQuery& query,
                               const Region* region = nullptr);

/// Sorts them, and returns a key for each.
std::vector<GlobalOrder::Key> sort_contacts(std::vector<ContactReport>& contacts);

}  // namespace scree
