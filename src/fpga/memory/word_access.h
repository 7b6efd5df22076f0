#pragma once

#include "fpga/graph/builder.h"
#include "fpga/memory/objects.h"

namespace headrace::fpga {

/// A load or a store of one object, aligned to its own size.
struct ByteAccess {
  const Object& object;
  NodeId enable = 0;
  NodeId offset = 0;
  unsigned bytes = 0;
  std::optional<NodeId> stored; ///< None for a load.
};

/// Gives the number of a new Access to one of Kernel::memories.
using NewAccess = llvm::function_ref<unsigned(unsigned memory)>;

/// Builds accesses to whole words, in each bank that the offset may lie in.
/// Returns the bytes that a load gives.
NodeId access_words(Builder& builder, const ByteAccess& access, llvm::ArrayRef<Memory> memories,
                    NewAccess new_access);

/// The `bytes` at `offset` in `word`, ignoring the bits of the offset that lie beyond the word.
NodeId pick_bytes(Builder& builder, NodeId word, NodeId offset, unsigned bytes);

} // namespace headrace::fpga
