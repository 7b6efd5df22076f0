#include "cpu/generate.h"

#include "cpu/entry.h"
#include "cpu/finish.h"
#include "cpu/pipe_calls.h"
#include "cpu/plan.h"
#include "cpu/register_pressure.h"
#include "cpu/remarks.h"
#include "frontend/frontend.h"
#include "jit/link_image.h"
#include "jit/machine.h"
#include "support/error.h"
#include "transform/loop_forms.h"
#include "transform/simplify.h"
#include "transform/stages.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <fmt/format.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::cpu {
namespace {

/// A work-item in a module of its own, to try a plan on.
struct Draft {
  explicit Draft(const WorkItem& original)
      : module(CloneModule(*original.function->getParent(), copies)),
        item(original.with(cast<Function>(copies[original.function]))) {}

  ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> module;
  WorkItem item;
};

class Generator {
public:
  explicit Generator(const CpuRequest& request)
      : request_(request), machine_(jit::make_machine(request.cpu, request.tuned)),
        passes_(machine_.get()), stages_(request_.dump, request_.cancelled) {
    context_.setDiscardValueNames(!request.dump.enabled());
  }

  CpuResult run() {
    if (const std::string set = jit::missing_on_host(*machine_); request_.runs_here && !set.empty())
      throw InputError(fmt::format(
          "HEADRACE_CPU: code for '{}' needs {}, which this processor lacks", request_.cpu, set));
    const auto [module, kernel] =
        frontend::load_kernel(context_, request_.bitcode, request_.kernel,
                              {.fuse_multiply_add = has_fused_multiply_add(*machine_)});
    stages_.reached("linked", *kernel);
    const Processor processor = retarget(*kernel, *machine_);
    lower_pipe_calls(*kernel);
    is_struct_ = lay_out_arguments(*kernel, common_);

    const Summary summary = tidy_kernel(*kernel, passes_);
    common_.writes = summary.writes;
    common_.sees_groups = summary.sees_groups;
    common_.prints = summary.prints;
    PlanInputs inputs{request_, processor, summary.sees_groups, std::nullopt};
    if (summary.waits_at)
      inputs.obstacle = remark_at(*summary.waits_at, "a work-item may wait here for another");
    assume_required_group_size(*kernel, request_.facts);
    if (!summary.sees_groups)
      request_.facts.local_size = {};

    const WorkItem item = specialise(*kernel, request_.facts);
    optimise_work_item(*item.function, passes_, request_.tuned);
    stages_.reached("optimised", *item.function);

    // Below one register a narrower tile needs no fewer of them, so the halving ends there.
    for (;;) {
      const auto [result, tiling] = compile(item, inputs);
      if (result.code->spills <= request_.spill_threshold || tiling.parts == 1 ||
          request_.simd_width != 0)
        return result;
      inputs.widest = tiling.width() / 2;
    }
  }

private:
  std::pair<CpuResult, Tiling> compile(const WorkItem& optimised, const PlanInputs& inputs) {
    auto draft = std::make_unique<Draft>(optimised);
    prepare_for_widening(*draft->item.function, passes_, request_.facts.is_small);
    const Plan plan = choose_plan(draft->item, passes_, inputs);
    if (!plan.loops.empty())
      draft = reform_loops(optimised, *draft, plan.loops);
    stages_.reached("prepared", *draft->item.function);

    const Widened wide = widen(draft->item, plan.widening);
    check(*wide.function);
    stages_.reached("widened", *wide.function);
    optimise_group(*wide.function, passes_, request_.tuned);

    const unsigned invariants = count_invariant_vectors(*wide.function);

    CpuResult result{.code = common_, .log = log_of(plan), .remarks = plan.remarks};
    CpuCode& code = *result.code;
    code.tile = plan.widening.tiling.tile();
    code.needs_whole_tiles =
        !code.sees_groups && plan.widening.group.size_divisor != Size3{1, 1, 1};
    code.frame_bytes = wide.frames.bytes;
    code.frame_per_tile = wide.frames.per_tile;
    Function& entry = add_entry(draft->item.with(wide.function), is_struct_, code);
    merge_into_entry(entry, *wide.function);
    stages_.reached("final", entry);
    emit(entry, result);
    code.spills -= std::min(code.spills, invariants);
    request_.dump.write(DumpKind::log, fmt::format("width-{}.log", code.width()),
                        describe(plan, code));
    return {std::move(result), plan.widening.tiling};
  }

  /// Loops change form before addresses are split, which LLVM's loop passes could not follow.
  std::unique_ptr<Draft> reform_loops(const WorkItem& optimised, const Draft& planned,
                                      ArrayRef<LoopForm> forms) {
    auto draft = std::make_unique<Draft>(optimised);
    for (const LoopForm& form : forms) {
      const auto original = find_if(*optimised.function, [&](const BasicBlock& block) {
        return planned.copies.lookup(&block) == form.header;
      });
      if (original == optimised.function->end())
        continue;
      auto& header = *cast<BasicBlock>(draft->copies[&*original]);
      if (form.unroll != 0)
        unroll_loop(header, form.unroll, passes_);
      else if (Function* loop = outline_loop(header))
        optimise_lone_loop(*loop, passes_);
    }
    prepare_for_widening(*draft->item.function, passes_, request_.facts.is_small);
    return draft;
  }

  void emit(Function& entry, CpuResult& result) {
    llvm::Module& module = *entry.getParent();
    if (request_.wants_assembly || request_.dump.wants(DumpKind::assembly)) {
      result.assembly =
          jit::emit(*CloneModule(module), *machine_, CodeGenFileType::AssemblyFile).bytes;
      request_.dump.write(DumpKind::assembly, "kernel.s", result.assembly);
    }
    StripDebugInfo(module);
    const std::string name = entry.getName().str();
    const jit::MachineCode object = jit::emit(module, *machine_, CodeGenFileType::ObjectFile);
    result.code->image = jit::link_image(object.bytes, name);
    result.code->stack_bytes = object.stack_bytes;
    result.code->spills = object.vector_spills;
  }

  /// LLVM's passes may crash on invalid code, which would take the host with them.
  static void check(const Function& function) {
    std::string faults;
    raw_string_ostream stream(faults);
    if (verifyFunction(function, &stream))
      throw InternalError("the vectoriser made invalid code: " + faults);
  }

  [[nodiscard]] std::string log_of(const Plan& plan) const {
    if (!plan.obstacle)
      return "";
    Remark reason = *plan.obstacle;
    reason.text = fmt::format("kernel '{}' is not vectorised: {}", request_.kernel, reason.text);
    return as_note(reason);
  }

  [[nodiscard]] std::string describe(const Plan& plan, const CpuCode& code) const {
    std::string text =
        fmt::format("tile {}, {} lanes along dimension {}, {} spills\n", fmt::join(code.tile, "x"),
                    plan.widening.tiling.lanes, plan.widening.tiling.lane_dimension, code.spills);
    for (const Remark& remark : plan.remarks)
      text += as_note(remark);
    return text + log_of(plan);
  }

  CpuRequest request_;
  LLVMContext context_;
  std::unique_ptr<TargetMachine> machine_;
  LlvmPasses passes_;
  Stages stages_;
  CpuCode common_; ///< The fields that no plan changes.
  std::vector<bool> is_struct_;
};

} // namespace

CpuResult generate(const CpuRequest& request) {
  return Generator(request).run();
}

} // namespace headrace::cpu
