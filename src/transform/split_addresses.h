#pragma once

#include <llvm/IR/Function.h>

namespace headrace::transform {

/// Rewrites the address of every access as `root + index * scale + constant`, so that accesses
/// which differ by a constant share the rest, and loop invariants are added up first.
///
/// In an object of at most `small_buffer_limit` bytes the index has 32 bits. Any access that a
/// work-item really makes lies in the object, so its offset is settled by the low 32 bits of each
/// term, whatever was extended or wrapped on the way, and is too far from 2^31 for a neighbour's to
/// wrap. `a[i - 1]` is then consecutive for every integer type, and a gather takes narrow indices.
/// Local and private memory is always that small; buffers are if `small_buffers` says so.
void split_addresses(llvm::Function& function, bool small_buffers);

/// The operand that holds the address of a load, a store or an atomic update; otherwise null.
llvm::Use* address_operand(llvm::Instruction& instruction);

} // namespace headrace::transform
