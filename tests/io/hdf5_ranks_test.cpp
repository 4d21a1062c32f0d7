// Who opens restart and VTKHDF files, and what becomes of failures, with a stand-in for NFS.

#include <set>
#include <sstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/finally.hpp"
#include "io/text/growing_file.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

namespace fs = std::filesystem;

class Hdf5Files : public Sandbox {
 protected:
  /// With so many particles, each rank's positions in a restart file are more than one piece.
  static constexpr int many = 300000;
  /// Enough for the ranks to write in parallel.
  static constexpr int some = 30000;

  static void write_script(int particles, const std::string& rest) {
    write("a.in", fmt::format(R"(units si
region box block 0 1 0 1 0 1
create_box 1 box
create_atoms 1 random {} 5 NULL
set group all diameter 1e-4 density 2500 vx 1
fix move all nve/sphere
timestep 1e-5
{})",
                              particles, rest));
  }

  static Outcome run_with(const std::string& settings, int ranks = 1,
                          const std::string& arguments = "a.in") {
    fs::remove("closed_by.txt");
    return Job(arguments, {.ranks = ranks}, Job::with_fake_nfs(settings)).wait();
  }

  static std::set<int> ranks_that_opened() {
    std::istringstream numbers(read("closed_by.txt"));
    return {std::istream_iterator<int>(numbers), {}};
  }

  static std::set<int> ranks_on_a_local_disk() {
#ifdef H5_HAVE_PARALLEL
    return {0, 1};
#else
    return {0};
#endif
  }
};

TEST_F(Hdf5Files, OnNfsOnlyTheRootOpensThemAndTheBytesAreTheSame) {
  write_script(many, R"(dump plain all custom/vtk 1 plain.vtkhdf id x y z
dump packed all custom/vtk 1 packed.vtkhdf id
dump_modify packed compressor zlib
run 1
write_restart a.restart)");
  write("b.in", "read_restart a.restart \n write_restart b.restart");
  const auto files = [&] {
    return std::vector{read("plain.vtkhdf"), read("packed.vtkhdf"), read("a.restart")};
  };
  ASSERT_EQ(scree("a.in").status, 0);
  ASSERT_EQ(scree("b.in").status, 0);
  const std::vector<std::string> expected = files();
  const std::string copy = read("b.restart");
  for (const bool on_nfs : {true, false}) {
    for (const char* script : {"a.in", "b.in"}) {
      const Outcome outcome = run_with(on_nfs ? "FAKE_NFS=1" : "", 2, script);
      ASSERT_EQ(outcome.status, 0) << outcome.output;
      EXPECT_EQ(ranks_that_opened(), on_nfs ? std::set{0} : ranks_on_a_local_disk()) << script;
    }
    EXPECT_TRUE(files() == expected) << on_nfs;
    EXPECT_TRUE(read("b.restart") == copy) << on_nfs;
  }
}

TEST_F(Hdf5Files, AQuotaThatShowsAtAnyCloseIsAnErrorAndSparesTheOldRestartFile) {
  for (const auto& [command, path, closes] :
       {std::tuple{"write_restart a.restart", "a.restart", 2},
        {"write_dump all custom/vtk a.vtkhdf id", "a.vtkhdf", 6},
        {"write_dump all custom/vtk a.vtkhdf id modify compressor zlib", "a.vtkhdf", 7}}) {
    write_script(3, command);
    for (int close = 1; close <= closes; ++close) {
      write("a.restart", "old");
      const Outcome outcome = run_with(fmt::format("FAKE_QUOTA_AT_CLOSE={}", close));
      EXPECT_EQ(outcome.status, 1) << command << ", close " << close;
      EXPECT_THAT(outcome.output,
                  HasSubstr(fmt::format("cannot write '{}': Disk quota exceeded", path)));
      EXPECT_EQ(read("a.restart"), "old");
    }
    EXPECT_EQ(run_with(fmt::format("FAKE_QUOTA_AT_CLOSE={}", closes + 1)).status, 0) << command;
  }
}

