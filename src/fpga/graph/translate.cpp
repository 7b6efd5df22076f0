#include "fpga/graph/translate.h"

#include "fpga/graph/operations.h"
#include "fpga/graph/values.h"
#include "fpga/memory/orders.h"
#include "fpga/memory/word_access.h"
#include "fpga/prepare/loop_hints.h"
#include "frontend/pipes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

class Translator {
public:
  Translator(Function& function, FunctionAnalysisManager& analyses, const Translation& translation,
             Kernel& kernel)
      : kernel_(kernel), objects_(translation.objects), names_(translation.names),
        loops_(analyses.getResult<LoopAnalysis>(function)),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(function)),
        evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        segments_(function, loops_), dependences_(loops_, evolution_, translation.synchronises),
        values_(kernel, objects_, evolution_) {}

  void run() {
    const DenseMap<const Loop*, unsigned> numbers =
        list_final_loops(loops_, evolution_, kernel_.loops);
    for (const std::vector<BasicBlock*>& blocks : segments_.blocks) {
      const std::size_t first_access = accesses_.size();
      Segment segment;
      if (const Loop* loop = loops_.getLoopFor(blocks.front())) {
        segment.loop = numbers.at(loop);
        segment.repeats = loop->isInnermost();
      }
      segment.nodes = build_segment(blocks);
      segment.orders = find_orders(ArrayRef(accesses_).drop_front(first_access), segment.repeats,
                                   kernel_, dependences_);
      kernel_.segments.push_back(std::move(segment));
    }
    choose_buffer_storage(accesses_, kernel_, dependences_);
  }

