#include "support/digest.h"
#include "support/disk_cache.h"
#include "support/files.h"
#include "support/scratch_folder.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

namespace headrace {
namespace {

namespace fs = std::filesystem;

struct Cache : testing::Test {
  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path()))
      if (entry.is_regular_file())
        found.push_back(entry.path());
    return found;
  }

  static constexpr std::uint64_t capacity = 64000;
  ScratchFolder folder;
  DiskCache cache{folder.path(), capacity};
};

TEST(Digest, IsXxh3) {
  EXPECT_EQ(digest(""), "99aa06d3014798d86001c324468d497f");
}

TEST_F(Cache, FindsWhatWasStored) {
  const std::string value("a\n\0b", 4);
  cache.store("key", value);
  cache.store("empty", "");
  EXPECT_EQ(cache.find("key"), value);
  EXPECT_EQ(cache.find("empty"), "");
  EXPECT_EQ(cache.find("other"), std::nullopt);
}

TEST_F(Cache, AnyDamageIsAMiss) {
  cache.store("key", "value");
  const fs::path file = files().at(0);
  const std::string whole = read_file(file);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    write_file(file, whole.substr(0, i));
    EXPECT_EQ(cache.find("key"), std::nullopt) << "cut at " << i;
    write_file(file, std::string(whole).replace(i, 1, "#"));
    EXPECT_EQ(cache.find("key"), std::nullopt) << "changed at " << i;
  }
}

TEST_F(Cache, DropsWhatWasUsedLongestAgoAndOnlyItsOwnFiles) {
  cache.store("favourite", "kept");
  const fs::path foreign = files().at(0).parent_path() / "notes.txt";
  write_file(foreign, "");
  for (int i = 0; i < 300; ++i) {
    for (const fs::path& file : files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::seconds(1));
    ASSERT_EQ(cache.find("favourite"), "kept");
    cache.store(std::to_string(i), std::string(1000, 'x'));
  }
  std::uint64_t total = 0;
  for (const fs::path& file : files())
    total += fs::file_size(file);
  EXPECT_LE(total, capacity);
  EXPECT_TRUE(cache.find("299"));
  EXPECT_FALSE(cache.find("0"));
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_F(Cache, DropsWhatItCannotKeep) {
  cache.store("large", std::string(capacity, 'x'));
  DiskCache(folder.path(), 0).store("off", "x");
  EXPECT_TRUE(files().empty());

  write_file(folder / "file", "");
  const DiskCache blocked(folder / "file", capacity);
  blocked.store("key", "value");
  EXPECT_EQ(blocked.find("key"), std::nullopt);
}

TEST_F(Cache, AReaderAlwaysFindsAWholeEntry) {
  const std::string first(1000, 'a');
  const std::string second(500, 'b');
  cache.store("key", first);
  const std::jthread writer([&] {
    for (int i = 0; i < 200; ++i)
      cache.store("key", i % 2 ? first : second);
  });
  for (int i = 0; i < 1000; ++i) {
    const std::optional<std::string> found = cache.find("key");
    ASSERT_TRUE(found == first || found == second);
  }
}

} // namespace
} // namespace headrace
