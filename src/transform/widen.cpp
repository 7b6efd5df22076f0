#include "transform/widen.h"

#include "transform/block_widener.h"
#include "transform/full_copies.h"
#include "transform/private_memory.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace headrace::transform {
namespace {

using Variable = SmallVector<AllocaInst*, 4>;

/// Walks the control tree. An edge hands over what its target needs in variables: the values of
/// its phis, and a mask or, if the same lanes arrive or none do, a flag.
class Widener {
public:
  Widener(const WorkItem& item, const WidenOptions& options, Function& wide)
      : item_(item), wide_(item.with(&wide)), options_(options), tree_(*item.function),
        shapes_(item, tree_, options.tiling, options.group), divergence_(shapes_.divergence()),
        builder_(shapes_, wide), blocks_(builder_, options.memory),
        regions_(builder_, {group_size(0), group_size(1), group_size(2)}, options.group,
                 wide_.frames()) {}

  Regions::Frames run() {
    for (const auto [own, wide] : zip(item_.function->args(), wide_.function->args()))
      builder_.define(&own, {&wide});
    regions_.open();
    define_ids();
    scope_.mask = mask_of_partial_tile();
    emit_sequence(tree_.root());
    leave_tiles();
    builder_.CreateRetVoid();
    return regions_.finish(options_.tiles_in_arrays);
  }

private:
  /// Which lanes run. Where that holds across a barrier, each region reads it from `kept`.
  struct Scope {
    Mask mask;
    Variable kept;
  };

  [[nodiscard]] Value* group_size(unsigned dimension) const {
    Value* parameter = wide_.local_id(dimension);
    const auto known = options_.group.size[dimension];
    return known ? ConstantInt::get(parameter->getType(), *known) : parameter;
  }

  void define_ids() {
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      Value* position = regions_.position(dimension);
      builder_.define(item_.local_id(dimension), {position});
      builder_.define(item_.global_id(dimension),
                      {builder_.CreateAdd(wide_.global_id(dimension), position, "", true, true)});
    }
  }

  Mask mask_of_partial_tile() {
    Mask mask = builder_.full_mask();
    for (const auto [dimension, size] : enumerate(options_.tiling.tile())) {
      if (options_.group.size_divisor[dimension] % size == 0)
        continue;
      Value* limit = builder_.splat(group_size(dimension));
      for (auto [part, lanes] : enumerate(mask)) {
        Value* inside =
            builder_.CreateICmpSLT(builder_.vector(item_.local_id(dimension), part), limit);
        lanes = WideBuilder::is_full(lanes) ? inside : builder_.CreateAnd(lanes, inside);
      }
    }
    return mask;
  }

  // Moving between the code of a tile and that of the group.

  void enter_tiles() {
    if (regions_.is_open())
      return;
    regions_.open();
    if (scope_.kept.empty())
      return;
    scope_.mask = read(scope_.kept);
    BasicBlock* running = builder_.new_block("running");
    idle_tile_ = builder_.new_block("idle");
    builder_.CreateCondBr(builder_.any(scope_.mask), running, idle_tile_);
    builder_.SetInsertPoint(running);
  }

  void leave_tiles() {
    if (BasicBlock* join = std::exchange(idle_tile_, nullptr)) {
      builder_.CreateBr(join);
      builder_.SetInsertPoint(join);
    }
    if (regions_.is_open())
      regions_.close();
  }

  /// Completes a mask that only the running tiles wrote, and tells whether any tile has a lane.
  Value* any_in_group(const Variable& written, const Variable& mask) {
    leave_tiles();
    AllocaInst* found = regions_.variable(builder_.getInt1Ty(), /*is_shared=*/true);
    builder_.CreateStore(builder_.getFalse(), found);
    regions_.open();
    Mask lanes = read(written);
    if (!scope_.kept.empty())
      for (auto [own, outer] : zip(lanes, read(scope_.kept)))
        own = builder_.CreateLogicalAnd(outer, own);
    write(mask, lanes);
    builder_.CreateStore(builder_.CreateOr(read({found}).front(), builder_.any(lanes)), found);
    regions_.close();
    return read({found}).front();
  }

  // Variables.

  Parts read(const Variable& variable) {
    Parts parts;
    for (AllocaInst* part : variable)
      parts.push_back(builder_.CreateAlignedLoad(part->getAllocatedType(), part, part->getAlign()));
    return parts;
  }

