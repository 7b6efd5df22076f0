#pragma once

#include "fpga/graph/builder.h"

namespace llvm {
class DataLayout;
class Instruction;
} // namespace llvm

namespace headrace::fpga {

/// Builds an instruction that only computes, from the nodes of its operands. A float is its bits,
/// and a struct is laid out as in memory. Gives none for an instruction that it does not know.
std::optional<NodeId> build_operation(Builder& builder, const llvm::Instruction& instruction,
                                      llvm::ArrayRef<NodeId> operands,
                                      const llvm::DataLayout& layout);

/// What a report calls the instruction.
llvm::StringRef operation_name(const llvm::Instruction& instruction);

} // namespace headrace::fpga
