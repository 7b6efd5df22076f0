#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace headrace {

/// A bounded store that threads and processes share. It never fails: an entry that is damaged is a
/// miss, and one that cannot be written is dropped.
class DiskCache {
public:
  /// A `capacity` of 0 bytes turns the cache off.
  DiskCache(std::filesystem::path folder, std::uint64_t capacity);

  /// A key is any bytes, of any length.
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

private:
  std::filesystem::path folder_;
  std::uint64_t capacity_;
};

} // namespace headrace
