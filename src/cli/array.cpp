#include "cli/array.h"

#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace headrace::cli {
namespace {

/// Only addresses are spent on it.
constexpr std::size_t guard_bytes = std::size_t{256} << 20;

} // namespace

std::string format_shape(std::span<const std::uint64_t> shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, "x"));
}

std::size_t array_bytes(const ElementType& type, const Shape& shape) {
  const std::size_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::size_t bytes = type.size;
  for (const std::uint64_t length : shape)
    if (__builtin_mul_overflow(bytes, length, &bytes) || bytes > memory)
      throw InputError(fmt::format("{} values of {} are more than this machine's memory holds",
                                   format_shape(shape), type.name));
  return bytes;
}

Array::Array(const ElementType& type, Shape shape) : type_(&type), shape_(std::move(shape)) {
  const std::size_t size = array_bytes(type, shape_);
  const std::size_t page = sysconf(_SC_PAGESIZE);
  const std::size_t pages = (size + page - 1) / page * page;
  const std::size_t whole = guard_bytes + pages + guard_bytes;
  void* start = mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    throw std::bad_alloc();
  region_ = {static_cast<std::byte*>(start), Unmap{whole}};
  if (mprotect(region_.get() + guard_bytes, pages, PROT_READ | PROT_WRITE) != 0)
    throw std::bad_alloc();
  bytes_ = {region_.get() + guard_bytes + pages - size, size};
  // The pages are zero already, but a kernel's time should not include first touching them.
  std::ranges::fill(bytes_, std::byte{0});
}

bool Array::is_near(const void* address) const {
  const std::uintptr_t distance =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(region_.get());
  return distance < region_.get_deleter().size;
}

void Array::Unmap::operator()(std::byte* start) const {
  munmap(start, size);
}

} // namespace headrace::cli
