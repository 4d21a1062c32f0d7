#pragma once

#include <cstdint>

namespace scree {

/// The MPI ranks that run a simulation. For an `MPI_Comm`, see `<scree/mpi.hpp>`.
struct Communicator {
  enum class Kind : std::uint8_t { world, self, given };

  /// All processes of the job. If a launcher such as `mpirun` started this one and MPI is not
  /// running yet, Scree starts it, and finalizes it at exit.
  static Communicator world() { return {Kind::world}; }
  /// This process alone. It needs no MPI.
  static Communicator self() { return {Kind::self}; }
  /// From what `MPI_Comm_c2f` returns. MPI must be running.
  static Communicator from_fortran_handle(int handle) { return {Kind::given, handle}; }

  Kind kind = Kind::world;
  int fortran_handle = 0;
};

}  // namespace scree
