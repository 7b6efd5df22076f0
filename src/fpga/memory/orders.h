#pragma once

#include "fpga/memory/dependences.h"

namespace headrace::fpga {

/// Where an Access came from.
struct SourceAccess {
  unsigned access = 0;
  const llvm::Instruction* instruction = nullptr;
  const Object* object = nullptr; ///< Null for a pipe.
};

/// The orders that the accesses of one segment must keep. They are given in program order.
std::vector<Order> find_orders(llvm::ArrayRef<SourceAccess> accesses, bool repeats,
                               const Kernel& kernel, Dependences& dependences);

/// Gives a cache to each buffer in which a load may read what a store wrote, and sorts the stores
/// to each buffer into fields.
void choose_buffer_storage(llvm::ArrayRef<SourceAccess> accesses, Kernel& kernel,
                           Dependences& dependences);

/// Whether one buffer may be written while another that overlaps it is used.
bool needs_ordered_mode(const Objects& objects, const FpgaRequest& request);

} // namespace headrace::fpga
