// A program of its own, which starts MPI itself as a user's would. It runs on four ranks.

#include <fstream>

#include <gmock/gmock.h>
#include <scree/mpi.hpp>

#include "scree/bed.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

std::vector<double> alone_after(std::int64_t steps) {
  Simulation simulation = quiet_bed({}, Communicator::self());
  simulation.advance(steps);
  return simulation.field("position");
}

TEST(Communicator, PartsOfTheJobRunSideBySideWithTheWhole) {
  // Three ranks and one, whose roots are not the job's.
  const int part = own_rank() == 1 ? 1 : 0;
  MPI_Comm split = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, part, -own_rank(), &split);
  const fs::path folder = "part_" + std::to_string(part);
  Simulation own = quiet_bed(folder, from_mpi(split));
  MPI_Comm_free(&split);
  Simulation whole = quiet_bed("whole");
  EXPECT_EQ(own.rank() == 0, own_rank() % 2 == 1);
  for (int turn = 0; turn < 3; ++turn) {
    own.advance(4 + part);
    whole.advance(6);
  }
  EXPECT_EQ(own.field("position"), alone_after(12 + 3 * part));
  EXPECT_EQ(whole.field("position"), alone_after(18));
  own.command("print $(step) file step.txt");
  std::int64_t written = 0;
  std::ifstream(folder / "step.txt") >> written;
  EXPECT_EQ(written, 12 + 3 * part);
}

TEST(Communicator, FieldsAndContactsDoNotDependOnTheRanks) {
  Simulation together = quiet_bed();
  Simulation alone = quiet_bed({}, Communicator::self());
  const auto course = [](Simulation& simulation) {
    simulation.advance(2);
    simulation.set_field("omegaz", simulation.field("id"));
    simulation.advance(3);
    std::vector<std::tuple<std::int64_t, std::int64_t, std::array<double, 3>>> contacts;
    for (const ContactInfo& c : simulation.contacts())
      contacts.emplace_back(c.first, c.second, c.force);
    EXPECT_EQ(contacts.size(), 63);
    return std::tuple(simulation.ids(), simulation.field("omega"), contacts);
  };
  EXPECT_EQ(course(together), course(alone));
}

TEST(Communicator, AnErrorOnAllRanksLeavesTheSimulationUsable) {
  Simulation simulation = quiet_bed();
  EXPECT_THAT(failure_of([&] { simulation.command("unfix absent"); }), HasSubstr("command:1:"));
  EXPECT_THAT(failure_of([&] { simulation.run_file("absent.in"); }), HasSubstr("absent.in"));
  simulation.advance(5);
  EXPECT_EQ(simulation.field("position"), alone_after(5));
}

TEST(Communicator, ACallbackThatThrowsOnOneRankStopsAll) {
  Simulation simulation = quiet_bed();
  const Simulation::CallbackId id = simulation.add_callback(3, [&] {
    if (simulation.evaluate("atoms") == 27 && own_rank() == 2) throw SimulationError("enough");
  });
  EXPECT_EQ(failure_of([&] { simulation.advance(10); }), "enough");
  simulation.remove_callback(id);
  simulation.advance(2);
  EXPECT_EQ(simulation.field("position"), alone_after(5));
}

TEST(Communicator, RanksThatWaitForAFailedOneThrowAndTheJobGoesOn) {
  Simulation simulation = quiet_bed();
  // Only the root opens this file, and the others go on to the next command.
  EXPECT_THAT(failure_of([&] { simulation.run_script("print text file /dev/full\nrun 5"); }),
              HasSubstr("/dev/full"));
  EXPECT_THAT(failure_of([&] { simulation.advance(1); }), HasSubstr("cannot continue"));
  Simulation next = quiet_bed();
  next.advance(5);
  EXPECT_EQ(next.field("position"), alone_after(5));
}

TEST(Communicator, RanksThatReachACallbackWithoutAFailedOneThrow) {
  Simulation simulation = quiet_bed();
  simulation.command("fix note all print 2 text file /dev/full screen no title none");
  simulation.add_callback(2, [] {});
  EXPECT_THAT(failure_of([&] { simulation.advance(4); }), HasSubstr("/dev/full"));
  EXPECT_EQ(simulation.step(), 2);
  EXPECT_THAT(failure_of([&] { simulation.advance(1); }), HasSubstr("cannot continue"));
}

}  // namespace
}  // namespace scree

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
