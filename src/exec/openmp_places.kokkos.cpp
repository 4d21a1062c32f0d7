#include "exec/openmp_places.hpp"

// OpenMP comes with Kokkos, if that was built with it.
#ifdef _OPENMP
#include <omp.h>
#endif

namespace scree {

std::vector<int> cores_in_openmp_places() {
  std::vector<int> cores;
#ifdef _OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t earlier = cores.size();
    cores.resize(earlier + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + earlier);
  }
#endif
  return cores;
}

}  // namespace scree
