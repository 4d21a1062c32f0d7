#pragma once

namespace scree {

/// Starts Kokkos, with as many threads as `OMP_NUM_THREADS` says. It must outlive every simulation.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

/// The most memory that this process has held so far.
double peak_memory_bytes();

}  // namespace scree
