#pragma once

#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>
#include <string_view>

namespace headrace::jit {

/// A processor of the host's architecture; the host's own for an empty name.
/// Throws InputError for a name that LLVM does not know.
std::unique_ptr<llvm::TargetMachine> make_machine(std::string_view cpu, bool is_tuned);

/// An instruction set that `machine` uses and the host lacks, or empty if its code runs here.
std::string missing_on_host(const llvm::TargetMachine& machine);

struct MachineCode {
  std::string bytes; ///< An object file, or assembly.
  std::uint64_t stack_bytes = 0;
  unsigned vector_spills = 0; ///< Stack slots that hold a spilled vector register.
};

/// Uses the module up. Throws InternalError.
MachineCode emit(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type);

} // namespace headrace::jit
