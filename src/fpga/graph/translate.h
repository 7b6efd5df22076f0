#pragma once

#include "fpga/memory/objects.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace headrace::fpga {

/// What the operations at each location were called before they were expanded into integer code.
using OperationNames = llvm::DenseMap<const llvm::DILocation*, llvm::StringRef>;

/// Gives each float operation and each division a location of its own, and notes its name.
OperationNames name_operations(llvm::Function& function);

struct Translation {
  const Objects& objects;
  const OperationNames& names;
  bool synchronises = false;
};

/// Fills `kernel` with the segments of a function that runs the whole range in integer code.
/// Branches inside a segment become enables and multiplexers.
void translate(llvm::Function& function, llvm::FunctionAnalysisManager& analyses,
               const Translation& translation, Kernel& kernel);

} // namespace headrace::fpga
