#include "runtime/buffer.h"
#include "runtime/remote_device.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace headrace::test {
namespace {

using testing::ElementsAre;

std::shared_ptr<Buffer> movable(std::size_t size) {
  return std::make_shared<Buffer>(BufferOptions{.size = size, .may_move = true});
}

std::byte* on(Device& device, Buffer& buffer, Access access) {
  return reinterpret_cast<std::byte*>(buffer.on_device(device, access));
}

TEST(Extents, JoinsNeighboursAndSplitsOnRemoval) {
  Extents set;
  set.add({0, 4});
  set.add({8, 12});
  set.add({4, 8});
  EXPECT_THAT(set.within({0, 100}), ElementsAre(Extent{0, 12}));
  set.remove({2, 5});
  EXPECT_THAT(set.within({1, 7}), ElementsAre(Extent{1, 2}, Extent{5, 7}));
  EXPECT_THAT(set.within({6, 6}), ElementsAre());
}

TEST(HostMemory, IsAlignedAtEverySize) {
  for (std::size_t size = 1; size < (std::size_t{64} << 20); size = size * 3 + 1) {
    const HostMemory memory(size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory.data()) % buffer_alignment, 0);
    memory.data()[size - 1] = std::byte{1};
  }
}

TEST(HostMemory, StartsLargeBlocksAtDifferentPlacesInAPage) {
  std::vector<HostMemory> blocks;
  std::set<std::uintptr_t> places;
  for (int i = 0; i < 16; ++i)
    places.insert(reinterpret_cast<std::uintptr_t>(blocks.emplace_back(4 << 20).data()) % 4096);
  EXPECT_EQ(places.size(), blocks.size());
}

TEST(HostMemory, RefusesASizeThatWouldWrap) {
  EXPECT_THROW(HostMemory(SIZE_MAX - 5), std::bad_alloc);
}

TEST(Buffer, MovesNothingThatWasNeverWritten) {
  RemoteDevice device;
  movable(1000)->on_device(device, Access::modify);
  EXPECT_EQ(device.uploaded, 0);
}

TEST(Buffer, MovesOnlyWhatIsStale) {
  RemoteDevice device;
  std::vector<std::byte> host(1000);
  Buffer buffer({.size = host.size(), .host = host.data(), .may_move = true});
  buffer.on_device(device, Access::modify);
  buffer.on_device(device, Access::modify);
  EXPECT_EQ(device.uploaded, 1000);

  buffer.on_host({100, 110}, Access::read);
  buffer.on_host({100, 110}, Access::read);
  buffer.on_host({500, 520}, Access::overwrite);
  EXPECT_EQ(device.downloaded, 10);
  buffer.on_device(device, Access::read);
  EXPECT_EQ(device.uploaded, 1020);
}

TEST(Buffer, TwoDevicesWriteItsHalvesAtOnce) {
  RemoteDevice first;
  RemoteDevice second;
  const auto whole = movable(2);
  Buffer low(whole, {0, 1});
  Buffer high(whole, {1, 2});
  std::byte* a = on(first, low, Access::modify);
  std::byte* b = on(second, high, Access::modify);
  *a = std::byte{1};
  *b = std::byte{2};
  const std::byte* host = whole->on_host({0, 2}, Access::read);
  EXPECT_THAT(std::vector(host, host + 2), ElementsAre(std::byte{1}, std::byte{2}));
}

TEST(Buffer, EveryPlaceSeesTheLatestWriteOfEachByte) {
  constexpr std::size_t size = 64;
  std::array<RemoteDevice, 2> devices{RemoteDevice(), RemoteDevice()};
  std::vector<std::byte> expected(size);
  const auto whole = movable(size);
  std::ranges::copy(expected, whole->on_host({0, size}, Access::overwrite));

  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int step = 0; step < 5000; ++step) {
    const std::size_t begin = random() % size;
    Buffer part(whole, {begin, begin + 1 + random() % (size - begin)});
    const auto access = static_cast<Access>(random() % 3);
    const std::size_t place = random() % 3;
    std::byte* bytes =
        place == 2 ? part.on_host({0, part.size()}, access) : on(devices[place], part, access);
    if (access != Access::overwrite)
      ASSERT_TRUE(std::equal(bytes, bytes + part.size(), &expected[begin])) << "step " << step;
    for (std::size_t i = 0; i < part.size(); ++i)
      if (access == Access::overwrite || (access == Access::modify && random() % 2 == 0))
        bytes[i] = expected[begin + i] = static_cast<std::byte>(random());
  }
}

TEST(Buffer, SaysFarewellNewestFirstAndAfterItsParts) {
  std::vector<int> calls;
  auto whole = movable(8);
  auto part = std::make_shared<Buffer>(whole, Extent{0, 4});
  whole->farewells().add([&] { calls.push_back(1); });
  whole->farewells().add([&] { calls.push_back(2); });
  part->farewells().add([&] { calls.push_back(3); });
  whole.reset();
  EXPECT_THAT(calls, ElementsAre());
  part.reset();
  EXPECT_THAT(calls, ElementsAre(3, 2, 1));
}

} // namespace
} // namespace headrace::test