private:
  /// A way into a block, and whether it is taken.
  struct Arrival {
    const BasicBlock* from;
    NodeId is_taken;
  };

  std::vector<Node> build_segment(ArrayRef<BasicBlock*> blocks) {
    arrivals_.clear();
    const DenseMap<const BasicBlock*, const BasicBlock*> twins =
        Segments::twins(blocks, dominators_);
    DenseMap<const BasicBlock*, NodeId> enables;
    SmallVector<const Instruction*> kept;
    NodeId ends = builder_.constant(1, 0);
    for (const BasicBlock* block : blocks) {
      const NodeId enable = block == blocks.front() ? builder_.constant(1, 1)
                            : twins.contains(block) ? enables.at(twins.at(block))
                                                    : any_taken(arrivals_[block]);
      enables[block] = enable;
      for (const Instruction& instruction : *block) {
        if (values_.is_everywhere(instruction) ||
            (isa<PHINode>(instruction) && block == blocks.front()))
          continue;
        start(instruction);
        if (const auto* branch = dyn_cast<BranchInst>(&instruction))
          build_branch(*branch, enable);
        else if (isa<ReturnInst, UnreachableInst>(instruction))
          ends = builder_.either(ends, enable);
        else
          values_.define(instruction, build(instruction, enable));
        if (segments_.is_used_elsewhere(instruction))
          kept.push_back(&instruction);
      }
    }
    builder_.effect(Op::leave, kernel_end, {ends});
    for (const auto& [target, arrivals] : arrivals_)
      if (segments_.starts_one(target))
        go_to(*target, arrivals, target == blocks.front());
    for (const Instruction* instruction : kept) {
      start(*instruction);
      values_.export_value(*instruction);
    }
    return values_.finish_segment();
  }

  void start(const Instruction& instruction) {
    // What has no place of its own belongs with the code before it.
    const DILocation* location = instruction.getDebugLoc();
    if (!location || location->getLine() == 0)
      location = builder_.origin.location;
    const StringRef whole = names_.lookup(instruction.getDebugLoc());
    builder_.origin = {location, whole.empty() ? operation_name(instruction) : whole,
                       instruction.getName()};
  }

  NodeId any_taken(ArrayRef<Arrival> arrivals) {
    NodeId any = builder_.constant(1, 0);
    for (const Arrival& arrival : arrivals)
      any = builder_.either(any, arrival.is_taken);
    return any;
  }

  NodeId merge(const PHINode& phi, ArrayRef<Arrival> arrivals) {
    std::optional<NodeId> merged;
    for (const auto& [from, is_taken] : arrivals) {
      const Value* input = phi.getIncomingValueForBlock(from);
      if (!isa<UndefValue>(input))
        merged =
            merged ? builder_.select(is_taken, values_.of(*input), *merged) : values_.of(*input);
    }
    return merged ? *merged : values_.of(*PoisonValue::get(phi.getType()));
  }

  void build_branch(const BranchInst& branch, NodeId enable) {
    for (unsigned way = 0; way < branch.getNumSuccessors(); ++way) {
      NodeId is_taken = enable;
      if (branch.isConditional()) {
        const NodeId condition = values_.of(*branch.getCondition());
        is_taken = builder_.both(enable, way == 0 ? condition : builder_.bit_not(condition));
      }
      arrivals_[branch.getSuccessor(way)].push_back({branch.getParent(), is_taken});
    }
  }

  void go_to(const BasicBlock& target, ArrayRef<Arrival> arrivals, bool repeats) {
    start(*arrivals.back().from->getTerminator());
    const NodeId is_taken = any_taken(arrivals);
    builder_.effect(repeats ? Op::repeat : Op::leave, segments_.numbers.at(&target), {is_taken});
    for (const PHINode& phi : target.phis()) {
      builder_.origin.name = phi.getName();
      // The last iteration may as well write too, unless the old value is wanted after the loop.
      const bool is_free = repeats && !segments_.is_used_elsewhere(phi);
      values_.keep(phi, is_free ? builder_.constant(1, 1) : is_taken, merge(phi, arrivals));
    }
  }

  NodeId build(const Instruction& instruction, NodeId enable) {
    if (const auto* phi = dyn_cast<PHINode>(&instruction))
      return merge(*phi, arrivals_[phi->getParent()]);
    if (isa<LoadInst, StoreInst>(instruction))
      return build_access(instruction, enable);
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (const auto pipe = frontend::as_pipe_access(instruction))
      return build_pipe_access(*call, *pipe, enable);

    SmallVector<NodeId> operands;
    for (const Value* operand : call ? call->args() : instruction.operands())
      operands.push_back(values_.of(*operand));
    if (isa<ICmpInst>(instruction))
      use_real_addresses(instruction, operands);
    if (const auto node =
            build_operation(builder_, instruction, operands, evolution_.getDataLayout()))
      return *node;
    throw InternalError(fmt::format("the operation '{}' of line {} has no circuit",
                                    builder_.origin.operation.str(),
                                    position_of(builder_.origin.location).line));
  }

  /// Two buffers are separate objects here, but may be one to the host.
  void use_real_addresses(const Instruction& comparison, MutableArrayRef<NodeId> operands) {
    std::array<const Object*, 2> buffers{};
    for (auto [buffer, operand] : zip(buffers, comparison.operand_values())) {
      if (operand->getType()->isPointerTy())
        buffer = objects_.rooted_at(getUnderlyingObjectAggressive(operand));
      if (!buffer || buffer->kind != Object::Kind::buffer || buffers[0] == buffers[1])
        return;
    }
    for (auto [buffer, pointer] : zip(buffers, operands))
      pointer =
          builder_.add(values_.control(buffer->name, buffer->registers.offset, 64),
                       builder_.resize(builder_.slice(pointer, 0, buffer_offset_bits), 64, true));
  }

  unsigned add_access(Access access, const Instruction& instruction, const Object* object,
                      std::optional<FpgaSite> site) {
    if (site) {
      site->position = position_of(builder_.origin.location);
      access.site = kernel_.sites.size();
      kernel_.sites.push_back(*site);
    }
    accesses_.push_back({static_cast<unsigned>(kernel_.accesses.size()), &instruction, object});
    kernel_.accesses.push_back(access);
    return accesses_.back().access;
  }

  NodeId build_access(const Instruction& instruction, NodeId enable) {
    const NodeId pointer = values_.of(*getLoadStorePointerOperand(&instruction));
    const NodeId offset = builder_.slice(pointer, 0, buffer_offset_bits);
    const unsigned bytes = access_bytes(instruction);
    std::optional<NodeId> stored;
    if (isa<StoreInst>(instruction))
      stored = builder_.resize(values_.of(*instruction.getOperand(0)), 8 * bytes);

    NodeId result = builder_.constant(8 * bytes, 0);
    const auto targets = objects_.targets(instruction);
    for (const Object* object : targets) {
      const NodeId is_here =
          targets.size() == 1
              ? builder_.constant(1, 1)
              : builder_.equal(builder_.slice(pointer, buffer_offset_bits, object_bits),
                               builder_.constant(objects_.address_of(*object).extractBits(
                                   object_bits, buffer_offset_bits)));
      const auto new_access = [&](unsigned memory) {
        std::optional<FpgaSite> site;
        if (object->kind == Object::Kind::buffer)
          site = {.is_write = stored.has_value(), .bytes = bytes, .parameter = object->parameter};
        return add_access({.target = memory, .pattern = dependences_.pattern(instruction)},
                          instruction, object, site);
      };
      const NodeId own =
          object->kind == Object::Kind::parameter
              ? pick_bytes(
                    builder_,
                    values_.control(object->name, object->registers.offset, 8 * object->bytes),
                    offset, bytes)
              : access_words(builder_,
                             {*object, builder_.both(enable, is_here), offset, bytes, stored},
                             kernel_.memories, new_access);
      if (!stored)
        result = object == targets.front() ? own : builder_.select(is_here, own, result);
    }
    return builder_.resize(
        result, evolution_.getDataLayout().getTypeSizeInBits(getLoadStoreType(&instruction)));
  }

  NodeId build_pipe_access(const CallInst& call, const frontend::PipeAccess& pipe, NodeId enable) {
    const auto is_same = [&](const FpgaPipe& end) {
      return end.name == pipe.name && end.is_output == pipe.is_write;
    };
    const unsigned number = find_if(kernel_.pipes, is_same) - kernel_.pipes.begin();
    if (number == kernel_.pipes.size())
      kernel_.pipes.push_back(
          {.name = pipe.name, .is_output = pipe.is_write, .bits = pipe.bits, .depth = pipe.depth});
    const unsigned access =
        add_access({.target = number, .blocks = pipe.blocks}, call, nullptr,
                   FpgaSite{.is_write = pipe.is_write, .bytes = pipe.bits / 8, .pipe = number});
    const unsigned status = pipe.blocks ? 0 : 1;
    return pipe.is_write ? builder_.effect(Op::send, access,
                                           {enable, values_.of(*call.getArgOperand(0))}, status)
                         : builder_.effect(Op::receive, access, {enable}, pipe.bits + status);
  }

  /// Enough to tell the objects of any kernel apart.
  static constexpr unsigned object_bits = 16;

  Kernel& kernel_;
  const Objects& objects_;
  const OperationNames& names_;
  const LoopInfo& loops_;
  const DominatorTree& dominators_;
  ScalarEvolution& evolution_;
  const Segments segments_;
  Dependences dependences_;
  Values values_;
  Builder& builder_ = values_.builder;
  MapVector<const BasicBlock*, SmallVector<Arrival, 2>> arrivals_;
  std::vector<SourceAccess> accesses_;
};

} // namespace

OperationNames name_operations(Function& function) {
  OperationNames names;
  const auto is_float = [](const Value* value) { return value->getType()->isFloatingPointTy(); };
  for (Instruction& instruction : instructions(function)) {
    const bool is_expanded =
        instruction.isIntDivRem() ||
        (isa<BinaryOperator, CallInst, CastInst, CmpInst>(instruction) &&
         (is_float(&instruction) || any_of(instruction.operand_values(), is_float)));
    if (!is_expanded || !instruction.getDebugLoc())
      continue;
    const DILocation* own = instruction.getDebugLoc()->cloneWithDiscriminator(names.size() + 1);
    instruction.setDebugLoc(own);
    names[own] = operation_name(instruction);
  }
  return names;
}

void translate(Function& function, FunctionAnalysisManager& analyses,
               const Translation& translation, Kernel& kernel) {
  Translator(function, analyses, translation, kernel).run();
}

} // namespace headrace::fpga
