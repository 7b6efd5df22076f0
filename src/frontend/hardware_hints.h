#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

// How the hints of the Xilinx dialect appear in IR.
//
// Properties of a loop, in its !llvm.loop:
//   !{"headrace.name", !"label"}
//   !{"headrace.pipeline", i32 II}
//   !{"headrace.trips", i64 least, i64 most, i64 usual}
//   !{"headrace.independent"}       no iteration reads what another writes
//   !{"headrace.distance", i32 N}   none reads what was written under N iterations before
//   The last two may end with !"variable", and then speak only of that array.
// On an alloca or a variable, with dimensions from 1, and 0 for all:
//   !headrace.partition !{!"cyclic" | !"block" | !"complete", i32 factor, i32 dimension}
// Attributes of a loaded kernel:
//   "headrace.dataflow", "headrace.pipeline_workitems"

namespace headrace::frontend {

/// A hint on its way through Clang is the words of its metadata, with spaces between them.
constexpr llvm::StringLiteral hint_prefix = "headrace.";

/// What the source says, but Clang's IR does not.
struct SourceHints {
  /// Clang gives a loop the initiation interval N + 1 to say that its hints are the Nth of these.
  std::vector<std::vector<std::string>> loops;
  llvm::StringMap<unsigned> pipe_depths;
};

/// Turns the annotations and the marks on loops into the forms above.
void lower_hints(llvm::Module& module, const SourceHints& hints);

/// Gives `kernel` the hints that are attributes of `function`.
void inherit_hints(llvm::Function& kernel, const llvm::Function& function);

} // namespace headrace::frontend
