#include "devices/cpu/partition.h"
#include "devices/cpu/schedule.h"

#include <gmock/gmock.h>

#include <random>

namespace headrace::cpu_device {
namespace {

TEST(Partition, ClaimedBoxesCoverARangeOnceInWholeTiles) {
  std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): a test must repeat.
  for (int round = 0; round < 300; ++round) {
    const Size3 global{1 + random() % 300, 1 + random() % 40, 1 + random() % 4};
    const Size3 tile{1U << random() % 5, 1U << random() % 3, 1};
    const unsigned threads = 1 + random() % 5;
    const Partition partition = Partition::of_items(global, tile, threads);
    ASSERT_TRUE(partition.keeps_whole(tile));

    std::vector<int> visits(volume(global));
    Schedule schedule(partition.pieces(), threads);
    unsigned share = random() % threads;
    while (auto run = schedule.claim(share, 1 + random() % 50)) {
      while (run->first < run->last) {
        const auto [begin, end] = partition.take_box(run->first, run->last);
        for (std::size_t d = 0; d < 3; ++d)
          ASSERT_TRUE(begin[d] < end[d] && begin[d] % tile[d] == 0);
        for (std::uint64_t z = begin[2]; z < end[2]; ++z)
          for (std::uint64_t y = begin[1]; y < end[1]; ++y)
            for (std::uint64_t x = begin[0]; x < end[0]; ++x)
              ++visits.at((z * global[1] + y) * global[0] + x);
      }
    }
    ASSERT_EQ(visits, std::vector<int>(visits.size(), 1)) << "round " << round;
  }
}

TEST(Partition, ALargeRangeKeepsItsRowsAndSuitsAnyTile) {
  const Partition partition = Partition::of_items({1000, 1000, 1}, {8, 1, 1}, 2);
  std::uint64_t first = 1;
  const CpuBox box = partition.take_box(first, 3);
  EXPECT_EQ(box.begin, (Size3{0, 16, 0}));
  EXPECT_EQ(box.end, (Size3{1000, 48, 1}));
  EXPECT_TRUE(partition.keeps_whole({16, 4, 1}));
  EXPECT_TRUE(Partition::of_items({100000, 1, 1}, {8, 1, 1}, 2).keeps_whole({64, 1, 1}));
}

TEST(Partition, ASmallRangeIsCutFinerForItsThreads) {
  const Partition partition = Partition::of_items({64, 1, 1}, {8, 1, 1}, 4);
  EXPECT_EQ(partition.pieces(), 8);
  EXPECT_FALSE(partition.keeps_whole({16, 1, 1}));
}

TEST(Schedule, EachMemberStartsOnItsOwnShare) {
  Schedule schedule(3000, 3);
  for (unsigned member : {2, 0, 1})
    EXPECT_EQ(schedule.claim(member, 10)->first, 1000 * member);
}

TEST(GroupSize, FillsTheTileAndLeavesGroupsForAllThreads) {
  EXPECT_EQ(choose_group_size({1 << 20, 1, 1}, {16, 1, 1}, 4), (Size3{256, 1, 1}));
  EXPECT_EQ(choose_group_size({512, 1, 1}, {16, 1, 1}, 4), (Size3{32, 1, 1}));
  EXPECT_EQ(choose_group_size({48000, 1, 1}, {64, 1, 1}, 4), (Size3{192, 1, 1}));
  EXPECT_EQ(choose_group_size({512, 512, 1}, {16, 4, 1}, 4), (Size3{64, 4, 1}));
  EXPECT_EQ(choose_group_size({10007, 1, 1}, {16, 1, 1}, 4), (Size3{1, 1, 1}));
  EXPECT_EQ(choose_group_size({7, 1, 1}, {16, 1, 1}, 4), (Size3{7, 1, 1}));
}

} // namespace
} // namespace headrace::cpu_device
