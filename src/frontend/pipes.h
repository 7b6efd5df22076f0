#pragma once

#include "runtime/signature.h"

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace headrace::frontend {

class LinkErrors;

/// A call that moves a word of N bits through a pipe. It touches no memory that the kernel sees.
///   read:  iN () if it blocks, else i(N+1) (), whose top bit says that there was a word
///   write: void (iN) if it blocks, else i1 (iN), which says that there was room
struct PipeAccess {
  std::string name;
  unsigned bits = 0;
  unsigned depth = 0;
  bool is_write = false;
  bool blocks = false;
};

std::optional<PipeAccess> as_pipe_access(const llvm::Value& value);

/// Turns the calls that the dialect's macros make into pipe accesses.
void lower_pipes(llvm::Module& module, const llvm::StringMap<unsigned>& depths, LinkErrors& errors);

/// The ends of pipes that a kernel uses, itself or through calls.
std::vector<PipeEnd> pipe_ends(const llvm::Function& kernel);

/// Reports each pipe that has two readers, two writers, or declarations that differ.
void check_pipes(const llvm::Module& program, LinkErrors& errors);

} // namespace headrace::frontend
