#include "engine/thread_balance.hpp"

#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Of 10,000 particles, the first 2,000 lie in a dense bed, and the others fly freely.
std::vector<ThreadWork> work_in(const std::vector<Index>& starts) {
  const ThreadPartitions partitions(starts);
  std::vector<ThreadWork> threads;
  for (int k = 0; k < partitions.count(); ++k) {
    const Range own = partitions[k];
    const std::int64_t in_bed = std::max(0, std::min(own.end, 2000) - own.begin);
    threads.push_back({.particles = own, .pairs = 6 * in_bed, .touching_pairs = 3 * in_bed});
  }
  return threads;
}

TEST(ThreadBalance, BeginsWithEqualCounts) {
  EXPECT_THAT(balanced_starts({}, 1000, 4), ElementsAre(0, 250, 500, 750, 1000));
  EXPECT_THAT(balanced_starts({}, 0, 1), ElementsAre(0, 0));
  EXPECT_EQ(imbalance(std::array<ThreadWork, 2>{}), 1);
}

TEST(ThreadBalance, GivesEqualWorkWithinAFewRebuilds) {
  for (const int threads : {2, 3, 8, 32}) {
    std::vector<Index> starts = balanced_starts({}, 10000, threads);
    EXPECT_GT(imbalance(work_in(starts)), 1.5) << threads;
    for (int rebuild = 0; rebuild < 8; ++rebuild) {
      starts = balanced_starts(work_in(starts), 10000, threads);
    }
    EXPECT_LT(imbalance(work_in(starts)), 1.05) << threads;
    EXPECT_LT(starts[1], 10000 / threads / 2) << threads;
  }
}

TEST(ThreadBalance, CountsEachKindOfWork) {
  for (const auto kind : {&ThreadWork::pairs, &ThreadWork::touching_pairs, &ThreadWork::near_walls,
                          &ThreadWork::touching_walls}) {
    std::array<ThreadWork, 2> threads{{{.particles = {0, 500}}, {.particles = {500, 1000}}}};
    threads[1].*kind = 500;
    EXPECT_GT(balanced_starts(threads, 1000, 2)[1], 550);
  }
}

TEST(ThreadBalance, FollowsNewCountsOfParticlesAndThreads) {
  EXPECT_THAT(balanced_starts(work_in({0, 500, 2000}), 6000, 3), ElementsAre(0, 2000, 4000, 6000));
}

TEST(ThreadBalance, LeavesNoThreadWithoutAParticle) {
  const std::array<ThreadWork, 2> first_is_busy{
      {{.particles = {0, 1}, .touching_pairs = 1000000}, {.particles = {1, 100}}}};
  EXPECT_THAT(balanced_starts(first_is_busy, 100, 4), ElementsAre(0, 1, 2, 3, 100));
  const std::array<ThreadWork, 2> last_is_busy{
      {{.particles = {0, 99}}, {.particles = {99, 100}, .touching_pairs = 1000000}}};
  EXPECT_THAT(balanced_starts(last_is_busy, 100, 4), ElementsAre(0, 97, 98, 99, 100));
}

TEST(ThreadBalance, EachParticleHasTheOwnerOfItsRange) {
  const std::vector<Index> starts{0, 1, 7, 10};
  const ThreadPartitions partitions(starts);
  for (Index i = 0; i < 10; ++i) EXPECT_TRUE(partitions[partitions.owner(i)].contains(i)) << i;
}

using ThreadsAtRest = Sandbox;

TEST_F(ThreadsAtRest, GetNewPartitionsOnlyIfTheirWorkIsUnequal) {
  // The skin is too thin to be the cause of a rebuild.
  write("a.in", R"(units si
    region box block 0 0.2 0 0.2 0 0.2
    create_box 1 box
    lattice sc 0.01 origin 0.5 0.5 0.5
    create_atoms 1 box
    region low block 0 0.1 0 0.1 0 0.1
    set group all diameter 0.001 density 2500
    set region low diameter ${diameter}
    fix kn all property/global kn peratomtypepair 1 1
    fix kt all property/global kt peratomtypepair 1 1
    fix gn all property/global gamman peratomtypepair 1 0
    fix gt all property/global gammat peratomtypepair 1 0
    pair_style gran model hooke/stiffness
    neighbor 1e-6 bin
    timestep 1e-5
    run 400)");
  const auto output = [](const char* diameter, int threads) {
    return scree(fmt::format("a.in --loop host -var diameter {}", diameter), {threads}).output;
  };
  EXPECT_THAT(output("0.0101", 2), HasSubstr("Neighbor list builds = 1\n"));
  EXPECT_THAT(output("0.0101", 1), HasSubstr("Neighbor list builds = 0\n"));
  EXPECT_THAT(output("0.001", 2), HasSubstr("Neighbor list builds = 0\n"));
}

}  // namespace
}  // namespace scree
