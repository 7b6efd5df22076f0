#pragma once

#include "transform/wide_builder.h"

namespace headrace::transform {

/// Guesses the shapes of addresses that are regular in most tiles, such as a clamped coordinate or
/// a linear id divided by a row's length. The guess is checked when the kernel runs.
class LikelyShapes {
public:
  explicit LikelyShapes(const Shapes& shapes) : shapes_(shapes) {}

  /// The shape that `value` has if it is known, and otherwise the one that it likely has.
  Shape of(const llvm::Value* value, unsigned depth = 0);

  struct Check {
    llvm::Value* holds; ///< Whether this tile has the likely shape.
    Parts first_lanes;  ///< If it does, the first lane of each part.
  };
  /// `value` must have a likely lane step.
  Check check(WideBuilder& builder, const llvm::Value* value);

private:
  Shape guess(const llvm::Instruction& instruction, unsigned depth);
  Parts first_lanes(WideBuilder& builder, const llvm::Value* value, Parts& conditions);

  const Shapes& shapes_;
  llvm::DenseMap<const llvm::Value*, Shape> likely_;
};

} // namespace headrace::transform
