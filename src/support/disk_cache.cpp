#include "support/disk_cache.h"

#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>
#include <utility>
#include <vector>

namespace headrace {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".entry";

/// Entries are spread over folders by their first digit. Each has an equal part of the capacity,
/// so that a store looks at only a part of the cache.
constexpr std::uint64_t shards = 16;

fs::path entry_path(const fs::path& folder, const std::string& name) {
  return folder / name.substr(0, 1) / (name + std::string(suffix));
}

/// The first line of an entry: the format's version, and what ties the value to its key.
std::string header(const std::string& name, std::string_view value) {
  return "headrace-cache 1 " + name + " " + digest(value) + "\n";
}

/// Removes the entries that were used longest ago. A file that is not ours is left alone.
void shrink(const fs::path& shard, std::uint64_t capacity) {
  struct Entry {
    std::pair<time_t, long> used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  for (const fs::path& path : fs::directory_iterator(shard)) {
    const bool ours = path.extension() == suffix || path.extension() == StagedFile::suffix;
    struct stat status{};
    if (!ours || lstat(path.c_str(), &status) != 0)
      continue;
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                       static_cast<std::uint64_t>(status.st_size),
                       path});
    total += status.st_size;
  }
  if (total <= capacity)
    return;
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= capacity)
      break;
    fs::remove(entry.path);
    total -= entry.size;
  }
}

} // namespace

DiskCache::DiskCache(fs::path folder, std::uint64_t capacity)
    : folder_(std::move(folder)), capacity_(folder_.empty() ? 0 : capacity) {}

std::optional<std::string> DiskCache::find(std::string_view key) const try {
  if (capacity_ == 0)
    return std::nullopt;
  const std::string name = digest(key);
  const fs::path path = entry_path(folder_, name);
  // Marks the entry as used, and finds a miss without the cost of an exception.
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0 && errno == ENOENT)
    return std::nullopt;
  const std::string entry = read_file(path);
  std::string value = entry.substr(entry.find('\n') + 1);
  if (!entry.starts_with(header(name, value)))
    return std::nullopt;
  return value;
} catch (const InputError&) {
  return std::nullopt;
}

void DiskCache::store(std::string_view key, std::string_view value) const try {
  if (capacity_ == 0)
    return;
  const std::string name = digest(key);
  const std::string entry = header(name, value).append(value);
  const std::uint64_t share = capacity_ / shards;
  if (entry.size() > share)
    return;
  const fs::path path = entry_path(folder_, name);
  create_folder(path.parent_path());
  shrink(path.parent_path(), share - entry.size());
  write_file(path, entry);
} catch (const std::runtime_error&) {
  return;
}

} // namespace headrace
