#include "transform/llvm_passes.h"

#include "support/error.h"
#include "transform/buffer_alias.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>

using namespace llvm;

namespace headrace::transform {

struct LlvmPasses::Managers {
  explicit Managers(TargetMachine* machine) : builder(machine) {}

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
};

LlvmPasses::LlvmPasses(TargetMachine* machine) : managers_(std::make_unique<Managers>(machine)) {
  auto& [builder, loops, functions, cycles, modules] = *managers_;
  functions.registerPass([] { return BufferAlias(); });
  functions.registerPass([] {
    AAManager alias;
    alias.registerFunctionAnalysis<BufferAlias>();
    alias.registerFunctionAnalysis<BasicAA>();
    return alias;
  });
  // A counter that differs between lanes would take twice the registers if it were widened.
  builder.registerPipelineParsingCallback(
      [](StringRef name, LoopPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "narrow-indvars")
          passes.addPass(IndVarSimplifyPass(/*WidenIndVars=*/false));
        return name == "narrow-indvars";
      });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
}

LlvmPasses::~LlvmPasses() = default;

void LlvmPasses::run(Function& function, StringRef pipeline) {
  FunctionPassManager passes;
  if (Error error = managers_->builder.parsePassPipeline(passes, pipeline))
    throw InternalError(toString(std::move(error)));
  analyse([&](FunctionAnalysisManager& analyses) { passes.run(function, analyses); });
}

void LlvmPasses::run_standard(llvm::Module& module) {
  auto& [builder, loops, functions, cycles, modules] = *managers_;
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(module, modules);
  modules.clear();
}

void LlvmPasses::analyse(function_ref<void(FunctionAnalysisManager&)> use) {
  use(managers_->functions);
  managers_->functions.clear();
}

} // namespace headrace::transform
