#include "transform/regions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace headrace::transform {
namespace {

/// Recomputing is worth this many scalar instructions, or a quarter as many on vectors.
constexpr int recompute_budget = 20;

const Align frame_alignment(64);

MDNode* tile_loop_id(LLVMContext& context) {
  return makePostTransformationMetadata(
      context, nullptr, {}, {MDNode::get(context, MDString::get(context, tile_loop_property))});
}

} // namespace

Regions::Regions(WideBuilder& builder, const std::array<Value*, 3>& group_size,
                 const GroupFacts& group, Value* frames)
    : builder_(builder), group_size_(group_size), group_(group), frames_(frames) {}

void Regions::open() {
  Region& region = regions_.emplace_back();
  region.block_before = builder_.GetInsertBlock();
  const auto enter = [&](const Twine& name) {
    BasicBlock* block = builder_.new_block(name);
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
    if (!region.first_block)
      region.first_block = block;
    return block;
  };
  for (const unsigned dimension : {2, 1, 0}) {
    Constant* zero = Constant::getNullValue(group_size_[dimension]->getType());
    region.position[dimension] = zero;
    if (group_.is_one_tile(builder_.shapes.tiling(), dimension))
      continue;
    BasicBlock* before = builder_.GetInsertBlock();
    enter("tiles" + Twine(dimension));
    PHINode* position = builder_.CreatePHI(zero->getType(), 2, "tile" + Twine(dimension));
    position->addIncoming(zero, before);
    region.position[dimension] = position;
    position_dimensions_[position] = dimension;
  }
  region.prologue = enter("prologue");
  enter("region");
  is_open_ = true;
}

void Regions::close() {
  const Region& region = regions_.back();
  const Size3 tile = builder_.shapes.tiling().tile();
  Function& function = *region.first_block->getParent();
  for (BasicBlock& block : make_range(region.first_block->getIterator(), function.end()))
    numbers_[&block] = regions_.size();
  for (const unsigned dimension : {0, 1, 2}) {
    auto* position = dyn_cast<PHINode>(region.position[dimension]);
    if (!position)
      continue;
    numbers_[builder_.GetInsertBlock()] = regions_.size();
    Value* step = ConstantInt::get(position->getType(), tile[dimension]);
    Value* next = builder_.CreateAdd(position, step, "", /*HasNUW=*/true, /*HasNSW=*/true);
    position->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = builder_.new_block("group");
    // Scalar evolution gathers the `<` tests of all earlier loops, in cubic time, but not `!=`.
    Value* end = group_size_[dimension];
    if (tile[dimension] > 1)
      end =
          builder_.CreateAnd(builder_.advance(end, tile[dimension] - 1), builder_.CreateNeg(step));
    builder_.CreateCondBr(builder_.CreateICmpNE(next, end), position->getParent(), after)
        ->setMetadata(LLVMContext::MD_loop, tile_loop_id(function.getContext()));
    builder_.SetInsertPoint(after);
  }
  is_open_ = false;
}

AllocaInst* Regions::variable(Type* type, bool is_shared) {
  AllocaInst* variable = builder_.allocate(type);
  variable->setAlignment(std::min(variable->getAlign(), frame_alignment));
  variables_[variable] = is_shared ? Storage::shared : Storage::per_tile;
  return variable;
}

AllocaInst* Regions::private_memory(std::uint64_t bytes, Align alignment) {
  AllocaInst* memory = builder_.allocate(ArrayType::get(builder_.getInt8Ty(), bytes));
  memory->setAlignment(std::max(alignment, frame_alignment));
  variables_[memory] = Storage::addressed;
  return memory;
}

Regions::RegionNumber Regions::region_of(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction ? numbers_.lookup(instruction->getParent()) : 0;
}

