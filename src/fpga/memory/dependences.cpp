#include "fpga/memory/dependences.h"

#include "fpga/prepare/loop_hints.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// No pipeline is this deep.
constexpr std::int64_t farthest_distance = 1 << 16;

std::int64_t fixed_part(const SCEV* offset) {
  if (const auto* constant = dyn_cast<SCEVConstant>(offset))
    return constant->getAPInt().getSExtValue();
  if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(offset))
    return fixed_part(recurrence->getStart());
  std::int64_t sum = 0;
  if (isa<SCEVAddExpr>(offset))
    for (const SCEV* term : offset->operands())
      sum += fixed_part(term);
  return sum;
}

/// Whether a value that is loaded in `loop` goes into `address`, other than by steering a choice.
bool is_made_from_data(const Value& address, const Loop& loop) {
  SmallPtrSet<const Value*, 16> seen;
  for (SmallVector<const Value*> pending{&address}; !pending.empty();) {
    const auto* step = dyn_cast<Instruction>(pending.pop_back_val());
    if (!step || !loop.contains(step) || step->getType()->isIntegerTy(1) ||
        !seen.insert(step).second)
      continue;
    if (step->mayReadFromMemory())
      return true;
    append_range(pending, step->operand_values());
  }
  return false;
}

} // namespace

Dependences::Footprint Dependences::footprint(const Instruction& access) {
  const auto [entry, is_new] = footprints_.try_emplace(&access);
  Footprint& print = entry->second;
  if (!is_new)
    return print;
  // Cutting to 32 bits cancels the extensions of indices, which would hide their recurrences.
  const SCEV* pointer = evolution_.getSCEV(const_cast<Value*>(getLoadStorePointerOperand(&access)));
  Type* type = Type::getIntNTy(access.getContext(), buffer_offset_bits);
  const SCEV* offset = evolution_.getTruncateOrNoop(evolution_.removePointerBase(pointer), type);
  print.root = evolution_.getPointerBase(pointer);
  print.bytes = access_bytes(access);
  print.fixed = static_cast<std::int32_t>(fixed_part(offset));
  print.variable = evolution_.getMinusSCEV(offset, evolution_.getConstant(type, print.fixed, true));
  print.zeros = evolution_.getMinTrailingZeros(print.variable);

  const Loop* loop = loops_.getLoopFor(access.getParent());
  if (!loop || !evolution_.isLoopInvariant(print.root, loop))
    return print;
  const auto* recurrence = dyn_cast<SCEVAddRecExpr>(print.variable);
  if (evolution_.isLoopInvariant(print.variable, loop))
    print.stride = 0;
  else if (recurrence && recurrence->getLoop() == loop)
    if (const auto* step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution_)))
      print.stride = step->getAPInt().getSExtValue();
  return print;
}

Pattern Dependences::pattern(const Instruction& access) {
  const Footprint print = footprint(access);
  if (print.stride == 0)
    return Pattern::steady;
  if (print.stride > 0 && print.stride <= line_bytes)
    return Pattern::rising;
  const Loop* loop = loops_.getLoopFor(access.getParent());
  const auto* recurrence = dyn_cast<SCEVAddRecExpr>(print.variable);
  if (recurrence && recurrence->getLoop() == loop && recurrence->isAffine())
    return Pattern::strided;
  return !loop || is_made_from_data(*getLoadStorePointerOperand(&access), *loop)
             ? Pattern::indirect
             : Pattern::wandering;
}

bool Dependences::are_apart(const Instruction& first, const Instruction& second) {
  return never_meet(footprint(first), footprint(second));
}

/// Whether each loop round an access steps beyond all that the loops inside it have touched.
bool Dependences::never_returns(const Footprint& print, const Loop& innermost,
                                function_ref<bool(const Loop&)> is_ignored) {
  const SCEV* rest = print.variable;
  const SCEV* extent = evolution_.getConstant(rest->getType(), print.bytes);
  for (const Loop* loop = &innermost; loop && !is_ignored(*loop); loop = loop->getParentLoop()) {
    const auto* recurrence = dyn_cast<SCEVAddRecExpr>(rest);
    if (!recurrence || recurrence->getLoop() != loop || !recurrence->isAffine() ||
        !evolution_.isLoopInvariant(print.root, loop) || !evolution_.isLoopInvariant(extent, loop))
      return false;
    const SCEV* step = recurrence->getStepRecurrence(evolution_);
    const auto* spare = dyn_cast<SCEVConstant>(evolution_.getMinusSCEV(step, extent));
    const SCEV* repeats = evolution_.getBackedgeTakenCount(loop);
    if (!spare || spare->getAPInt().isNegative() || isa<SCEVCouldNotCompute>(repeats))
      return false;
    extent = evolution_.getAddExpr(
        extent,
        evolution_.getMulExpr(step, evolution_.getTruncateOrZeroExtend(repeats, step->getType())));
    rest = recurrence->getStart();
  }
  return true;
}

