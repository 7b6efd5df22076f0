#pragma once

#include "transform/shapes.h"

#include <llvm/IR/IRBuilder.h>

namespace headrace::transform {

/// One value for each part of a tile, or only for the first where a Shape gives the rest.
using Parts = llvm::SmallVector<llvm::Value*, 4>;
/// For each part, a vector of the lanes that run.
using Mask = Parts;

/// Builds the code of a tile, and holds what each value of the work-item has become.
///
/// A value whose lane step is known is kept as the scalar of its first lane, and otherwise as a
/// vector. With one lane, a "vector" is a scalar. Lanes that do not run may hold poison, except in
/// masks.
class WideBuilder : public llvm::IRBuilder<> {
public:
  using Emit = llvm::function_ref<Parts()>;

  WideBuilder(const Shapes& shapes, llvm::Function& wide);

  const Shapes& shapes;
  const unsigned lanes;
  const unsigned parts;

  void define(const llvm::Value* value, Parts wide);
  /// The first lane of a value whose lane step is known.
  llvm::Value* scalar(const llvm::Value* value, unsigned part);
  llvm::Value* vector(const llvm::Value* value, unsigned part);
  /// `value` as it is kept under `shape`, which must be no more exact than its own.
  Parts in_shape(const llvm::Value* value, const Shape& shape);
  [[nodiscard]] unsigned copies(const Shape& shape) const { return shape.part ? 1 : parts; }

  [[nodiscard]] llvm::Type* vector_type(llvm::Type* type) const;
  llvm::Value* splat(llvm::Value* value);
  /// `value + step`, for an integer, a pointer, or a vector of either.
  llvm::Value* advance(llvm::Value* value, std::int64_t step);
  /// The vector `first, first + step, ...`.
  llvm::Value* ramp(llvm::Value* first, std::int64_t step);
  /// A select that leaves no trace when its condition is constant.
  llvm::Value* blend(llvm::Value* condition, llvm::Value* chosen, llvm::Value* otherwise);

  [[nodiscard]] Mask full_mask();
  [[nodiscard]] Mask empty_mask();
  [[nodiscard]] static bool is_full(llvm::ArrayRef<llvm::Value*> mask);
  /// The lanes that run in any of the parts.
  llvm::Value* merged(llvm::ArrayRef<llvm::Value*> mask);
  llvm::Value* any(llvm::ArrayRef<llvm::Value*> mask);
  llvm::Value* all(llvm::ArrayRef<llvm::Value*> mask);
  /// An integer with one bit for each lane.
  llvm::Value* bits(llvm::Value* lanes_that_run);

  llvm::BasicBlock* new_block(const llvm::Twine& name);
  /// Stack space, at the start of the function.
  llvm::AllocaInst* allocate(llvm::Type* type, const llvm::Twine& name = "");
  /// Emits both ways and joins their results. `is_likely` marks the other way as cold.
  Parts choose(llvm::Value* condition, Emit then, Emit otherwise, bool is_likely = false);
  void when(llvm::Value* condition, llvm::function_ref<void()> then);

private:
  llvm::Value* kept(const llvm::Value* value, unsigned part);

  llvm::Function& wide_;
  llvm::DenseMap<const llvm::Value*, Parts> values_;
  /// Vectors made from scalars, which serve again in the block that they were made in.
  llvm::DenseMap<std::tuple<llvm::BasicBlock*, llvm::Value*, std::int64_t>, llvm::Value*> ramps_;
};

} // namespace headrace::transform
