#pragma once

#include <cstddef>
#include <span>
#include <string>

// A kernel's printf appends a record to a buffer, and the host formats the records afterwards.

namespace headrace {

constexpr std::size_t print_buffer_bytes = std::size_t{16} << 20;

/// Makes a buffer empty. Only its first few bytes are touched.
void reset_print_buffer(std::span<std::byte> buffer);

/// The text of all records, in the order of their work-items, so that it is the same however the
/// kernel was run. `strings` is Module::print_strings.
std::string format_print_buffer(std::span<const std::byte> buffer,
                                std::span<const std::string> strings);

} // namespace headrace
