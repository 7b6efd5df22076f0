#include "devices/devices.h"
#include "devices/fake_back_end.h"
#include "support/scratch_folder.h"
#include "support/throws_input_error.h"

#include <cfenv>
#include <csignal>
#include <cstring>
#include <pthread.h>
#include <thread>

namespace headrace::cpu_device {
namespace {

using testing::ElementsAre;

struct CpuDeviceTest : FakeBackEnd {
  /// Counts each work-item of a two-dimensional range in `out`.
  static void count(const CpuLaunch* launch, const CpuBox* box, std::byte*, std::byte*) {
    for (std::uint64_t y = box->begin[1]; y < box->end[1]; ++y)
      for (std::uint64_t x = box->begin[0]; x < box->end[0]; ++x)
        ++argument<int*>(launch, 0)[y * launch->global_size[0] + x];
  }

  static bool counts_right(DeviceKernel& kernel, std::uint64_t width, int launches) {
    std::vector<int> counts(width * 50);
    for (int i = 0; i < launches; ++i)
      kernel.run(Call(counts.data(), 0).over({.dimensions = 2, .global = {width, 50, 1}}));
    return counts == std::vector<int>(counts.size(), launches);
  }

  /// Every box waits until `n` boxes have begun, so a launch ends only if `n` threads take part.
  static void meet(const CpuLaunch* launch, const CpuBox*, std::byte*, std::byte*) {
    auto& [arrived, takes_signals] = *argument<std::array<std::atomic<int>, 2>*>(launch, 0);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    takes_signals += sigismember(&blocked, SIGINT) ? 0 : 1;
    for (++arrived; arrived < argument<int>(launch, 2);)
      std::this_thread::yield();
  }

