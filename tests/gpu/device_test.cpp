#include "devices/gpu/block_shape.h"
#include "devices/gpu/cuda_driver.h"
#include "gpu/fake_cuda.h"
#include "runtime/build.h"
#include "runtime/kernel_launch.h"
#include "runtime/scheduler.h"
#include "runtime/sizes.h"
#include "support/throws_input_error.h"

#include <future>

// What the GPU device asks of its driver.

namespace headrace::test {
namespace {

using gpu_device::choose_block;
using testing::ElementsAre;

constexpr const char* increment = "kernel void k(global int* p) { p[get_global_id(0)]++; }";

class LaunchWork final : public Work {
public:
  LaunchWork(KernelLaunch launch, std::vector<std::string>& reports)
      : launch_(std::move(launch)), reports_(reports) {}
  SimulatedTime run() override { return launch_.run().simulated_time; }
  void report(const std::string& reason) override { reports_.push_back(reason); }

private:
  KernelLaunch launch_;
  std::vector<std::string>& reports_;
};

class FakeGpu : public testing::Test {
protected:
  Build build(const char* source) {
    return Builder(Settings()).build({.source = {"k.cl", source}}, *device);
  }

  std::shared_ptr<Event> launch(const std::shared_ptr<Queue>& queue, Command command = {}) {
    if (!kernel)
      kernel = build(increment).kernels.at(0);
    const Binding binding = BufferBinding{buffer};
    command.work = std::make_unique<LaunchWork>(
        KernelLaunch(*device, kernel, {}, {&binding, 1}, queue->stream()), reports);
    command.brief = true;
    return scheduler.submit(queue, std::move(command));
  }

  std::shared_ptr<Queue> make_queue() { return std::make_shared<Queue>(1, device->open_stream()); }

  /// The grids of one launch of a kernel whose parameters are all local.
  std::vector<FakeCuda::Launched> grids_of(const char* source, const Range& range,
                                           const std::vector<Argument>& arguments = {}) {
    driver.runs_kernels = false;
    build(source).kernels.at(0)->run({range, arguments});
    return std::exchange(driver.launches, {});
  }

