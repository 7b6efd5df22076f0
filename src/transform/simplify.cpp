#include "transform/simplify.h"

#include "transform/legalise.h"
#include "transform/loop_forms.h"
#include "transform/narrow_integers.h"
#include "transform/scalarise.h"
#include "transform/sink_loads.h"
#include "transform/split_addresses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace headrace::transform {
namespace {

const std::string combine = "instcombine<no-verify-fixpoint>";
const std::string hoist = "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm)";
const std::string structure =
    "lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa";

/// LLVM writes a sum as an `or` where no bits meet, which holds only for the lanes that run.
void restore_sums(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* either = dyn_cast<PossiblyDisjointInst>(&instruction);
    if (!either || !either->isDisjoint() || either->getType()->isIntegerTy(1))
      continue;
    Value* sum = IRBuilder<>(&instruction)
                     .CreateAdd(either->getOperand(0), either->getOperand(1), "", true, true);
    sum->takeName(&instruction);
    instruction.replaceAllUsesWith(sum);
    instruction.eraseFromParent();
  }
}

} // namespace

Summary tidy_kernel(Function& kernel, LlvmPasses& passes) {
  remove_hints(kernel);
  passes.run(kernel, "sroa,early-cse,simplifycfg");
  recognise_global_ids(kernel);
  const Summary summary = summarise(kernel);
  copy_changed_structs(kernel, summary.writes);
  make_division_total(kernel);
  make_conversions_total(kernel);
  outline_exchanges(kernel);
  return summary;
}

void optimise_work_item(Function& function, LlvmPasses& passes, bool is_tuned) {
  scalarise(function, passes);
  passes.run(function, "sroa," + combine + ",simplifycfg," + hoist + ",early-cse<memssa>");
  if (is_tuned) {
    passes.run(function, "correlated-propagation,simplifycfg," + combine +
                             ",loop(narrow-indvars,loop-deletion)");
    advise_unrolling(function, passes);
    passes.run(function, "loop(loop-unroll-full),sroa,early-cse<memssa>," + combine +
                             ",simplifycfg,correlated-propagation,dse," + hoist);
  }
  expand_block_moves(function);
  scalarise(function, passes);
  remove_hints(function);
  passes.run(function, "adce,simplifycfg," + structure);
}

void prepare_for_widening(Function& function, LlvmPasses& passes, bool small_buffers) {
  remove_hints(function);
  restore_sums(function);
  split_addresses(function, small_buffers);
  narrow_integers(function);
  passes.run(function, "adce,early-cse,loop-mssa(licm),early-cse," + structure);
  sink_loads(function);
}

} // namespace headrace::transform