bool Regions::is_recomputable(const Value* value, RegionNumber number, int& budget) const {
  if (region_of(value) == 0 || position_dimensions_.contains(value))
    return true;
  const auto& instruction = *cast<Instruction>(value);
  if (const auto* load = dyn_cast<LoadInst>(value)) {
    auto* variable = dyn_cast<AllocaInst>(load->getOperand(0));
    budget -= recompute_budget * 3 / 4;
    return budget >= 0 && variables_.contains(variable) &&
           variables_.lookup(variable) <= (number == 0 ? Storage::shared : Storage::per_tile);
  }
  if (!isa<InsertElementInst>(value))
    budget -= value->getType()->isVectorTy() ? 4 : 1;
  const bool is_cheap = !instruction.isIntDivRem() && !isa<PHINode, FreezeInst>(value) &&
                        !value->getType()->isFPOrFPVectorTy() &&
                        !instruction.mayReadOrWriteMemory();
  return budget >= 0 && is_cheap && isSafeToSpeculativelyExecute(&instruction) &&
         all_of(instruction.operands(),
                [&](Value* each) { return is_recomputable(each, number, budget); });
}

AllocaInst* Regions::home_of(Instruction& value, bool is_shared) {
  AllocaInst*& home = homes_[is_shared][&value];
  if (!home) {
    home = variable(value.getType(), is_shared);
    home->setName(value.getName() + ".kept");
    new StoreInst(&value, home, false, home->getAlign(), *value.getInsertionPointAfterDef());
  }
  return home;
}

Value* Regions::import(Value* value, RegionNumber number, Instruction* user) {
  if (region_of(value) == 0 || region_of(value) == number)
    return value;
  Region* region = number == 0 ? nullptr : &regions_[number - 1];
  if (region && position_dimensions_.contains(value))
    return region->position[position_dimensions_.lookup(value)];
  if (Value* known = region ? region->imports.lookup(value) : nullptr)
    return known;

  auto& instruction = *cast<Instruction>(value);
  Instruction* place = region ? region->prologue->getTerminator() : user;
  Instruction* copy = nullptr;
  if (int budget = recompute_budget; is_recomputable(value, number, budget)) {
    copy = instruction.clone();
    for (Use& operand : copy->operands())
      operand.set(import(operand.get(), number, user));
    copy->insertBefore(place->getIterator());
  } else {
    AllocaInst* home = home_of(instruction, /*is_shared=*/number == 0);
    copy = new LoadInst(value->getType(), home, "", false, home->getAlign(), place->getIterator());
  }
  copy->setName(value->getName());
  if (region)
    region->imports[value] = copy;
  return copy;
}

void Regions::connect_regions() {
  SmallVector<Use*> crossings;
  for (Instruction& user : instructions(*builder_.GetInsertBlock()->getParent()))
    for (Use& use : user.operands())
      if (region_of(use.get()) != 0 && region_of(use.get()) != region_of(&user))
        crossings.push_back(&use);
  for (Use* use : crossings)
    use->set(import(use->get(), region_of(use->getUser()), cast<Instruction>(use->getUser())));
}

bool Regions::needs_frame(const AllocaInst& variable) const {
  const Storage storage = variables_.lookup(const_cast<AllocaInst*>(&variable));
  const auto region = [this](const User* user) { return region_of(user); };
  if (storage != Storage::per_tile)
    return storage == Storage::addressed && !variable.use_empty();
  return any_of(variable.users(), IsaPred<LoadInst>) &&
         !all_equal(map_range(variable.users(), region));
}

Value* Regions::tile_number(IRBuilder<>& builder, const Region& region) const {
  const Size3 tile = builder_.shapes.tiling().tile();
  Value* number = builder.getInt64(0);
  for (const unsigned dimension : {2, 1, 0}) {
    if (isa<Constant>(region.position[dimension]))
      continue;
    const auto in_tiles = [&](Value* items) {
      return builder.CreateLShr(builder.CreateZExt(items, builder.getInt64Ty()),
                                Log2_64(tile[dimension]));
    };
    Value* size = group_size_[dimension];
    Value* count =
        in_tiles(builder.CreateAdd(size, ConstantInt::get(size->getType(), tile[dimension] - 1)));
    number =
        builder.CreateAdd(builder.CreateMul(number, count), in_tiles(region.position[dimension]));
  }
  return number;
}

