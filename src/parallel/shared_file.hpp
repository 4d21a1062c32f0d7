#pragma once

#include <string>

namespace scree::ranks {

/// Whether there are several ranks, and MPI-IO can be trusted to keep their writes to this existing
/// file apart: on Lustre, GPFS or BeeGFS, or on a disk of the one node that they all run on. On NFS
/// it needs locks and mount options that few sites have. All ranks call this.
bool can_share_file(const std::string& path);

/// If MPI is running, its end becomes an abort with status 1, ahead of the clean-up of any library
/// that has started so far. For a job that is about to fail. In another program it does nothing.
void abort_in_place_of_finalizing();

}  // namespace scree::ranks
