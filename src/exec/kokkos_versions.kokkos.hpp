#pragma once

#include <optional>
#include <string>

#include <Kokkos_Core.hpp>

// All that differs between Kokkos 3, 4 and 5 for Scree.

namespace scree {

/// Each rank of a node takes another of its GPUs, in turn.
inline void initialise_kokkos(std::optional<int> threads, [[maybe_unused]] int rank_on_node) {
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (threads) settings.set_num_threads(*threads);
#if KOKKOS_VERSION >= 40300
  if (const int gpus = Kokkos::num_devices(); gpus > 0) settings.set_device_id(rank_on_node % gpus);
#else
  settings.set_map_device_id_by("mpi_rank");
#endif
#else
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
  if (threads) settings.num_threads = *threads;
#endif
  Kokkos::initialize(settings);
}

/// The part of a reduction's functor that starts and merges totals.
template <class Total>
struct Merging {
  using value_type = Total;

  KOKKOS_INLINE_FUNCTION void init(Total& total) const { total = Total{}; }
#if KOKKOS_VERSION >= 30700
  KOKKOS_INLINE_FUNCTION void join(Total& into, const Total& from) const { into.merge(from); }
#else
  KOKKOS_INLINE_FUNCTION void join(volatile Total& into, const volatile Total& from) const {
    const_cast<Total&>(into).merge(const_cast<const Total&>(from));
  }
#endif
};

}  // namespace scree
