#include "runtime/host_memory.h"

#include <atomic>
#include <cstdint>
#include <sys/mman.h>

namespace headrace {
namespace {

constexpr std::size_t page = std::size_t{4} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Addresses this far apart share a set in a typical second-level cache.
constexpr std::size_t cache_period = std::size_t{64} << 10;

/// Large blocks all start at one place in a page, so a[i], b[i] and c[i] would compete for one set
/// of each cache, and loads would wait for stores that only seem to overlap them. Each buffer thus
/// starts at another offset. The step is odd in units of the alignment, so it visits them all.
std::size_t next_stagger() {
  constexpr std::size_t step = 5 * page + 9 * buffer_alignment;
  static std::atomic<std::size_t> buffers = 0;
  return buffers.fetch_add(1, std::memory_order_relaxed) * step % cache_period;
}

std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

} // namespace

HostMemory::HostMemory(std::size_t size) {
  if (size > PTRDIFF_MAX)
    throw std::bad_alloc();
  std::size_t alignment = buffer_alignment;
  if (size >= huge_page / 2) {
    alignment = huge_page;
    offset_ = next_stagger();
  } else if (size >= cache_period) {
    alignment = page;
    offset_ = next_stagger() % page;
  }

  has_own_pages_ = alignment >= page;
  const std::size_t used = offset_ + size;
  const std::size_t reserved = round_up(used, alignment);
  block_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment, reserved)));
  if (!block_)
    throw std::bad_alloc();
  // A short tail is left to small pages, since it would waste most of a huge one.
  if (alignment == huge_page)
    madvise(block_.get(), round_up(used - huge_page / 4, huge_page), MADV_HUGEPAGE);
}

} // namespace headrace
