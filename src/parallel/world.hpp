#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>

#include <mpi.h>

// What the files of this folder share. Elsewhere, it serves only to give parallel HDF5 the ranks.

namespace scree {

/// Most errors strike all ranks alike. They get this long to arrive at theirs, and to end in order.
inline constexpr std::chrono::seconds failure_grace{2};

/// The ranks of one simulation.
struct World {
  World() = default;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank = 0;
  int size = 1;
  MPI_Comm work = MPI_COMM_NULL;
  /// Carries news of a failure, which may come at any point of the work.
  MPI_Comm alarm = MPI_COMM_NULL;
  /// Called again and again during a long wait, to look for such news.
  std::function<void()> listen;
  /// Only Scree's own program may end the whole job. As a library, Scree throws.
  bool may_abort = false;
  /// A failure has left operations on `work` that will never complete.
  bool is_out_of_step = false;
  /// Found out when it is first needed.
  std::optional<bool> is_on_one_node;
  double seconds_waited = 0;
};

/// That of the current context.
World& world();

/// Gives the current context the ranks of `communicator`. Its messages use duplicates of that, so
/// they never meet anyone else's.
void join_ranks(MPI_Comm communicator);

bool mpi_is_running();

/// Waits, and meanwhile listens for a rank that has failed and so will never answer.
void wait_for(std::span<MPI_Request> requests);

}  // namespace scree