  void write(const Variable& variable, const Parts& parts) {
    for (const auto [part, value] : zip_equal(variable, parts))
      builder_.CreateAlignedStore(value, part, part->getAlign());
  }

  Variable variable(const void* owner, Type* type, unsigned count, bool is_shared) {
    Variable& parts = variables_[owner];
    while (parts.size() < count)
      parts.push_back(regions_.variable(type, is_shared));
    return parts;
  }

  Variable variable_of(const PHINode& phi) {
    const Shape shape = shapes_.of(&phi);
    Variable parts =
        variable(&phi, shape.lane ? phi.getType() : builder_.vector_type(phi.getType()),
                 builder_.copies(shape), shape.shared);
    if (!parts.front()->hasName())
      parts.front()->setName(phi.getName() + ".kept");
    return parts;
  }

  Variable mask_of(const ControlNode& node) {
    return variable(&node, builder_.vector_type(builder_.getInt1Ty()), builder_.parts, false);
  }

  Variable flag_of(const ControlNode& node) {
    return variable(&node, builder_.getInt1Ty(), 1, node.sequence_spans);
  }

  // Edges.

  void write_phis(const BasicBlock& from, const BasicBlock& to, bool blends) {
    for (const PHINode& phi : to.phis()) {
      const Value* input = phi.getIncomingValueForBlock(&from);
      const Shape shape = shapes_.of(&phi);
      if (isa<UndefValue>(input) && blends)
        continue;
      if (!shape.shared)
        enter_tiles();
      Parts values = builder_.in_shape(input, shape);
      if (blends)
        for (auto [value, lanes, old] : zip(values, scope_.mask, read(variable_of(phi))))
          value = builder_.blend(lanes, value, old);
      write(variable_of(phi), values);
    }
  }

  /// Whether the node can be emitted on its one incoming edge, with no flag.
  [[nodiscard]] bool follows_directly(const ControlNode& node) const {
    return !node.rejoins() && !divergence_.has_own_mask(node) &&
           node.block->getSinglePredecessor() == node.dominator->block && !node.dominator->loop;
  }

  void emit_edge(const BasicBlock& from, const BasicBlock& to) {
    const ControlNode& target = tree_.of(&to);
    if (!target.dominator) {
      const ControlNode& loop = tree_.of(tree_.loops().getLoopFor(&to));
      if (loop.loop->contains(&from))
        emit_back_edge(from, loop);
      return;
    }
    write_phis(from, to, divergence_.blends(&to));
    if (target.rejoins())
      return;
    if (follows_directly(target))
      return emit_sequence(target);
    if (divergence_.has_own_mask(target)) {
      enter_tiles();
      Mask lanes = scope_.mask;
      if (!to.getSinglePredecessor() || target.dominator->loop)
        for (auto [own, earlier] : zip(lanes, read(mask_of(target))))
          own = builder_.CreateOr(earlier, own);
      return write(mask_of(target), lanes);
    }
    if (!target.sequence_spans)
      enter_tiles();
    write(flag_of(target), {builder_.getTrue()});
  }

  void emit_back_edge(const BasicBlock& latch, const ControlNode& loop) {
    write_phis(latch, *loop.block, false);
    Value* repeats = builder_.getTrue();
    if (loop.body->sequence_spans && divergence_.diverges(loop)) {
      enter_tiles();
      return write(mask_of(loop), scope_.mask);
    }
    if (loop.body->sequence_spans) {
      leave_tiles();
    } else if (divergence_.diverges(loop)) {
      write(mask_of(*loop.body), scope_.mask);
      repeats = builder_.any(scope_.mask);
    }
    repeat_if(repeats, loop);
  }

  void repeat_if(Value* condition, const ControlNode& loop) {
    BasicBlock* after = builder_.new_block("leave");
    builder_.CreateCondBr(condition, headers_.at(&loop), after)
        ->setMetadata(LLVMContext::MD_loop, loop.loop->getLoopID());
    builder_.SetInsertPoint(after);
  }

