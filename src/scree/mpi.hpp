#pragma once

// The only header that needs MPI's own. No other includes it.

#include <mpi.h>

#include "scree/communicator.hpp"

namespace scree {

/// A simulation duplicates it, so it may be freed once the simulation has been made.
inline Communicator from_mpi(MPI_Comm communicator) {
  return Communicator::from_fortran_handle(MPI_Comm_c2f(communicator));
}

}  // namespace scree
