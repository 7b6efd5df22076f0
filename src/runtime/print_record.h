#pragma once

#include <cstddef>
#include <cstdint>

// The layout of a print buffer: a 64-bit count of the bytes that records have asked for, which may
// exceed the buffer, and then the records. frontend/builtins/print.cl writes the count and each
// PrintRecord, and frontend/lower_printf.cpp the arguments.

namespace headrace {

/// Records and arguments are padded to a multiple of this.
constexpr std::size_t print_alignment = 8;

/// Followed by its arguments.
struct PrintRecord {
  std::uint32_t bytes;  ///< With the arguments. 0 where the first record that did not fit would be.
  std::uint32_t format; ///< An index of Module::print_strings.
  std::uint64_t work_item;
};

/// Followed by its elements. It gives its own type, so a wrong format cannot derail the reader.
struct PrintArgument {
  enum class Kind : std::uint16_t { integer, floating, string_index, characters };

  Kind kind;
  std::uint16_t element_bytes;
  std::uint32_t count;
};

} // namespace headrace