  void emit_branch(const ControlNode& node, const BranchInst& branch) {
    const BasicBlock& from = *node.block;
    if (branch.isUnconditional())
      return emit_edge(from, *branch.getSuccessor(0));
    const Shape shape = shapes_.of(branch.getCondition());
    if (!shape.is_uniform())
      return emit_divergent_branch(branch);

    const bool for_group = node.spans && shape.shared;
    for_group ? leave_tiles() : enter_tiles();
    const auto way = [&](unsigned successor) {
      return [&, successor] {
        emit_edge(from, *branch.getSuccessor(successor));
        if (for_group)
          leave_tiles();
        return Parts();
      };
    };
    builder_.choose(builder_.scalar(branch.getCondition(), 0), way(0), way(1));
  }

  void emit_divergent_branch(const BranchInst& branch) {
    enter_tiles();
    // The back edge is last, for it jumps.
    const bool first_goes_back = !tree_.of(branch.getSuccessor(0)).dominator;
    for (const bool taken : {!first_goes_back, first_goes_back}) {
      const SaveAndRestore outer(scope_.mask);
      for (auto [part, lanes] : enumerate(scope_.mask)) {
        Value* condition = builder_.vector(branch.getCondition(), part);
        condition = taken ? condition : builder_.CreateNot(condition);
        lanes = builder_.blend(lanes, condition, builder_.splat(builder_.getFalse()));
      }
      emit_edge(*branch.getParent(), *branch.getSuccessor(taken ? 0 : 1));
    }
  }

  // Nodes.

  /// Clears what the edges into the nodes that `node` dominates will write.
  void clear_arrivals(const ControlNode& node) {
    for (const ControlNode* branch : node.branches) {
      if (follows_directly(*branch))
        continue;
      if (divergence_.has_own_mask(*branch) || !branch->sequence_spans)
        enter_tiles();
      divergence_.has_own_mask(*branch) ? write(mask_of(*branch), builder_.empty_mask())
                                        : write(flag_of(*branch), {builder_.getFalse()});
    }
    // Otherwise a value from the last time round would seem to be live.
    if (!regions_.is_open())
      return;
    for (const ControlNode* target : concat<ControlNode* const>(node.branches, ArrayRef(node.next)))
      if (target && !target->loop)
        for (const PHINode& phi : target->block->phis())
          for (AllocaInst* part : variable_of(phi))
            write({part}, {PoisonValue::get(part->getAllocatedType())});
  }

  void emit_block(const ControlNode& node) {
    // What the group shares is read first, before any tile can write it for the next iteration.
    for (const bool is_shared : {true, false})
      for (const PHINode& phi : node.block->phis())
        if (shapes_.of(&phi).shared == is_shared) {
          if (!is_shared)
            enter_tiles();
          builder_.define(&phi, read(variable_of(phi)));
        }

    for (const Instruction& each : make_range(node.block->getFirstNonPHIIt(), node.block->end())) {
      builder_.SetCurrentDebugLocation(each.getDebugLoc());
      if (is_barrier(each)) {
        leave_tiles();
      } else if (const auto* memory = dyn_cast<AllocaInst>(&each)) {
        const std::uint64_t bytes = private_layout(*memory).bytes * options_.tiling.width();
        AllocaInst* copies = regions_.private_memory(bytes, memory->getAlign());
        copies->setName(memory->getName());
        builder_.define(memory, {copies});
      } else if (!each.isTerminator()) {
        if (!shapes_.of(&each).shared)
          enter_tiles();
        blocks_.widen(each, scope_.mask);
      }
    }
    clear_arrivals(node);
    if (const auto* branch = dyn_cast<BranchInst>(node.block->getTerminator()))
      emit_branch(node, *branch);
  }

  void emit_loop(const ControlNode& node) {
    const bool diverges = divergence_.diverges(node);
    if (!node.body->sequence_spans || diverges)
      enter_tiles();
    clear_arrivals(node);
    write_phis(*node.loop->getLoopPreheader(), *node.block, false);
    const Variable mask = diverges ? mask_of(*node.body) : Variable();
    if (diverges)
      write(mask, scope_.mask);
    const bool keeps_mask = diverges && node.body->sequence_spans;
    if (keeps_mask)
      any_in_group(mask, mask);
    if (node.body->sequence_spans)
      leave_tiles();

    BasicBlock* header = headers_[&node] = builder_.new_block(node.block->getName());
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    const SaveAndRestore outer(scope_);
    if (keeps_mask) {
      scope_.kept = mask;
      enter_tiles();
      write(mask_of(node), builder_.empty_mask());
      leave_tiles();
    } else if (diverges) {
      scope_.mask = read(mask);
    }
    emit_sequence(*node.body);
    if (keeps_mask)
      repeat_if(any_in_group(mask_of(node), mask), node);
    if (node.body->sequence_spans)
      leave_tiles();
  }

