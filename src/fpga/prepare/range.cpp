#include "fpga/prepare/range.h"

#include "fpga/prepare/loop_hints.h"
#include "transform/simplify.h"
#include "transform/widen.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

using frontend::Primitive;
using Index3 = std::array<Value*, 3>;

/// Puts loops round the body of a function, from the outermost in.
class LoopNest {
public:
  explicit LoopNest(Function& function)
      : function_(function), body_(&function.getEntryBlock()),
        builder_(BasicBlock::Create(function.getContext(), "start", &function, body_)) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<AllocaInst>(instruction) && instruction.getParent() != &function.getEntryBlock())
        instruction.moveBefore(function.getEntryBlock(), function.getEntryBlock().end());
      else if (isa<ReturnInst, UnreachableInst>(instruction))
        ends_.push_back(&instruction);
    }
  }

  IRBuilder<>& builder() { return builder_; }

  Value* ask(Primitive primitive, unsigned dimension) {
    Value* answer = frontend::call_primitive(builder_, {primitive, dimension});
    return answer->getType()->isPointerTy() ? answer
                                            : builder_.CreateTrunc(answer, builder_.getInt32Ty());
  }

  /// Opens three loops, each of which runs at least once, and returns their counters.
  Index3 open(const Index3& counts, RangeLoop kind) {
    Index3 counters{};
    for (const unsigned dimension : {2, 1, 0}) {
      counters[dimension] = builder_.getInt32(0);
      if (counts[dimension] == builder_.getInt32(1))
        continue;
      const std::string name =
          (kind == RangeLoop::groups ? "group_" : "item_") + std::string(1, "xyz"[dimension]);
      BasicBlock* before = builder_.GetInsertBlock();
      builder_.SetInsertPoint(continue_in(name));
      PHINode* counter = builder_.CreatePHI(builder_.getInt32Ty(), 2, name);
      counter->addIncoming(builder_.getInt32(0), before);
      counters[dimension] = counter;
      levels_.push_back({counter, counts[dimension], kind});
    }
    return counters;
  }

  /// Counts along with a loop, as a group and a place in it.
  std::pair<Value*, Value*> divide(Value* counter, Value* group_size) {
    Level& level = *find_if(levels_, [&](const Level& each) { return each.counter == counter; });
    IRBuilder<> top(level.counter);
    level.group_size = group_size;
    level.group = top.CreatePHI(top.getInt32Ty(), 2, "group_id");
    level.place = top.CreatePHI(top.getInt32Ty(), 2, "local_id");
    for (PHINode* phi : {level.group, level.place})
      phi->addIncoming(top.getInt32(0), level.counter->getIncomingBlock(0));
    return {level.group, level.place};
  }

  void close() {
    builder_.CreateBr(body_);
    builder_.SetInsertPoint(new_block("next"));
    for (Instruction* end : ends_) {
      BranchInst::Create(builder_.GetInsertBlock(), end->getIterator());
      end->eraseFromParent();
    }
    for (const auto& [counter, count, kind, group_size, group, place] : reverse(levels_)) {
      if (group_size) {
        Value* further = builder_.CreateAdd(place, builder_.getInt32(1));
        Value* wraps = builder_.CreateICmpUGE(further, group_size);
        place->addIncoming(builder_.CreateSelect(wraps, builder_.getInt32(0), further),
                           builder_.GetInsertBlock());
        group->addIncoming(builder_.CreateAdd(group, builder_.CreateZExt(wraps, group->getType())),
                           builder_.GetInsertBlock());
      }
      Value* next = builder_.CreateAdd(counter, builder_.getInt32(1), "", true, true);
      counter->addIncoming(next, builder_.GetInsertBlock());
      BasicBlock* after = new_block("next");
      builder_.CreateCondBr(builder_.CreateICmpULT(next, count), counter->getParent(), after)
          ->setMetadata(LLVMContext::MD_loop, range_loop_id(function_.getContext(), kind));
      builder_.SetInsertPoint(after);
    }
    builder_.CreateRetVoid();
  }

