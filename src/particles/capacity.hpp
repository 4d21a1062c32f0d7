#pragma once

namespace scree {

/// Throws if the ranks together could not hold so many particles, even without contacts.
void require_room_for(double particles);

/// For each rank, of a dense bed with friction, and of the triangles that every rank has.
double expected_memory_bytes(double particles, double triangles);

}  // namespace scree