  void emit_under_own_mask(const ControlNode& node) {
    enter_tiles();
    const Mask mask = read(mask_of(node));
    const auto emit_with = [&](const Mask& lanes) {
      const SaveAndRestore outer(scope_.mask, lanes);
      emit_sequence(node);
      return Parts();
    };
    const auto emit_partial = [&] {
      builder_.when(builder_.any(mask), [&] { emit_with(mask); });
      return Parts();
    };
    const Loop* loop = tree_.loops().getLoopFor(node.block);
    if (!node.next && builder_.lanes > 1 && !(loop && loop->isLoopLatch(node.block)) &&
        blocks_.runs_without_guard(*node.block)) {
      emit_with(mask);
    } else if (options_.copies_for_full_masks && builder_.lanes > 1 &&
               WideBuilder::is_full(scope_.mask) && full_copies_.claim(node)) {
      const auto emit_full = [&] { return emit_with(builder_.full_mask()); };
      builder_.choose(builder_.all(mask), emit_full, emit_partial);
    } else {
      emit_partial();
    }
  }

  /// Emits one of the nodes that only some work-items, tiles or groups reach.
  void emit_conditionally(const ControlNode& node) {
    const bool has_mask = divergence_.has_own_mask(node);
    if (!node.sequence_spans) {
      if (has_mask)
        return emit_under_own_mask(node);
      enter_tiles();
      return builder_.when(read(flag_of(node)).front(), [&] { emit_sequence(node); });
    }
    leave_tiles();
    Value* reached =
        has_mask ? any_in_group(mask_of(node), mask_of(node)) : read(flag_of(node)).front();
    const SaveAndRestore outer(scope_);
    if (has_mask)
      scope_.kept = mask_of(node);
    builder_.when(reached, [&] {
      emit_sequence(node);
      leave_tiles();
    });
  }

  void emit_sequence(const ControlNode& first) {
    for (const ControlNode* node = &first; node; node = node->next) {
      node->loop ? emit_loop(*node) : emit_block(*node);
      for (const ControlNode* branch : node->branches)
        if (!follows_directly(*branch))
          emit_conditionally(*branch);
    }
  }

  const WorkItem& item_;
  const WorkItem wide_;
  const WidenOptions& options_;
  const ControlTree tree_;
  const Shapes shapes_;
  const Divergence& divergence_;
  WideBuilder builder_;
  BlockWidener blocks_;
  Regions regions_;

  Scope scope_;
  BasicBlock* idle_tile_ = nullptr; ///< Where a tile with no running lane skips to.
  DenseMap<const void*, Variable> variables_;
  DenseMap<const ControlNode*, BasicBlock*> headers_;
  FullCopies full_copies_{tree_, shapes_};
};

} // namespace

Widened widen(const WorkItem& item, const WidenOptions& options) {
  Function& function = *item.function;
  // The lanes of one tile run in step, so a barrier need only keep their accesses in order.
  if (options.group.is_one_tile(options.tiling))
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (is_barrier(instruction))
        ReplaceInstWithInst(&instruction,
                            new FenceInst(function.getContext(), AtomicOrdering::AcquireRelease,
                                          SyncScope::SingleThread));
  interleave_private_memory(function, options.tiling.lanes);

  Function* wide =
      Function::Create(function.getFunctionType(), function.getLinkage(), "", function.getParent());
  wide->copyAttributesFrom(&function);
  wide->takeName(&function);
  for (const auto [own, theirs] : zip(wide->args(), function.args()))
    own.setName(theirs.getName());
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    item.with(wide).local_id(dimension)->removeAttr(Attribute::Range);
    item.with(wide).local_id(dimension)->setName("size" + Twine(dimension));
    item.with(wide).global_id(dimension)->setName("origin" + Twine(dimension));
  }
  wide->setSubprogram(function.getSubprogram());
  const Regions::Frames frames = Widener(item, options, *wide).run();
  function.eraseFromParent();
  return {wide, frames};
}

} // namespace headrace::transform
