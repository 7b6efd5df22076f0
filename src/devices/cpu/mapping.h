#pragma once

#include <cstddef>
#include <utility>

namespace headrace::cpu_device {

/// Pages of memory, which cost nothing until they are touched.
class Mapping {
public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  ~Mapping();

  /// Makes room for `size` bytes. The content may be lost, unless it throws std::bad_alloc.
  void reserve(std::size_t size) {
    if (size > size_)
      replace(size);
  }

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

private:
  void replace(std::size_t size);

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

} // namespace headrace::cpu_device