private:
  struct Level {
    PHINode* counter;
    Value* count;
    RangeLoop kind;
    Value* group_size = nullptr;
    PHINode* group = nullptr;
    PHINode* place = nullptr;
  };

  BasicBlock* new_block(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  BasicBlock* continue_in(const Twine& name) {
    BasicBlock* block = new_block(name);
    builder_.CreateBr(block);
    return block;
  }

  Function& function_;
  BasicBlock* body_;
  IRBuilder<> builder_;
  std::vector<Instruction*> ends_;
  std::vector<Level> levels_;
};

struct Ids {
  Index3 group{};
  Index3 local{};
  Index3 place{}; ///< The global id, less the offset.
};

Index3 ask_all(LoopNest& nest, Primitive primitive) {
  return {nest.ask(primitive, 0), nest.ask(primitive, 1), nest.ask(primitive, 2)};
}

Ids run_by_rows(LoopNest& nest, const Index3& sizes) {
  Ids ids{.place = nest.open(ask_all(nest, Primitive::global_size), RangeLoop::work_items)};
  for (auto [group, local, place, size] : zip(ids.group, ids.local, ids.place, sizes))
    std::tie(group, local) = nest.divide(place, size);
  return ids;
}

/// A function that `is_cut` at its barriers has its own loops over work-items. It takes the sizes
/// for the local ids, and the global ids of the first work-item.
Ids run_by_groups(LoopNest& nest, const Index3& sizes, bool is_cut) {
  Ids ids{.group = nest.open(ask_all(nest, Primitive::group_count), RangeLoop::groups)};
  for (auto [place, group, size] : zip(ids.place, ids.group, sizes))
    place = nest.builder().CreateMul(group, size);
  ids.local = is_cut ? sizes : nest.open(sizes, RangeLoop::work_items);
  for (auto [place, local] : zip(ids.place, ids.local))
    place = is_cut ? place : nest.builder().CreateAdd(place, local, "", true, true);
  return ids;
}

transform::WorkItem cut_at_barriers(const transform::WorkItem& item, const RangeOptions& options,
                                    transform::LlvmPasses& passes) {
  transform::prepare_for_widening(*item.function, passes, /*small_buffers=*/true);
  const transform::WidenOptions widening{.group = {.size = options.local_size},
                                         .tiles_in_arrays = options.max_group_size};
  return item.with(transform::widen(item, widening).function);
}

} // namespace

Function& run_whole_range(const transform::WorkItem& original, const RangeOptions& options,
                          transform::LlvmPasses& passes) {
  const bool has_barrier = any_of(instructions(*original.function), transform::is_barrier);
  const bool has_local_memory = any_of(original.function->args(), [](const llvm::Argument& each) {
    return each.getType()->isPointerTy() &&
           each.getType()->getPointerAddressSpace() == frontend::local_space && !each.use_empty();
  });
  const transform::WorkItem item =
      has_barrier ? cut_at_barriers(original, options, passes) : original;
  LoopNest nest(*item.function);
  Index3 sizes{};
  for (const auto [dimension, known] : enumerate(options.local_size))
    sizes[dimension] =
        known ? nest.builder().getInt32(*known) : nest.ask(Primitive::local_size, dimension);
  const Ids ids = has_barrier || has_local_memory ? run_by_groups(nest, sizes, has_barrier)
                                                  : run_by_rows(nest, sizes);

  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    item.local_id(dimension)->replaceAllUsesWith(ids.local[dimension]);
    item.global_id(dimension)->replaceAllUsesWith(
        nest.builder().CreateAdd(nest.ask(Primitive::global_offset, dimension),
                                 ids.place[dimension], "global_id", true, true));
  }
  for (const auto [index, query] : enumerate(item.queries))
    item.query(index)->replaceAllUsesWith(query.primitive == Primitive::group_id
                                              ? ids.group[query.dimension]
                                              : nest.ask(query.primitive, query.dimension));
  nest.close();
  return *item.function;
}

} // namespace headrace::fpga
