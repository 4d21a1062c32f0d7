#include "parallel/world.hpp"

#include <algorithm>
#include <thread>

#include "base/context.hpp"
#include "base/stopwatch.hpp"

namespace scree {

World::~World() {
  if (work == MPI_COMM_NULL || !mpi_is_running()) return;
  if (!is_out_of_step) MPI_Comm_free(&work);
  MPI_Comm_free(&alarm);
}

World& world() {
  std::shared_ptr<World>& own = context().world;
  if (!own) own = std::make_shared<World>();
  return *own;
}

void join_ranks(MPI_Comm communicator) {
  World& own = world();
  MPI_Comm_dup(communicator, &own.work);
  MPI_Comm_dup(communicator, &own.alarm);
  MPI_Comm_rank(own.work, &own.rank);
  MPI_Comm_size(own.work, &own.size);
  context().is_root = own.rank == 0;
}

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

void wait_for(std::span<MPI_Request> requests) {
  World& own = world();
  const Stopwatch waiting(own.seconds_waited);
  constexpr int eager_polls = 200;
  for (int polls = 0, done = 0;; polls = std::min(polls + 1, eager_polls)) {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
    if (polls < eager_polls) continue;
    if (own.listen) own.listen();
    std::this_thread::yield();
  }
}

}  // namespace scree
