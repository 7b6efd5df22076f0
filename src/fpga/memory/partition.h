#pragma once

#include "fpga/messages.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Function.h>

namespace headrace::fpga {

/// How an array is cut into banks: by a field of the bits of its byte offsets.
struct Partition {
  unsigned low_bit = 0;
  unsigned bits = 0;
  bool is_complete = false; ///< Every word is a register of its own instead.
};

/// By the names of the arrays in the IR, which outlast their types and their metadata.
using Partitions = llvm::StringMap<Partition>;

/// What `xcl_array_partition` asks of each array. Warns where it differs from what will be built.
Partitions read_partitions(llvm::Function& kernel, Warnings& warnings);

/// The name in the source of a parameter or an array.
std::string source_name(const llvm::Value& object);

} // namespace headrace::fpga
