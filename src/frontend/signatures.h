#pragma once

#include "runtime/signature.h"

#include <span>
#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

// Signatures travel inside the bitcode, so that linking needs nothing else.

namespace headrace::frontend {

/// What Clang's own metadata does not say about a parameter. See Parameter.
struct ParameterLayout {
  ScalarType scalar = ScalarType::other;
  unsigned components = 1;
  std::uint64_t size = 0;
};

void describe_kernel(llvm::Function& kernel, std::span<const ParameterLayout> parameters,
                     std::string_view attributes);

/// Whether this is the definition of a kernel. It may still be waiting to be read from bitcode.
bool is_kernel(const llvm::Function& function);

std::vector<Signature> read_signatures(const llvm::Module& module);

} // namespace headrace::frontend
