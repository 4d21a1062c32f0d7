#pragma once

#include <memory>

#include "io/dump.hpp"

namespace scree {

/// Binary if the name ends in `.bin`.
std::unique_ptr<Dump> make_particle_text_dump(DumpSettings settings);
/// Its columns are the element and the position.
std::unique_ptr<Dump> make_xyz_dump(DumpSettings settings);
std::unique_ptr<Dump> make_atom_vtk_dump(DumpSettings settings);
std::unique_ptr<Dump> make_particle_vtk_dump(DumpSettings settings);
std::unique_ptr<Dump> make_contact_dump(DumpSettings settings);
std::unique_ptr<Dump> make_contact_text_dump(DumpSettings settings);
std::unique_ptr<Dump> make_contact_vtk_dump(DumpSettings settings);
std::unique_ptr<Dump> make_bond_dump(DumpSettings settings);
std::unique_ptr<Dump> make_broken_bond_dump(DumpSettings settings);
std::unique_ptr<Dump> make_fragment_dump(DumpSettings settings);
std::unique_ptr<Dump> make_grid_dump(DumpSettings settings);
/// Of the fixes that can be the `source` of that.
std::vector<std::string> grid_ids(const FixList& fixes);
/// The edges of each rank's part of the box.
std::unique_ptr<Dump> make_decomposition_dump(DumpSettings settings);
/// The box, as a `.vtr` file.
std::unique_ptr<Dump> make_box_dump(DumpSettings settings);
/// With the field "ghost", it has the triangles that a rank lacks, which are none.
std::unique_ptr<Dump> make_mesh_stl_dump(DumpSettings settings);
std::unique_ptr<Dump> make_mesh_vtk_dump(DumpSettings settings);

}  // namespace scree
