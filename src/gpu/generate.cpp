#include "gpu/generate.h"

#include "frontend/frontend.h"
#include "frontend/pipes.h"
#include "gpu/constant_memory.h"
#include "gpu/entry.h"
#include "gpu/estimates.h"
#include "gpu/machine.h"
#include "gpu/memory_facts.h"
#include "jit/machine.h"
#include "support/error.h"
#include "transform/loop_forms.h"
#include "transform/scalarise.h"
#include "transform/simplify.h"
#include "transform/stages.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <fmt/format.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::gpu {
namespace {

/// A thread has 255 registers, and a private array that misses them is in off-chip memory.
constexpr UnrollLimits unroll_limits{
    .instructions = 600, .array_bytes = 1024, .instructions_with_array = 8000};

void optimise(Function& item, LlvmPasses& passes) {
  passes.run(item, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
                   "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),early-cse<memssa>");
  ask_for_full_unrolling(item, passes, unroll_limits);
  passes.run_standard(*item.getParent());
  // LLVM's back end would copy a large struct byte by byte.
  expand_block_moves(item);
  passes.run(item, "sroa,early-cse");
}

/// LLVM's back end may crash on invalid code, which would take the host with it.
void check(const llvm::Module& module) {
  std::string faults;
  raw_string_ostream stream(faults);
  if (verifyModule(module, &stream))
    throw InternalError("the GPU back end made invalid code: " + faults);
}

} // namespace

GpuResult generate(const GpuRequest& given) {
  GpuRequest request = given;
  LLVMContext context;
  context.setDiscardValueNames(!request.dump.enabled());
  const std::unique_ptr<TargetMachine> machine = make_machine(request.architecture);
  LlvmPasses passes(machine.get());
  Stages stages(request.dump, request.cancelled);

  const auto [module, loaded] =
      frontend::load_kernel(context, request.bitcode, request.kernel, {.has_special_units = true});
  stages.reached("linked", *loaded);
  if (!frontend::pipe_ends(*loaded).empty())
    throw InputError(fmt::format("kernel '{}': {}", request.kernel, no_pipes_message));
  StripDebugInfo(*module);
  module->setTargetTriple(machine->getTargetTriple());
  Function& kernel = make_constants_global(*loaded);

  const Summary summary = tidy_kernel(kernel, passes);
  GpuCode code{
      .writes = summary.writes, .sees_groups = summary.sees_groups, .prints = summary.prints};
  passes.run(kernel, "scalarizer");
  use_estimates(kernel);

  assume_required_group_size(kernel, request.facts);
  const AttributeList own = kernel.getAttributes();
  const WorkItem item = specialise(kernel, request.facts);
  describe_buffers(item, code.writes, request.facts.distinct_buffers);
  optimise(*item.function, passes);
  stages.reached("optimised", *item.function);

  const auto [entry, zero] = make_entry(item, own, request, code);
  narrow_atomic_scopes(*entry);
  drop_needless_scaling(*entry);
  hide_constant_operands(*entry, *zero);
  passes.run(*entry, "simplifycfg,early-cse,infer-alignment,adce");
  trim_launch(*entry);
  check(*module);
  stages.reached("final", *entry);

  code.ptx = jit::emit(*module, *machine, CodeGenFileType::AssemblyFile).bytes;
  request.dump.write(DumpKind::assembly, "kernel.ptx", code.ptx);
  return {.code = std::move(code)};
}

} // namespace headrace::gpu
