#include "transform/summary.h"

#include "transform/work_item.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace headrace::transform {
namespace {

using frontend::Primitive;

bool is_written(const Argument& parameter) {
  SmallPtrSet<const Value*, 16> seen;
  SmallVector<const Value*> pending{&parameter};
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const User* user = use.getUser();
      if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(user)) {
        if (seen.insert(user).second)
          pending.push_back(user);
      } else if (!isa<LoadInst, ICmpInst>(user) &&
                 !(isa<MemTransferInst>(user) && use.getOperandNo() == 1)) {
        return true;
      }
    }
  }
  return false;
}

bool is_local_pointer(const Value* value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == frontend::local_space;
}

bool sees_groups(const Instruction& instruction) {
  const auto call = frontend::as_primitive(instruction);
  if (!call)
    return any_of(instruction.operand_values(), is_local_pointer);
  return is_contained({Primitive::local_id, Primitive::group_id, Primitive::local_size,
                       Primitive::group_count, Primitive::barrier},
                      call->primitive);
}

/// Whether the instruction reads the same place again and again, for the same answer. A loop that
/// retries an update expects what it last read, and lets some work-item through each time round.
bool polls(const Instruction& instruction, const Loop& loop) {
  const auto is_fixed = [&](const Value* value) {
    const auto* computed = dyn_cast<Instruction>(value);
    return loop.isLoopInvariant(value) ||
           (isa<GetElementPtrInst, CastInst>(computed) && !isa<PHINode>(computed->getOperand(0)));
  };
  if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return loop.isLoopInvariant(exchange->getCompareOperand());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->getOperation() == AtomicRMWInst::Xchg ||
           match(update->getValOperand(), m_Zero());
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load && !load->isSimple() && is_fixed(load->getPointerOperand());
}

/// The access that `value` tests, if a few simple operations lead from a polling one to it.
const Instruction* polled_by(const Value* value, const Loop& loop, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || depth > 6)
    return nullptr;
  if (instruction->mayReadOrWriteMemory())
    return polls(*instruction, loop) ? instruction : nullptr;
  for (const Value* operand : instruction->operand_values())
    if (const Instruction* found = polled_by(operand, loop, depth + 1))
      return found;
  return nullptr;
}

std::optional<DebugLoc> find_wait(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const auto makes_progress = [&](const BasicBlock* block) {
      return any_of(*block, [&](const Instruction& each) {
        return is_barrier(each) || (isa<AtomicCmpXchgInst>(each) && !polls(each, *loop));
      });
    };
    SmallVector<BasicBlock*> exiting;
    if (none_of(loop->blocks(), makes_progress))
      loop->getExitingBlocks(exiting);
    for (const BasicBlock* block : exiting)
      if (const Instruction* found = polled_by(block->getTerminator(), *loop))
        return found->getDebugLoc();
  }
  return std::nullopt;
}

/// The dimension in which `value` asks for `primitive`, through casts that keep 32 bits or more.
std::optional<unsigned> dimension_of(Value* value, Primitive primitive) {
  while (isa<TruncInst, ZExtInst, SExtInst>(value) && value->getType()->getScalarSizeInBits() >= 32)
    value = cast<CastInst>(value)->getOperand(0);
  const auto call = frontend::as_primitive(*value);
  return call && call->primitive == primitive ? std::optional(call->dimension) : std::nullopt;
}

std::optional<unsigned> spells_global_id(Instruction& sum) {
  Value* group = nullptr;
  Value* size = nullptr;
  Value* local = nullptr;
  if (!match(&sum, m_c_Add(m_Mul(m_Value(group), m_Value(size)), m_Value(local))))
    return std::nullopt;
  if (!dimension_of(group, Primitive::group_id))
    std::swap(group, size);
  const auto dimension = dimension_of(local, Primitive::local_id);
  const bool agree = dimension == dimension_of(group, Primitive::group_id) &&
                     dimension == dimension_of(size, Primitive::local_size);
  // A 64-bit sum of operands that were cut to 32 bits differs from the id in a huge range.
  const bool is_exact = sum.getType()->isIntegerTy(32) || !isa<CastInst>(group);
  return agree && is_exact ? dimension : std::nullopt;
}

} // namespace

Summary summarise(Function& kernel) {
  Summary summary{.waits_at = find_wait(kernel)};
  for (const Argument& parameter : kernel.args())
    summary.writes.push_back(parameter.getType()->isPointerTy() && is_written(parameter));
  for (const Instruction& instruction : instructions(kernel)) {
    const auto call = frontend::as_primitive(instruction);
    summary.prints |= call && call->primitive == Primitive::print_buffer;
    summary.sees_groups |= sees_groups(instruction);
  }
  return summary;
}

void recognise_global_ids(Function& kernel) {
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction& sum : instructions(kernel)) {
    const auto dimension = spells_global_id(sum);
    if (!dimension)
      continue;
    IRBuilder<> builder(&sum);
    Value* id = frontend::call_primitive(builder, {Primitive::global_id, *dimension});
    Value* offset = frontend::call_primitive(builder, {Primitive::global_offset, *dimension});
    sum.replaceAllUsesWith(builder.CreateTrunc(builder.CreateNUWSub(id, offset), sum.getType()));
    replaced.emplace_back(&sum);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

} // namespace headrace::transform
