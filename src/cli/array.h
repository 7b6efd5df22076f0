#pragma once

#include "cli/element_type.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headrace::cli {

/// Outermost dimension first, as NumPy has it.
using Shape = std::vector<std::uint64_t>;

/// Such as "512x512".
std::string format_shape(std::span<const std::uint64_t> shape);

/// Throws InputError if that is more than the machine's memory.
std::size_t array_bytes(const ElementType& type, const Shape& shape);

/// Elements in row-major order, at first all zero. They end just where inaccessible memory starts,
/// so a kernel that goes past the end faults instead of giving a wrong result.
class Array {
public:
  /// Throws InputError or std::bad_alloc.
  Array(const ElementType& type, Shape shape);

  [[nodiscard]] const ElementType& type() const { return *type_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t count() const { return bytes_.size() / type_->size; }
  [[nodiscard]] std::byte* element(std::size_t i) const { return bytes_.data() + i * type_->size; }
  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  [[nodiscard]] std::string_view chars() const {
    return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()};
  }

  /// Whether `address` is in the array or in the inaccessible memory round it.
  [[nodiscard]] bool is_near(const void* address) const;

private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* start) const;
  };

  const ElementType* type_;
  Shape shape_;
  std::unique_ptr<std::byte, Unmap> region_;
  std::span<std::byte> bytes_;
};

} // namespace headrace::cli
