#include "transform/block_widener.h"

#include "transform/lane_by_lane.h"
#include "transform/operations.h"

using namespace llvm;

namespace headrace::transform {

void BlockWidener::widen(const Instruction& instruction, const Mask& mask) {
  if (block_ != instruction.getParent()) {
    block_ = instruction.getParent();
    accesses_.clear();
    for (Access& access : find_accesses(*block_, builder_.shapes, likely_))
      accesses_[access.place].push_back(std::move(access));
  }

  // A tile is one thread, so such a fence has done its work once the accesses are found.
  if (isa<FenceInst>(instruction) && getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread)
    return;
  if (runs_per_work_item(instruction)) {
    builder_.define(&instruction, run_lane_by_lane(builder_, instruction, mask));
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    for (const Access& access : accesses_.lookup(&instruction))
      widen_access(builder_, likely_, target_, access, mask);
  } else {
    builder_.define(&instruction, widen_operation(builder_, instruction, mask));
  }
}

bool BlockWidener::runs_without_guard(const BasicBlock& block) const {
  constexpr unsigned longest = 10;
  const Shapes& shapes = builder_.shapes;
  const auto is_root = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && call->getIntrinsicID() == Intrinsic::sqrt;
  };
  unsigned length = 0;
  for (const Instruction& instruction : block) {
    const Shape shape = shapes.of(&instruction);
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      const auto size = load->getDataLayout().getTypeStoreSize(load->getType());
      if (shapes.of(load->getPointerOperand()).lane != size || !target_.masks(size))
        return false;
    } else if (instruction.mayReadOrWriteMemory() || instruction.isIntDivRem() ||
               runs_per_work_item(instruction) || is_root(instruction) ||
               instruction.getOpcode() == Instruction::FDiv) {
      return false;
    }
    length += shape.lane ? 0 : 1;
  }
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  return length <= longest && block.size() <= 3 * longest && (!branch || branch->isUnconditional());
}

} // namespace headrace::transform
