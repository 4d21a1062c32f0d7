#include "parallel/shared_file.hpp"

#include <cstdio>
#include <cstdlib>

#include <linux/magic.h>
#include <sys/vfs.h>

#include "parallel/ranks.hpp"
#include "parallel/world.hpp"

namespace scree::ranks {
namespace {

// The numbers by which `statfs` names file systems that are not part of Linux.
constexpr std::uint32_t lustre = 0x0bd00bd0;
constexpr std::uint32_t gpfs = 0x47504653;
constexpr std::uint32_t beegfs = 0x19830326;
constexpr std::uint32_t zfs = 0x2fc12fc1;

constexpr std::array parallel_file_systems{lustre, gpfs, beegfs};
constexpr std::array<std::uint32_t, 6> local_file_systems{
    EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, zfs};

bool all_on_one_node() {
  // The next call blocks, and would not hear of a rank that has failed.
  barrier();
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world().work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int size = 0;
  MPI_Comm_size(node, &size);
  MPI_Comm_free(&node);
  return size == count();
}

}  // namespace

bool can_share_file(const std::string& path) {
  // To MPI-IO, what comes before a colon is the name of a driver.
  if (count() == 1 || path.find(':') != std::string::npos) return false;
  std::optional<bool>& known = world().is_on_one_node;
  if (!known) known = all_on_one_node();
  const bool one_node = *known;
  struct statfs status{};
  const auto kind =
      static_cast<std::uint32_t>(statfs(path.c_str(), &status) == 0 ? status.f_type : 0);
  const bool is_coherent = std::ranges::count(parallel_file_systems, kind) > 0 ||
                           (one_node && std::ranges::count(local_file_systems, kind) > 0);
  return !any(!is_coherent);
}

void abort_in_place_of_finalizing() {
  if (world().work == MPI_COMM_NULL || !world().may_abort) return;
  // MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the latest first.
  const auto on_deletion = [](MPI_Comm, int, void*, void*) {
    std::fflush(nullptr);
    return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_deletion, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

}  // namespace scree::ranks
