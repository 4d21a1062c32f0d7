#include <cmath>
#include <tuple>

#include <gmock/gmock.h>

#include "exec/mirrored.hpp"

namespace scree {
namespace {

using testing::ElementsAre;

class OnADevice : public testing::Test {
 protected:
  OnADevice() { values.assign(std::vector<double>{1, 2, 3}); }

  std::int64_t step = 0;
  std::shared_ptr<Device> device = std::make_shared<Device>(step);
  Executor exec{device.get()};
  Mirrored<double> values{"values"};
};

TEST_F(OnADevice, AnArrayIsCopiedOnlyWhenTheOtherSideHasWrittenIt) {
  const DeviceTraffic before = device->traffic();
  const auto copied = [&] {
    const DeviceTraffic since = device->traffic() - before;
    return std::array{since.bytes_to_device, since.bytes_to_host};
  };
  std::ignore = values.read(exec);
  std::ignore = values.read(exec);
  EXPECT_THAT(values.span(), ElementsAre(1, 2, 3));
  EXPECT_THAT(copied(), ElementsAre(24, 0));
  values.write(exec);
  values.append(std::vector<double>{4});
  values.write(exec);
  EXPECT_THAT(copied(), ElementsAre(32, 0));
  EXPECT_THAT(values.span(), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(values.span(), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(copied(), ElementsAre(32, 32));
}

TEST_F(OnADevice, AShortLivedArrayLeavesItsMemoryToTheNext) {
  const double* first = Mirrored<double>("scratch").overwrite(exec, 100);
  Mirrored<double> second("scratch");
  EXPECT_EQ(second.overwrite(exec, 90), first);
  EXPECT_NE(Mirrored<double>("scratch").overwrite(exec, 90), first);
}

/// These look into the device's memory, and raise its signal, from the host.
class OnAStandInForADevice : public OnADevice {
  void SetUp() override {
    if (has_gpu()) GTEST_SKIP() << "the host cannot reach a GPU's memory";
  }
};

TEST_F(OnAStandInForADevice, MemoryIsApartAndAStaleCopyIsPoisoned) {
  const double* on_host = values.data();
  double* on_device = values.write(exec);
  ASSERT_NE(on_device, on_host);
  EXPECT_TRUE(std::isnan(on_host[1]));
  on_device[1] = 7;
  values[0] = 5;
  EXPECT_THAT(values.span(), ElementsAre(5, 7, 3));
  EXPECT_TRUE(std::isnan(on_device[1]));
}

TEST_F(OnAStandInForADevice, AHaltIsServedAtItsStepAndLaterTasksFollowIt) {
  std::vector<std::string> events;
  for (step = 1; step <= 3; ++step) {
    exec.submit(
        [&events, own = step](const Executor& task) {
          if (task.halt().skips()) return;
          events.push_back("task " + std::to_string(own));
          if (own == 2) task.halt()();
        },
        [&] {
          events.push_back("service " + std::to_string(step));
          return Resume::with_next_task;
        });
  }
  EXPECT_THAT(events, ElementsAre("task 1", "task 2"));
  exec.wait();
  EXPECT_THAT(events, ElementsAre("task 1", "task 2", "service 2", "task 3"));
  EXPECT_EQ(step, 4);
}

TEST_F(OnAStandInForADevice, ATaskThatLacksRoomIsTakenAgain) {
  int room = 1;
  int tries = 0;
  exec.submit(
      [&](const Executor& task) {
        ++tries;
        if (room < 4) task.halt()();
      },
      [&] {
        room *= 2;
        return Resume::with_same_task;
      });
  exec.wait();
  EXPECT_EQ(tries, 3);
}

}  // namespace
}  // namespace scree