void Regions::move_to_frame(ArrayRef<AllocaInst*> variables, Frames& frames) {
  SmallVector<std::uint64_t> offsets;
  Align alignment = frame_alignment;
  for (const AllocaInst* variable : variables) {
    offsets.push_back(alignTo(frames.bytes, variable->getAlign()));
    frames.bytes = offsets.back() + *variable->getAllocationSize(variable->getDataLayout());
    alignment = std::max(alignment, variable->getAlign());
  }
  frames.bytes = alignTo(frames.bytes, alignment);

  DenseMap<RegionNumber, Instruction*> starts;
  const auto start_of = [&](RegionNumber number) {
    Instruction*& start = starts[number];
    if (!start) {
      IRBuilder<> builder(&regions_[number - 1].prologue->front());
      Value* tile =
          frames.per_tile ? tile_number(builder, regions_[number - 1]) : builder.getInt64(0);
      start = cast<Instruction>(builder.CreatePtrAdd(
          frames_, builder.CreateMul(tile, builder.getInt64(frames.bytes)), "frame"));
    }
    return start;
  };
  for (const auto [variable, offset] : zip(variables, offsets)) {
    for (Use& use : make_early_inc_range(variable->uses())) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<StoreInst>(user) && isa<UndefValue>(user->getOperand(0))) {
        user->eraseFromParent();
        continue;
      }
      Instruction* start = start_of(region_of(user));
      IRBuilder<> builder(start->getNextNode());
      use.set(builder.CreateInBoundsPtrAdd(start, builder.getInt64(offset)));
    }
    variable->eraseFromParent();
  }
}

void Regions::move_to_arrays(ArrayRef<AllocaInst*> variables, std::uint64_t tiles,
                             SmallVectorImpl<AllocaInst*>& counters) {
  // Counting the tiles takes no multiplier, where `tile_number` would.
  DenseMap<RegionNumber, Instruction*> numbers;
  const auto number_in = [&](RegionNumber place) {
    Instruction*& number = numbers[place];
    if (!number) {
      const Region& region = regions_[place - 1];
      AllocaInst* counter = counters.emplace_back(builder_.allocate(builder_.getInt32Ty(), "item"));
      IRBuilder<>(region.block_before->getTerminator()).CreateStore(builder_.getInt32(0), counter);
      IRBuilder<> builder(&region.prologue->front());
      number = builder.CreateLoad(builder.getInt32Ty(), counter);
      builder.CreateStore(builder.CreateAdd(number, builder.getInt32(1), "", true, true), counter);
    }
    return number;
  };
  for (AllocaInst* variable : variables) {
    const auto bytes = PowerOf2Ceil(*variable->getAllocationSize(variable->getDataLayout()));
    Type* element = ArrayType::get(builder_.getInt8Ty(), bytes);
    variable->setAllocatedType(ArrayType::get(element, tiles));
    for (Use& use : make_early_inc_range(variable->uses())) {
      Instruction* number = number_in(region_of(use.getUser()));
      use.set(IRBuilder<>(number->getNextNode()).CreateInBoundsGEP(element, variable, number));
    }
  }
}

Regions::Frames Regions::finish(std::uint64_t tiles_in_arrays) {
  Function& function = *builder_.GetInsertBlock()->getParent();
  connect_regions();
  // A load whose users all read the variable for themselves must not keep it in the frame.
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (isa<LoadInst>(instruction) && isInstructionTriviallyDead(&instruction))
      instruction.eraseFromParent();

  SmallVector<AllocaInst*> in_frame;
  SmallVector<AllocaInst*> in_registers;
  for (AllocaInst* variable : make_first_range(variables_))
    (needs_frame(*variable) ? in_frame : in_registers).push_back(variable);
  Frames frames{.per_tile = regions_.size() > 1};
  if (tiles_in_arrays == 0)
    move_to_frame(in_frame, frames);
  else if (frames.per_tile)
    move_to_arrays(in_frame, tiles_in_arrays, in_registers);

  removeUnreachableBlocks(function);
  DominatorTree dominators(function);
  PromoteMemToReg(in_registers, dominators);
  return frames;
}

} // namespace headrace::transform
