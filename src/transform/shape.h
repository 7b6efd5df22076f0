#pragma once

#include "transform/tiling.h"

#include <llvm/IR/Instruction.h>

#include <optional>

namespace headrace::transform {

/// How a value changes from one work-item to the next. Steps wrap round as the value's type does,
/// and a pointer's are in bytes.
struct Shape {
  using Step = std::optional<std::int64_t>;

  Step lane; ///< Between neighbouring lanes, if it is a constant.
  Step part; ///< Between the same lanes of neighbouring parts, if it is a constant.
  /// Whether all tiles of a group have the same value, so that the group needs only one.
  bool shared = false;
  unsigned zeros = 0;       ///< Low bits that are zero in the first lane of every part.
  unsigned first_zeros = 0; ///< Low bits that are zero in the first lane of the first part.

  static Shape constant(unsigned zeros = 0) { return {0, 0, true, zeros, zeros}; }

  [[nodiscard]] bool is_uniform() const { return lane == 0 && part == 0; }
  /// What holds for a value that is one or the other, alike for all work-items.
  [[nodiscard]] Shape meet(const Shape& other) const;

  bool operator==(const Shape&) const = default;
};

/// The shape of any instruction but a phi or an alloca, from the shapes of its operands.
///
/// An address with a 32-bit index is taken not to wrap within a tile; `split_addresses` makes the
/// only ones, and says why that holds.
Shape derive_shape(const llvm::Instruction& instruction, const Tiling& tiling,
                   llvm::function_ref<Shape(const llvm::Value*)> shape_of);

/// Whether the instruction must run once for each work-item, even with equal operands.
bool runs_per_work_item(const llvm::Instruction& instruction);

} // namespace headrace::transform
