#include "runtime/transfer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace headrace::test {
namespace {

std::vector<std::size_t> bytes_of(const BoxLayout& layout, const Size3& region) {
  std::vector<std::size_t> bytes;
  for (std::size_t z = 0; z < region[2]; ++z)
    for (std::size_t y = 0; y < region[1]; ++y)
      for (std::size_t x = 0; x < region[0]; ++x)
        bytes.push_back(layout.offset + z * layout.slice_pitch + y * layout.row_pitch + x);
  return bytes;
}

TEST(Box, CopiesAndOverlapsAsItsBytesDo) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::vector<std::byte> source(512);
  std::ranges::generate(source, [&] { return static_cast<std::byte>(random()); });
  for (int trial = 0; trial < 2000; ++trial) {
    const Size3 region{1 + random() % 3, 1 + random() % 3, 1 + random() % 3};
    const auto any_layout = [&] {
      const std::size_t row = region[0] + random() % 5;
      return BoxLayout{random() % 20, row, row * (region[1] + random() % 3)};
    };
    const BoxLayout from = any_layout();
    const BoxLayout to = any_layout();
    const std::vector read = bytes_of(from, region);
    const std::vector written = bytes_of(to, region);
    ASSERT_EQ(boxes_overlap(from, to, region),
              std::ranges::find_first_of(read, written) != read.end());

    std::vector<std::byte> expected(source.size());
    std::vector<std::byte> target(source.size());
    for (std::size_t i = 0; i < read.size(); ++i)
      expected[written[i]] = source[read[i]];
    copy_box(target.data(), to, source.data(), from, region);
    ASSERT_EQ(target, expected);
  }
}

TEST(Fill, RepeatsThePatternAndStopsAtTheEnd) {
  for (const std::size_t width : {1, 4, 128}) {
    for (const std::size_t count : {0, 1, 7, 5001}) {
      std::vector<std::byte> pattern(width);
      std::vector<std::byte> expected(width * count + 1);
      for (std::size_t i = 0; i < width; ++i)
        pattern[i] = static_cast<std::byte>(i + 1);
      for (std::size_t i = 0; i < width * count; ++i)
        expected[i] = pattern[i % width];
      std::vector<std::byte> target(expected.size());
      fill_pattern({target.data(), width * count}, pattern);
      EXPECT_TRUE(target == expected) << count << " of " << width;
    }
  }
}

} // namespace
} // namespace headrace::test
