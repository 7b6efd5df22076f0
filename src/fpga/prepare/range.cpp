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

  void close() {
    builder_.CreateBr(body_);
    builder_.SetInsertPoint(new_block("next"));
    for (Instruction* end : ends_) {
      BranchInst::Create(builder_.GetInsertBlock(), end->getIterator());
      end->eraseFromParent();
    }
    for (const auto& [counter, count, kind] : reverse(levels_)) {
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
  const transform::WorkItem item =
      has_barrier ? cut_at_barriers(original, options, passes) : original;
  LoopNest nest(*item.function);
  IRBuilder<>& builder = nest.builder();

  Index3 sizes{};
  Index3 group_counts{};
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    const auto known = options.local_size[dimension];
    sizes[dimension] = !options.sees_groups ? nest.ask(Primitive::global_size, dimension)
                       : known              ? builder.getInt32(*known)
                                            : nest.ask(Primitive::local_size, dimension);
    group_counts[dimension] =
        options.sees_groups ? nest.ask(Primitive::group_count, dimension) : builder.getInt32(1);
  }
  const Index3 group = nest.open(group_counts, RangeLoop::groups);
  Index3 first{};
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    first[dimension] = builder.CreateAdd(nest.ask(Primitive::global_offset, dimension),
                                         builder.CreateMul(group[dimension], sizes[dimension]));
  // A function that is cut at its barriers has its own loops, and takes the size for the local id.
  const Index3 local = has_barrier ? sizes : nest.open(sizes, RangeLoop::work_items);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    item.local_id(dimension)->replaceAllUsesWith(local[dimension]);
    item.global_id(dimension)->replaceAllUsesWith(
        has_barrier
            ? first[dimension]
            : builder.CreateAdd(first[dimension], local[dimension], "global_id", true, true));
  }
  for (const auto [index, query] : enumerate(item.queries))
    item.query(index)->replaceAllUsesWith(query.primitive == Primitive::group_id
                                              ? group[query.dimension]
                                              : nest.ask(query.primitive, query.dimension));
  nest.close();
  return *item.function;
}

} // namespace headrace::fpga
