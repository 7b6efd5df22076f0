#include "fpga/rtl/registers.h"

#include "support/error.h"

#include <fmt/format.h>

#include <utility>

namespace headrace::fpga {
namespace {

constexpr std::uint32_t word_bytes = 4;
constexpr std::uint32_t address_bytes = 8;
constexpr std::uint64_t most_register_bytes = 0x2000;

} // namespace

FpgaRegisters lay_out_registers(const Signature& kernel, bool prints) {
  std::uint32_t next = first_argument_offset;
  const auto take = [&](std::uint64_t bytes) {
    if (next + bytes > most_register_bytes)
      throw InputError(
          fmt::format("the arguments of kernel '{}' need more than {} bytes of registers",
                      kernel.name, most_register_bytes));
    return std::exchange(next, next + (bytes + word_bytes - 1) / word_bytes * word_bytes);
  };
  FpgaRegisters registers;
  for (const Parameter& parameter : kernel.parameters) {
    const std::uint64_t bytes =
        parameter.kind == ParameterKind::value ? parameter.size : address_bytes;
    registers.arguments.push_back(
        {.offset = take(bytes + word_bytes), .bytes = static_cast<std::uint32_t>(bytes)});
  }
  registers.distinct_buffers = take(word_bytes);
  registers.dimensions = take(word_bytes);
  for (auto* sizes : {&registers.global_size, &registers.global_offset, &registers.local_size,
                      &registers.group_count})
    for (std::uint32_t& offset : *sizes)
      offset = take(word_bytes);
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    const ParameterKind kind = kernel.parameters[index].kind;
    if (kind == ParameterKind::global || kind == ParameterKind::constant)
      registers.arguments[index].size_offset = take(word_bytes);
  }
  if (prints)
    registers.print_buffer = {take(address_bytes), address_bytes, take(word_bytes)};
  registers.end = next;
  return registers;
}

} // namespace headrace::fpga
