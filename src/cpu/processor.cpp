#include "cpu/processor.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace headrace::cpu {
namespace {

bool has_x86_feature(const TargetMachine& machine, StringRef feature) {
  return machine.getTargetTriple().isX86() && machine.getMCSubtargetInfo()->checkFeatures(feature);
}

} // namespace

bool has_fused_multiply_add(const TargetMachine& machine) {
  return !machine.getTargetTriple().isX86() || has_x86_feature(machine, "+fma");
}

Processor retarget(Function& kernel, const TargetMachine& machine) {
  kernel.getParent()->setTargetTriple(machine.getTargetTriple());
  kernel.getParent()->setDataLayout(machine.createDataLayout());
  kernel.setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  kernel.setDoesNotThrow();
  kernel.addFnAttr("no-builtins");
  kernel.addFnAttr("prefer-vector-width", "512");
  kernel.addFnAttr("min-legal-vector-width", "512");

  const TargetTransformInfo target = machine.getTargetTransformInfo(kernel);
  Processor processor{.vector_bits = static_cast<unsigned>(
                          target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)),
                      .vector_registers =
                          target.getNumberOfRegisters(target.getRegisterClassForType(true)),
                      .has_mask_registers = has_x86_feature(machine, "+avx512f")};
  const auto vector_of = [&](unsigned bytes) {
    return FixedVectorType::get(Type::getIntNTy(kernel.getContext(), 8 * bytes),
                                processor.vector_bits / 32);
  };
  for (const unsigned size : {4, 2, 1})
    if (target.isLegalMaskedStore(vector_of(size), Align(size), 0))
      processor.memory.least_masked_size = size;
  processor.memory.has_gather = target.isLegalMaskedGather(vector_of(4), Align(4));
  processor.memory.has_scatter = target.isLegalMaskedScatter(vector_of(4), Align(4));
  return processor;
}

} // namespace headrace::cpu
