#pragma once

#include "runtime/signature.h"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace headrace::cli {

/// A scalar type, as OpenCL C and NumPy name it, and what the command line does with its values.
struct ElementType {
  ScalarType scalar;
  std::string_view name;       ///< Such as "float".
  std::string_view numpy_name; ///< Such as "float32".
  char numpy_kind;             ///< 'i', 'u' or 'f'.
  std::size_t size;

  /// False unless `text` is a number that the type can hold.
  bool (*parse)(std::string_view text, std::byte* value);
  std::string (*format)(const std::byte* value);
  double (*to_double)(const std::byte* value);
  /// A fraction below 1, or an integer below 100, from 64 random bits.
  void (*from_random)(std::uint64_t bits, std::byte* value);
};

std::span<const ElementType> element_types();

/// Null for ScalarType::other.
const ElementType* find_element_type(ScalarType scalar);

} // namespace headrace::cli