/// Whether they are different fields of the elements of an array, whichever elements.
bool Dependences::never_meet(const Footprint& first, const Footprint& second) {
  const auto* root = dyn_cast<SCEVUnknown>(first.root);
  if (first.root != second.root || !root ||
      !isa<llvm::Argument, AllocaInst, GlobalVariable>(root->getValue()))
    return false;
  const std::int64_t period = std::int64_t{1} << std::min(first.zeros, second.zeros);
  const std::int64_t gap = (second.fixed - first.fixed) & (period - 1);
  return gap >= first.bytes && gap + second.bytes <= period;
}

bool Dependences::meet_at_once(const Instruction& first, const Instruction& second) {
  const Footprint a = footprint(first);
  const Footprint b = footprint(second);
  if (a.root != b.root || a.variable != b.variable)
    return !never_meet(a, b);
  return b.fixed - a.fixed < a.bytes && a.fixed - b.fixed < b.bytes;
}

bool Dependences::is_parallel(const Loop& loop, const Instruction& first, const Instruction& second,
                              const Object& object) const {
  if (first.isVolatile() || second.isVolatile() || synchronises_)
    return false;
  // Each work-item reuses the private memory of the last, and each group its local memory.
  const RangeLoop kind = range_loop(loop);
  return (kind != RangeLoop::none && object.kind == Object::Kind::buffer) ||
         (kind == RangeLoop::work_items && object.kind == Object::Kind::local_array);
}

std::optional<unsigned> Dependences::distance(const Instruction& earlier, const Instruction& later,
                                              const Object& object) {
  const Loop& loop = *loops_.getLoopFor(earlier.getParent());
  const Footprint a = footprint(earlier);
  const Footprint b = footprint(later);
  const bool is_read_back = isa<StoreInst>(earlier) && isa<LoadInst>(later);
  const std::optional<unsigned> asked =
      is_read_back ? asked_distance(loop, object.name) : std::nullopt;
  if (asked == no_dependence || is_parallel(loop, earlier, later, object) || never_meet(a, b))
    return std::nullopt;
  if (a.root != b.root || a.variable != b.variable || !a.stride)
    return asked.value_or(1);
  if (*a.stride == 0)
    return meet_at_once(earlier, later) ? std::optional(1U) : std::nullopt;

  // They overlap when low < distance * step < high.
  const std::int64_t gap = a.fixed - b.fixed;
  const auto [low, high] = *a.stride > 0 ? std::pair(gap - b.bytes, gap + a.bytes)
                                         : std::pair(-gap - a.bytes, -gap + b.bytes);
  const std::int64_t step = std::abs(*a.stride);
  const std::int64_t least = std::max<std::int64_t>(divideFloorSigned(low, step) + 1, 1);
  const unsigned trips = evolution_.getSmallConstantMaxTripCount(&loop);
  if (least * step >= high || (trips != 0 && least >= trips))
    return std::nullopt;
  return std::min(least, farthest_distance);
}

bool Dependences::feeds(const Instruction& store, const Instruction& load, const Object& object) {
  const Footprint written = footprint(store);
  const Footprint read = footprint(load);
  if (never_meet(written, read))
    return false;
  // Within one innermost loop the addresses tell. Anywhere else, any path is taken to feed.
  const Loop* home = loops_.getLoopFor(store.getParent());
  const bool share_loop = home && home->isInnermost() && home->contains(&load);
  if (share_loop && distance(store, load, object))
    return true;
  const bool counts_directly = !share_loop || meet_at_once(store, load);
  if (counts_directly && store.getParent() == load.getParent() && store.comesBefore(&load))
    return true;

  // An element that is changed in place, once, is never read back.
  const auto is_ignored = [&](const Loop& loop) {
    for (const Loop* outer = &loop; outer; outer = outer->getParentLoop())
      if (!is_parallel(*outer, store, load, object))
        return false;
    return true;
  };
  const bool is_in_place = written.root == read.root && written.variable == read.variable &&
                           written.fixed == read.fixed && written.bytes == read.bytes;
  if (share_loop && is_in_place && load.getParent() == store.getParent() &&
      never_returns(written, *home, is_ignored))
    return false;

  // A step is a block, and whether the way to it has left the store's loop.
  using Step = std::pair<const BasicBlock*, unsigned>;
  DenseSet<Step> seen;
  SmallVector<Step> pending{{store.getParent(), false}};
  while (!pending.empty()) {
    const auto [block, has_left] = pending.pop_back_val();
    for (const BasicBlock* next : successors(block)) {
      const Loop* loop = loops_.getLoopFor(next);
      const bool goes_back = loops_.isLoopHeader(next) && loop->contains(block);
      if (goes_back && ((share_loop && loop == home) || is_parallel(*loop, store, load, object)))
        continue;
      const bool leaves = has_left || loop != home;
      if (next == load.getParent() && (leaves || counts_directly))
        return true;
      if (seen.insert({next, leaves}).second)
        pending.emplace_back(next, leaves);
    }
  }
  return false;
}

} // namespace headrace::fpga