  FakeCuda& driver = FakeCuda::instance() = {};
  Scheduler& scheduler = Scheduler::instance();
  std::shared_ptr<Device> device = FakeCuda::open_device({.specialise = Specialise::never});
  std::shared_ptr<Buffer> buffer =
      std::make_shared<Buffer>(BufferOptions{.size = 1 << 20, .may_move = true});
  std::shared_ptr<DeviceKernel> kernel;
  std::vector<std::string> reports;
};

TEST_F(FakeGpu, SaysWhyItIsAbsent) {
  const auto open = [] { gpu_device::open_cuda_driver(FakeCuda::library()); };
  driver.major_version = 6;
  EXPECT_THAT(open, throws_input_error("the fake is older than sm_70"));
  driver.start_result = 100;
  EXPECT_THAT(open, throws_input_error("NVIDIA's driver cannot start: as the test wished"));
}

TEST_F(FakeGpu, TheAssemblersLogIsTheBuilds) {
  driver.refuses_code = true;
  const Build refused = build(increment);
  EXPECT_EQ(refused.status, BuildStatus::failure);
  EXPECT_EQ(refused.log, "error: cannot build kernel 'k' for the GPU: NVIDIA's driver cannot load "
                         "a kernel: as the test wished\nno room\n");
}

TEST_F(FakeGpu, SaysHowMuchMemoryItLacks) {
  driver.free_bytes = 1000;
  EXPECT_THAT([&] { buffer->reserve_on(*device); },
              testing::ThrowsMessage<OutOfDeviceMemory>(
                  testing::StrEq("the GPU has too little free memory to allocate 1048576 bytes")));
}

TEST_F(FakeGpu, ARangeBeyondOneGridIsCoveredBySeveral) {
  const Size3 groups{gpu_grid_limit[0] + 1, 2 * gpu_grid_limit[1] + 2, 1};
  const auto grids = grids_of("kernel void k() { barrier(0); }",
                              {.dimensions = 2, .global = groups, .local = Size3{1, 1, 1}});
  ASSERT_EQ(grids.size(), 6);
  EXPECT_EQ(grids[0].grid.blocks, (Size3{gpu_grid_limit[0], gpu_grid_limit[1], 1}));
  EXPECT_EQ(grids[5].grid.blocks, (Size3{1, 2, 1}));
  EXPECT_EQ(grids[5].range.first_group, (Size3{gpu_grid_limit[0], 2 * gpu_grid_limit[1], 0}));
  EXPECT_FALSE(grids[0].facts.is_small);
}

TEST_F(FakeGpu, OnlyAKernelThatSeesItsGroupsKeepsTinyOnes) {
  driver.largest_block = 128;
  const Range range{.global = {1 << 20, 1, 1}, .local = Size3{1, 1, 1}};
  EXPECT_EQ(grids_of("kernel void k() {}", range).at(0).grid.block[0], 128);
  EXPECT_EQ(grids_of("kernel void k() { barrier(0); }", range).at(0).grid.block[0], 1);
}

TEST_F(FakeGpu, LocalArgumentsAreAlignedWithinTheLimit) {
  const char* source = "kernel void k(local char* a, local char* b) {}";
  EXPECT_EQ(grids_of(source, {}, {LocalArgument{1}, LocalArgument{5}}).at(0).grid.shared_bytes, 21);
  EXPECT_THAT([&] { grids_of(source, {}, {LocalArgument{1}, LocalArgument{65535}}); },
              throws_input_error("kernel 'k' needs 65551 bytes of local memory once its arguments "
                                 "are aligned, and the device has 65536"));
}

TEST_F(FakeGpu, SpecialisesByTheLaunch) {
  device = FakeCuda::open_device({.specialise = Specialise::always});
  const auto grids = grids_of("kernel void k() {}", {.global = {4096, 1, 1}});
  EXPECT_EQ(grids.at(0).facts.global_size[0], 4096);
  EXPECT_EQ(grids.at(0).facts.local_size[0], grids.at(0).grid.block[0]);
}

TEST_F(FakeGpu, OnlyFinishingWaitsEvenAcrossQueues) {
  const std::array queues{make_queue(), make_queue()};
  std::ranges::fill_n(buffer->on_host({0, 4}, Access::overwrite), 4, std::byte{0});
  std::shared_ptr<Event> last = launch(queues[0], {.observed = true});
  driver.waits = 0;
  for (int i = 1; i < 200; ++i)
    last = launch(queues[i / 3 % 2], {.needs = {&last, 1}, .observed = true});
  EXPECT_EQ(driver.waits, 0);
  EXPECT_EQ(driver.launches.size(), 200);
  EXPECT_TRUE(scheduler.finish(queues[0]) && scheduler.finish(queues[1]));
  EXPECT_EQ(*buffer->on_host({0, 4}, Access::read), std::byte{200});
}

TEST_F(FakeGpu, ACommandEndsThoughNobodyWaits) {
  std::promise<void> released;
  buffer->farewells().add([&] { released.set_value(); });
  const std::shared_ptr<Event> event = launch(make_queue());
  buffer = nullptr;
  released.get_future().get();
  EXPECT_EQ(scheduler.wait(*event), status::complete);
}

TEST_F(FakeGpu, AFaultFailsItsCommandAndAllThatFollow) {
  const std::shared_ptr<Queue> queue = make_queue();
  driver.kernel_result = 700;
  const std::shared_ptr<Event> event = launch(queue, {.observed = true});
  EXPECT_EQ(scheduler.wait(*event), status::failed);
  EXPECT_THAT(reports, ElementsAre("a kernel faulted on the GPU: as the test wished; the driver "
                                   "runs nothing more for this process"));
  EXPECT_FALSE(scheduler.finish(queue));
  EXPECT_EQ(scheduler.wait(*launch(queue)), status::failed);
}

TEST_F(FakeGpu, ABufferThatAKernelOnlyReadsStaysCurrentOnTheHost) {
  kernel = build("kernel void k(global int* p) { if (*p == 7) barrier(0); }").kernels.at(0);
  buffer->on_host({0, buffer->size()}, Access::overwrite);
  EXPECT_EQ(scheduler.wait(*launch(make_queue())), status::complete);
  buffer->on_host({0, buffer->size()}, Access::read);
  EXPECT_EQ(driver.downloaded_bytes, 0);
}

TEST_F(FakeGpu, PinsOnlyPagesThatAreABuffersOwn) {
  std::vector<std::byte> hosts(1 << 20);
  Buffer borrowed({.size = hosts.size(), .host = hosts.data(), .may_move = true});
  Buffer small({.size = 100, .may_move = true});
  for (Buffer* each : {&borrowed, &small, buffer.get(), buffer.get()})
    each->pin_for(*device);
  EXPECT_EQ(driver.pinned_blocks, 1);
  buffer = nullptr;
  EXPECT_EQ(driver.pinned_blocks, 0);
}

TEST(Blocks, AreWholeWarpsAndTiles) {
  const gpu_device::BlockNeeds any{.largest = 1024, .divides_range = false, .multiprocessors = 100};
  EXPECT_EQ(choose_block({1'000'003, 1, 1}, any), (Size3{256, 1, 1}));
  EXPECT_EQ(choose_block({1000, 1000, 1}, any), (Size3{32, 8, 1}));
  EXPECT_EQ(choose_block({1, 1, 1 << 20}, any), (Size3{1, 1, 64}));
  EXPECT_EQ(choose_block({6400, 1, 1}, any), (Size3{64, 1, 1}));
  EXPECT_EQ(choose_block({96 * 1001, 1, 1}, {.largest = 1024}), (Size3{224, 1, 1}));
}

TEST(Blocks, DivideTheRangeIfTheyMust) {
  for (std::uint64_t n = 1; n < 3000; n += 7) {
    const Size3 global{n, n % 50 + 1, n % 300 + 1};
    const Size3 block = choose_block(global, {.largest = n % 1024 + 1});
    EXPECT_LE(volume(block), n % 1024 + 1);
    for (std::size_t d = 0; d < block.size(); ++d)
      EXPECT_TRUE(global[d] % block[d] == 0 && block[d] <= gpu_block_shape_limit[d]) << n;
  }
}

} // namespace
} // namespace headrace::test