  /// Of the three threads that meet, how many take the host's signals.
  static int meet_on_three_threads(DeviceKernel& kernel, std::uint64_t unseen_kind) {
    std::array<std::atomic<int>, 2> counters{};
    Call call(&counters, 3);
    call.arguments[1] = BufferArgument{0, unseen_kind};
    kernel.run(call.over({.global = {3, 1, 1}}));
    return counters[1];
  }
};

TEST(Devices, TheCpuIsListedByDefaultAndByName) {
  for (const Settings& settings : {Settings{}, Settings{.devices = {"cpu"}}}) {
    const auto devices = open_devices(settings);
    EXPECT_EQ(devices.at(0)->info().id, "cpu");
    EXPECT_THAT(devices.at(0)->info().name, testing::StartsWith("Headrace CPU"));
  }
}

TEST(Devices, ABadListIsRefused) {
  EXPECT_THAT(
      [] { open_devices({.devices = {"tpu"}}); },
      throws_input_error("there is no device 'tpu'; the devices are: cpu, gpu, fpga-sw, fpga-rtl"));
  const Settings twice{.devices = {"cpu", "cpu"}};
  EXPECT_THAT([&] { open_devices(twice); }, throws_input_error("the device 'cpu' is listed twice"));
}

TEST_F(CpuDeviceTest, ConcurrentLaunchesEachRunEveryWorkItemOnce) {
  const auto kernel = kernel_of(code_of(count));
  std::vector<std::jthread> hosts;
  for (const std::uint64_t width : {1, 7, 300, 2001})
    hosts.emplace_back([&, width] { EXPECT_TRUE(counts_right(*kernel, width, 200)); });
}

TEST_F(CpuDeviceTest, AllThreadsTakePartAndOnlyTheCallerTakesSignalsEvenAfterAFork) {
  const auto kernel = kernel_of(code_of(meet));
  EXPECT_EQ(meet_on_three_threads(*kernel, 0), 1);
  EXPECT_EXIT(std::exit(meet_on_three_threads(*kernel, 1)), testing::ExitedWithCode(1), "");
  EXPECT_EQ(meet_on_three_threads(*kernel, 2), 1);
}

TEST_F(CpuDeviceTest, OnlyALaunchLikeOneThatWasQuickIsBrief) {
  const auto kernel = kernel_of(code_of([](auto...) {}));
  const Call call(nullptr, 1);
  EXPECT_FALSE(kernel->is_brief(call.over({})));
  while (!kernel->is_brief(call.over({})))
    kernel->run(call.over({}));
  EXPECT_FALSE(kernel->is_brief(Call(nullptr, 1 << 20).over({})));
  EXPECT_FALSE(kernel->is_brief(call.over({.global = {1 << 20, 1, 1}})));
}

TEST_F(CpuDeviceTest, LocalArgumentsFollowTheKernelsVariablesAndEachTileHasAFrame) {
  CpuCode code = code_of([](const CpuLaunch* launch, auto*, std::byte* local, std::byte* frames) {
    const auto offset = argument<std::uint64_t>(launch, 3);
    std::memset(local, 1, offset + 64);
    std::memset(frames, 1, 3 << 20);
    *argument<std::array<std::uint64_t, 2>*>(launch, 0) = {offset, launch->group_count[0]};
  });
  code.sees_groups = true;
  code.local_bytes = 8193;
  code.tile = {4, 1, 1};
  code.frame_bytes = 1 << 20;
  code.frame_per_tile = true;
  std::array<std::uint64_t, 2> seen{};
  kernel_of(code)->run(Call(&seen, 0).over({.global = {9, 1, 1}, .local = Size3{9, 1, 1}}));
  EXPECT_THAT(seen, ElementsAre(8192 + cpu_alignment, 1));
}

TEST_F(CpuDeviceTest, AKernelRoundsToNearestAndTheHostKeepsItsMode) {
  const auto kernel = kernel_of(
      code_of([](const CpuLaunch* launch, auto...) { *argument<float*>(launch, 0) += 1e-10F; }));
  volatile float sum = 1;
  std::fesetround(FE_UPWARD);
  kernel->run(Call(const_cast<float*>(&sum), 0).over({}));
  const float in_kernel = sum;
  sum = sum + 1e-10F;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(in_kernel, 1);
  EXPECT_GT(sum, 1);
}

TEST_F(CpuDeviceTest, CodeMayNeedMoreStackThanAThreadHas) {
  constexpr std::size_t size = 64 << 20;
  CpuCode code = code_of([](const CpuLaunch* launch, auto...) {
    std::array<std::uint8_t, size> array;
    array.fill(7);
    *argument<int*>(launch, 0) = array[argument<int>(launch, 2)];
  });
  code.stack_bytes = size;
  int result = 0;
  kernel_of(code)->run(Call(&result, 0).over({}));
  EXPECT_EQ(result, 7);
}

TEST_F(CpuDeviceTest, ALaunchThatBreaksAnAssumptionGetsAVersionWithoutIt) {
  const auto kernel = kernel_of(code_of([](auto...) {}));
  int buffer = 0;
  Call overlapping(&buffer, 0);
  overlapping.arguments[1] = overlapping.arguments[0];
  for (int round = 0; round < 2; ++round) {
    kernel->run(Call(&buffer, 0).over({.offset = {small_range_limit - 1, 0, 0}}));
    kernel->run(overlapping.over({}));
    kernel->run(Call(&buffer, 0).over({.offset = {0, small_range_limit, 0}}));
  }
  ASSERT_EQ(requests().size(), 3);
  EXPECT_EQ(requests()[1].facts, LaunchFacts{.distinct_buffers = false});
  EXPECT_EQ(requests()[2].facts, LaunchFacts{.is_small = false});
}

TEST_F(CpuDeviceTest, TheLogHasEveryKernelsMessagesInOrder) {
  generate = [](const CpuRequest& request) {
    if (request.kernel == "k1")
      throw InternalError("broken");
    return CpuResult{.code = code_of(count), .log = request.kernel + " is scalar\n"};
  };
  const DeviceBuild built = build(3);
  EXPECT_FALSE(built.succeeded);
  EXPECT_EQ(built.log, "k0 is scalar\nerror: cannot build kernel 'k1': broken\nk2 is scalar\n");
}

TEST_F(CpuDeviceTest, CodeComesFromTheCacheUntilSomethingItDependsOnChanges) {
  const ScratchFolder folder;
  settings.cache_dir = folder.path();
  settings.cache_size = 1 << 20;
  generate = [](const CpuRequest&) { return CpuResult{.code = code_of(count), .log = "note"}; };
  build();
  const DeviceBuild cached = build();
  EXPECT_EQ(requests().size(), 1);
  EXPECT_EQ(cached.log, "note");
  EXPECT_TRUE(counts_right(*cached.kernels.at(0), 10, 1));

  const std::vector<std::function<void()>> changes{
      [&] { bitcode = "other"; }, [&] { settings.cpu = "haswell"; },
      [&] { settings.simd_width = 4; }, [&] { settings.spill_threshold = 1; },
      [&] { settings.dump.folder = folder / "dump"; }};
  for (const auto& change : changes) {
    const std::size_t before = requests().size();
    change();
    build();
    EXPECT_EQ(requests().size(), before + 1);
  }
}

} // namespace
} // namespace headrace::cpu_device
