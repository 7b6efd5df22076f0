#pragma once

#include "fpga/memory/memory.h"
#include "runtime/fpga_design.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class DILocation;
}

namespace headrace::fpga {

using NodeId = unsigned;

/// Every value is a string of bits. Inputs are as wide as the result unless it says otherwise.
enum class Op {
  constant,
  read, ///< Variable `index`.

  // Wiring.
  slice,  ///< (value), from bit `index` up.
  concat, ///< (lowest part, ..., highest part).
  spread, ///< (bit), repeated.

  // Logic.
  bit_not,
  bit_and,
  bit_or,
  bit_xor,
  select, ///< (bit, if set, if clear).
  add,
  subtract,
  multiply,   ///< Of two unsigned values, neither wider than the result.
  shift_left, ///< (value, amount of any width), as are the next two.
  shift_right,
  shift_right_signed,
  equal, ///< One bit from two values of one width, as are the next two.
  less,
  less_signed,

  // Effects. The first input says whether it happens. Up to `send`, `index` is an Access.
  load,    ///< (enable, address).
  store,   ///< (enable, address, word, a bit for each lane to write).
  receive, ///< (enable). Unless it blocks, one more bit on top says whether there was a word.
  send,    ///< (enable, word). Unless it blocks, its one bit says whether there was room.
  write,   ///< (enable, value), to variable `index`.
  repeat,  ///< (enable). Starts the segment's next iteration.
  leave,   ///< (enable). Starts segment `index`, or ends the kernel if that is `kernel_end`.
};

constexpr unsigned kernel_end = ~0U;

constexpr bool is_wiring(Op op) {
  return op >= Op::slice && op <= Op::spread;
}
constexpr bool is_effect(Op op) {
  return op >= Op::load;
}
constexpr bool is_access(Op op) {
  return op >= Op::load && op <= Op::send;
}

/// The operation in the source that a node is a part of.
struct Origin {
  const llvm::DILocation* location = nullptr; ///< With its chain of inlined calls.
  llvm::StringRef operation;                  ///< In plain words, such as "float add".
  llvm::StringRef name;                       ///< Of the value, if it has one.
};

struct Node {
  Op op = Op::constant;
  unsigned width = 0;
  llvm::SmallVector<NodeId, 3> inputs;
  unsigned index = 0;
  llvm::APInt value = llvm::APInt(); ///< Of a constant.
  Origin origin;
};

/// A register that carries a value to another segment, or to the next iteration.
struct Variable {
  std::string name;
  unsigned width = 0;
  /// If it is a control register, and so never written here, the byte offset of its lowest bit.
  std::optional<std::uint32_t> control_offset = std::nullopt;
  bool starts_clear = false;
  std::optional<unsigned> memory = std::nullopt; ///< Of which it holds a word that is forwarded.
};

/// One use of a memory or a pipe.
struct Access {
  unsigned target = 0; ///< An index of Kernel::memories, or of Kernel::pipes.
  unsigned port = 0;
  std::optional<unsigned> site; ///< An index of Kernel::sites.
  bool blocks = true;
  Pattern pattern = Pattern::indirect;
  unsigned field = 0; ///< Stores to a buffer never overlap if they differ in this.
};

/// Access `to` must follow the access `from` that came `distance` iterations before it.
struct Order {
  unsigned from = 0;
  unsigned to = 0;
  unsigned distance = 0;
};

/// Code without branches, which becomes one pipeline. Just one segment runs at any time.
///
/// Each node comes after its inputs. A segment that writes a variable reads the old value.
struct Segment {
  std::vector<Node> nodes;
  std::vector<Order> orders;
  std::optional<unsigned> loop; ///< The innermost round it, as an index of Kernel::loops.
  bool repeats = false;         ///< Whether it is the whole of that loop.
};

/// The bits of a node that are neither constant nor copies of another.
unsigned live_bits(const Node& node, const Segment& segment);

struct KernelLoop {
  FpgaLoop report;
  std::optional<unsigned> parent;
  bool is_hinted = false; ///< Whether the source asks for it to be pipelined.
  bool is_range = false;  ///< Whether it counts work-items or groups, and is not in the source.
};

/// A kernel as a graph of operations with exact widths. It starts with its first segment.
struct Kernel {
  std::string name;
  std::vector<Segment> segments;
  std::vector<Variable> variables;
  std::vector<Memory> memories;
  std::vector<Access> accesses;
  std::vector<FpgaPipe> pipes;
  std::vector<FpgaSite> sites;
  std::vector<KernelLoop> loops;
  FpgaRegisters registers;
  bool has_work_items = false; ///< Whether it uses their ids. If not, it is a single task.
  /// Whether buffers may overlap, so that it needs a mode that keeps their accesses in order.
  bool has_ordered_mode = false;
};

} // namespace headrace::fpga
