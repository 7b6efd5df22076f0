#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace headrace {

/// That of OpenCL's widest type, long16.
constexpr std::size_t buffer_alignment = 128;

/// Uninitialised memory for a buffer, placed so that kernels stream through it quickly.
class HostMemory {
public:
  HostMemory() = default;
  /// Throws std::bad_alloc.
  explicit HostMemory(std::size_t size);

  [[nodiscard]] std::byte* data() const { return block_.get() + offset_; }
  /// Whether no other memory shares a page with it.
  [[nodiscard]] bool has_own_pages() const { return has_own_pages_; }

private:
  struct Free {
    void operator()(std::byte* block) const { std::free(block); }
  };

  std::unique_ptr<std::byte, Free> block_;
  std::size_t offset_ = 0;
  bool has_own_pages_ = false;
};

} // namespace headrace
