#include <cstdlib>
#include <string_view>

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "base/error.hpp"
#include "parallel/ranks.hpp"
#include "parallel/world.hpp"

namespace scree::ranks {

bool accepts_device_memory() {
  const char* variable = std::getenv("SCREE_GPU_AWARE_MPI");
  if (const std::string_view choice = variable != nullptr ? variable : ""; !choice.empty()) {
    if (choice == "0" || choice == "1") return choice == "1";
    throw Error("SCREE_GPU_AWARE_MPI must be 0 or 1, not '{}'", choice);
  }
#ifdef MPIX_CUDA_AWARE_SUPPORT
  return mpi_is_running() && MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace scree::ranks
