#include "jit/machine.h"

#include "support/error.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::jit {
namespace {

const Target& host_target(const Triple& triple) {
  static const Target* const target = [&] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    std::string error;
    const Target* found = TargetRegistry::lookupTarget(triple, error);
    return found ? found : throw InternalError(error);
  }();
  return *target;
}

/// Asking the processor is slow under a hypervisor, so it is done once.
const StringMap<bool>& host_features() {
  static const StringMap<bool> features = sys::getHostCPUFeatures();
  return features;
}

/// Reads the stack's layout from the code generator's remarks, and keeps its errors.
class CodeObserver : public DiagnosticHandler {
public:
  CodeObserver(MachineCode& code, std::string& errors) : code_(code), errors_(errors) {}

  [[nodiscard]] bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == "stack-frame-layout";
  }
  [[nodiscard]] bool isAnyRemarkEnabled() const override { return false; }

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == DS_Error) {
      raw_string_ostream stream(errors_);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
    } else if (diagnostic.getKind() == DK_MachineOptimizationRemarkAnalysis) {
      count_slots(static_cast<const DiagnosticInfoOptimizationBase&>(diagnostic));
    }
    return true;
  }

private:
  void count_slots(const DiagnosticInfoOptimizationBase& remark) {
    bool is_spill = false;
    for (const auto& field : remark.getArgs()) {
      std::uint64_t size = 0;
      if (field.Key == "Type")
        is_spill = field.Val == "Spill";
      if (field.Key == "Size" && to_integer(field.Val, size)) {
        code_.stack_bytes += size;
        code_.vector_spills += is_spill && size >= 16 ? 1 : 0;
      }
    }
  }

  MachineCode& code_;
  std::string& errors_;
};

} // namespace

std::unique_ptr<TargetMachine> make_machine(std::string_view cpu, bool is_tuned) {
  const Triple triple(sys::getProcessTriple());
  const Target& target = host_target(triple);
  static const StringRef host_cpu = sys::getHostCPUName();
  SubtargetFeatures features;
  if (cpu.empty()) {
    for (const auto& [name, is_present] : host_features())
      features.AddFeature(name, is_present);
  } else {
    const std::unique_ptr<MCSubtargetInfo> any(target.createMCSubtargetInfo(triple, "", ""));
    const auto known = any->getAllProcessorDescriptions();
    const auto* found = find_if(known, [&](const auto& each) { return each.Key == cpu; });
    if (found == known.end())
      throw InputError(fmt::format("HEADRACE_CPU: '{}' is not a known {} processor", cpu,
                                   triple.getArchName().str()));
    const std::unique_ptr<MCSubtargetInfo> own(target.createMCSubtargetInfo(triple, cpu, ""));
    if (triple.isX86() && !own->checkFeatures("+64bit"))
      throw InputError(fmt::format("HEADRACE_CPU: '{}' is not a 64-bit processor", cpu));
  }
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  // A kernel that runs off its end by undefined behaviour must not run into other code.
  options.TrapUnreachable = true;
  return std::unique_ptr<TargetMachine>(target.createTargetMachine(
      triple, cpu.empty() ? host_cpu : StringRef(cpu), features.getString(), options, Reloc::PIC_,
      CodeModel::Small, is_tuned ? CodeGenOptLevel::Default : CodeGenOptLevel::Less));
}

std::string missing_on_host(const TargetMachine& machine) {
  // Only these sets appear in kernels; a processor has many more that concern the system.
  const auto is_used = [](StringRef name) {
    return name.starts_with("avx") || name.starts_with("sse") || name.starts_with("bmi") ||
           name.starts_with("sve") ||
           is_contained({"fma", "fma4", "xop", "f16c", "gfni", "lse", "egpr", "ndd"}, name);
  };
  for (const SubtargetFeatureKV& feature :
       machine.getMCSubtargetInfo()->getEnabledProcessorFeatures())
    if (is_used(feature.Key) && !host_features().lookup(feature.Key) &&
        host_features().contains(feature.Key))
      return feature.Key;
  return "";
}

MachineCode emit(Module& module, TargetMachine& machine, CodeGenFileType type) {
  MachineCode code;
  std::string errors;
  module.getContext().setDiagnosticHandler(std::make_unique<CodeObserver>(code, errors));
  SmallString<0> bytes;
  {
    raw_svector_ostream stream(bytes);
    legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
      errors = "the target cannot write this kind of file";
    else
      passes.run(module);
  }
  module.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  if (!errors.empty())
    throw InternalError(errors);
  code.bytes = bytes.str();
  return code;
}

} // namespace headrace::jit
