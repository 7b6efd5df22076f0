#pragma once

#include "transform/wide_builder.h"

namespace headrace::transform {

/// Takes N vectors that hold records of N fields, one for each lane, and gives a vector for each
/// field.
Parts deinterleave(WideBuilder& builder, llvm::ArrayRef<llvm::Value*> records);

/// The inverse of `deinterleave`.
Parts interleave(WideBuilder& builder, llvm::ArrayRef<llvm::Value*> fields);

/// Gives each lane `i` the element `i ^ distance` of a vector.
llvm::Value* exchange_lanes(WideBuilder& builder, llvm::Value* vector, llvm::Value* distance);

/// `count` elements of a vector, from `first` on.
llvm::Value* slice(WideBuilder& builder, llvm::Value* vector, unsigned first, unsigned count);

} // namespace headrace::transform
