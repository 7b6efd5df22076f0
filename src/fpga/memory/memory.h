#pragma once

#include "runtime/fpga_design.h"

#include <llvm/ADT/APInt.h>
#include <llvm/Support/MathExtras.h>

#include <optional>
#include <string>
#include <vector>

namespace headrace::fpga {

/// The width of the bus, and of the widest access.
constexpr unsigned line_bytes = 64;
constexpr unsigned buffer_offset_bits = 32;

enum class Storage {
  block_ram,
  lut_ram,
  registers,
  /// A buffer from which no load reads what a store has written, so each can go its own way.
  streamed_buffer,
  /// A buffer whose accesses all pass through one cache, in order.
  cached_buffer,
};

/// How an address moves from one iteration to the next.
enum class Pattern {
  steady,
  rising,    ///< By at most a line.
  strided,   ///< By any other step that is always the same.
  wandering, ///< By other arithmetic on counters, as at a clamped edge.
  indirect,  ///< As data says.
};

/// What serves one access a cycle. For a buffer it is a unit on the bus.
struct Port {
  bool reads = false;
  bool writes = false;
  unsigned users = 0; ///< Accesses in the whole kernel.
  unsigned lines = 0; ///< That a buffer's unit keeps.
  bool reads_ahead = false;
  bool gathers = false; ///< Whether its loads wait for memory in the pipeline, many at once.
};

/// A buffer, or one bank of an array on the chip.
///
/// The address of an access is an offset in bytes for a buffer, and otherwise a word's number.
struct Memory {
  std::string name;
  Storage storage = Storage::block_ram;
  unsigned word_bytes = 1;
  unsigned lane_bytes = 1; ///< The least part of a word that can be written.
  std::uint64_t words = 0;
  unsigned bank = 0;
  unsigned banks = 1;
  std::vector<llvm::APInt> contents; ///< Of a constant table.
  FpgaRegisters::Argument buffer;
  bool is_constant = false; ///< Whether it is a buffer in the constant address space.
  std::vector<Port> ports;

  [[nodiscard]] bool is_buffer() const { return storage >= Storage::streamed_buffer; }
  [[nodiscard]] unsigned word_bits() const { return 8 * word_bytes; }
  [[nodiscard]] unsigned lanes() const { return word_bytes / lane_bytes; }
  [[nodiscard]] unsigned address_bits() const {
    return is_buffer() ? buffer_offset_bits : llvm::Log2_64_Ceil(words);
  }
};

} // namespace headrace::fpga
