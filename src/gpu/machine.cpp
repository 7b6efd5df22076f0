#include "gpu/machine.h"

#include "runtime/gpu_code.h"
#include "support/error.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::gpu {
namespace {

/// The first version that knows all of our targets. Drivers since 520 read it.
constexpr StringLiteral ptx_version = "+ptx78";

const Target& ptx_target(const Triple& triple) {
  static const Target* const target = [&] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string error;
    const Target* found = TargetRegistry::lookupTarget(triple, error);
    return found ? found : throw InternalError(error);
  }();
  return *target;
}

unsigned target_for(unsigned architecture) {
  for (const unsigned target : {newest_gpu_architecture, 80U, 75U, oldest_gpu_architecture})
    if (target <= architecture)
      return target;
  throw InputError(fmt::format("sm_{} is too old: the oldest GPU architecture is sm_{}",
                               architecture, oldest_gpu_architecture));
}

} // namespace

std::unique_ptr<TargetMachine> make_machine(unsigned architecture) {
  const Triple triple("nvptx64-nvidia-cuda");
  TargetOptions options;
  // Each operation then names its rounding, which keeps the assembler from fusing it too.
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(ptx_target(triple).createTargetMachine(
      triple, fmt::format("sm_{}", target_for(architecture)), ptx_version, options, std::nullopt,
      std::nullopt, CodeGenOptLevel::Aggressive));
}

} // namespace headrace::gpu