TEST_F(Hdf5Files, AQuotaStopsAllRanksInOrder) {
  write_script(some, "write_restart a.restart");
  const Outcome outcome = run_with("FAKE_NFS=1 FAKE_QUOTA_AT_CLOSE=2", 2);
  EXPECT_EQ(outcome.status, 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("cannot write 'a.restart': Disk quota exceeded"));
  EXPECT_FALSE(fs::exists("a.restart"));
}

TEST_F(Hdf5Files, AFileThatIsTooLargeStopsAllRanksInOrder) {
  // MPI's own files must fit.
  write_script(many, "write_restart a.restart");
  const Outcome outcome = Job("a.in", {.ranks = 2}, "ulimit -f 40000").wait();
  EXPECT_EQ(outcome.status, 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("cannot write 'a.restart': File too large"));
}

TEST_F(Hdf5Files, AReadersLockStopsNothingWhateverTheEnvironmentSays) {
  write_script(3, "dump d all custom/vtk 1 a.vtkhdf id \n dump_modify d append yes \n run 1");
  ASSERT_EQ(scree("a.in").status, 0);
  const int reader = open("a.vtkhdf", O_RDONLY | O_CLOEXEC);
  const Finally let_go([reader] { close(reader); });
  ASSERT_EQ(flock(reader, LOCK_SH), 0);
  for (const std::string locking : {"TRUE", "BEST_EFFORT"}) {
    const Outcome outcome = Job("a.in", {}, "export HDF5_USE_FILE_LOCKING=" + locking).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.output;
  }
}

TEST_F(Hdf5Files, AKillAtAnyWriteOfAFrameLosesNoEarlierOne) {
  const std::string dump = "dump d all custom/vtk 1 a.vtkhdf id \n";
  write_script(3, dump + "run 1 \n write_restart a.h5");
  write("b.in", "read_restart a.h5 \n fix move all nve/sphere \n run 1 \n" + dump + "run 0");
  const auto column = [](const hdf5::Table& table) {
    const hdf5::Handle file(hdf5::open_to_read("a.vtkhdf"));
    std::vector<double> values(hdf5::rows_in(*file, table) * table.columns);
    hdf5::read_rows(*file, table, 0, std::as_writable_bytes(std::span(values)));
    return values;
  };
  const hdf5::Table times{"VTKHDF/Steps/Values", false};
  const hdf5::Table points{"VTKHDF/Points", false, 3};
  hdf5::start();
  ASSERT_EQ(scree("a.in").status, 0);
  const std::string two_frames = read("a.vtkhdf");
  ASSERT_EQ(scree("b.in").status, 0);
  const std::vector<double> expected = column(points);
  int kills = 0;
  int full_disks = 0;
  for (;; ++kills) {
    write("a.vtkhdf", two_frames);
    if (run_with(fmt::format("FAKE_KILL_AT_WRITE={}", kills + 1), 1, "b.in").status != -1) break;
    EXPECT_GE(column(times).size(), 2U) << "write " << kills + 1;
    // A file that was left in the middle of a change is copied, which needs room.
    if (hdf5::was_interrupted(*hdf5::Handle(hdf5::open_to_read("a.vtkhdf")))) {
      EXPECT_THAT(run_with("FAKE_FULL_DRAFTS=1", 1, "b.in").output, HasSubstr("No space left"));
      EXPECT_FALSE(fs::exists("a_before_restart.vtkhdf"));
      ++full_disks;
    }
    ASSERT_EQ(scree("b.in").status, 0);
    EXPECT_THAT(column(times), ElementsAre(0, 1e-5, 2e-5)) << "write " << kills + 1;
    EXPECT_EQ(column(points), expected) << "write " << kills + 1;
  }
  EXPECT_GT(kills, 10);
  EXPECT_GT(full_disks, 0);
}

}  // namespace
}  // namespace scree
