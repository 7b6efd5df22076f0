#include "gpu/entry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::gpu {
namespace {

using frontend::Primitive;
using Registers = std::array<Intrinsic::ID, 3>;

constexpr Registers thread_index{Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                 Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                 Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Registers block_size{Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                               Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                               Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Registers block_index{Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

std::string entry_name(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  const bool is_reserved =
      is_contained({"_", "A7", "WARP_SZ", "function_name", "inlined_at"}, name);
  return is_reserved ? "_" + name : name;
}

bool is_local_pointer(const Type* type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == frontend::local_space;
}

Function& declare_entry(const transform::WorkItem& item, AttributeList own,
                        const std::string& name) {
  Function& body = *item.function;
  LLVMContext& context = body.getContext();
  SmallVector<Type*> types;
  for (Type* type : body.getFunctionType()->params().take_front(item.own_parameters))
    types.push_back(is_local_pointer(type) ? Type::getInt32Ty(context) : type);
  types.push_back(PointerType::getUnqual(context));

  body.setName("");
  Function& entry = *Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                      GlobalValue::ExternalLinkage, name, body.getParent());
  entry.setCallingConv(CallingConv::PTX_Kernel);
  entry.setDoesNotThrow();
  entry.setConvergent();
  for (unsigned number = 0; number < item.own_parameters; ++number) {
    if (!types[number]->isPointerTy())
      continue;
    AttrBuilder facts(context);
    if (Type* record = own.getParamByValType(number)) {
      facts.addByValAttr(record).addAlignmentAttr(own.getParamAlignment(number));
    } else {
      const llvm::Argument& buffer = *body.getArg(number);
      facts.addAlignmentAttr(buffer.getParamAlign());
      if (buffer.hasNoAliasAttr())
        facts.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    }
    entry.addParamAttrs(number, facts);
  }
  Type* launch = ArrayType::get(Type::getInt8Ty(context), sizeof(GpuLaunch));
  entry.addParamAttrs(item.own_parameters,
                      AttrBuilder(context).addByValAttr(launch).addAlignmentAttr(8));
  return entry;
}

/// The assembler then takes no more registers than such a block can have.
void declare_block_size(Function& entry, const GpuRequest& request) {
  const auto& [x, y, z] = request.facts.local_size;
  if (x && y && z)
    entry.addFnAttr("nvvm.reqntid", fmt::format("{},{},{}", *x, *y, *z));
  else if (request.largest_block != 0)
    entry.addFnAttr("nvvm.maxntid", std::to_string(request.largest_block));
}

void lower_barriers(Function& entry) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (!transform::is_barrier(instruction))
      continue;
    IRBuilder<> builder(&instruction);
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
    instruction.eraseFromParent();
  }
}

/// The start of an entry, which works out all that its work-item takes as parameters.
class Prologue {
public:
  Prologue(const transform::WorkItem& item, Function& entry, const LaunchFacts& facts)
      : item_(item), entry_(entry), facts_(facts),
        builder_(BasicBlock::Create(entry.getContext(), "", &entry)),
        index_(item.local_id(0)->getType()),
        shared_(new GlobalVariable(*entry.getParent(), ArrayType::get(builder_.getInt8Ty(), 0),
                                   false, GlobalValue::ExternalLinkage, nullptr, "local$memory",
                                   nullptr, GlobalValue::NotThreadLocal, frontend::local_space)) {
    shared_->setAlignment(Align(gpu_local_alignment));
  }

  Entry build(GpuCode& code) {
    Instruction* zero = field(builder_.getInt32Ty(), offsetof(GpuLaunch, zero));
    bind_own_parameters();
    place_local_variables(code);
    Value* is_in_range = builder_.getTrue();
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      Value* position = bind_ids(dimension);
      if (!code.sees_groups && !blocks_divide_range(dimension))
        is_in_range = builder_.CreateAnd(
            builder_.CreateICmpULT(position, answer({Primitive::global_size, dimension})),
            is_in_range);
    }
    for (const auto [number, query] : enumerate(item_.queries))
      item_.query(number)->replaceAllUsesWith(answer(query));
    take_body(is_in_range);
    return {&entry_, zero};
  }

private:
  void bind_own_parameters() {
    for (unsigned number = 0; number < item_.own_parameters; ++number) {
      llvm::Argument* parameter = item_.function->getArg(number);
      Value* given = entry_.getArg(number);
      if (is_local_pointer(parameter->getType()))
        given = builder_.CreateInBoundsPtrAdd(
            shared_, builder_.CreateZExt(builder_.CreateAnd(given, -gpu_local_alignment),
                                         builder_.getInt64Ty()));
      parameter->replaceAllUsesWith(given);
    }
  }

  /// They are all in dynamic shared memory, since the static kind ends at 48 KiB.
  void place_local_variables(GpuCode& code) {
    for (const auto [number, variable] : enumerate(item_.locals)) {
      const bool is_large = variable.size >= gpu_local_alignment;
      const Align alignment =
          std::max(variable.alignment, Align(is_large ? gpu_local_alignment : 1));
      shared_->setAlignment(std::max(*shared_->getAlign(), alignment));
      code.local_bytes = alignTo(code.local_bytes, alignment);
      item_.function->getArg(item_.own_parameters + number)
          ->replaceAllUsesWith(
              builder_.CreateInBoundsPtrAdd(shared_, builder_.getInt64(code.local_bytes)));
      code.local_bytes += variable.size;
    }
  }

  /// Returns the global id without the offset.
  Value* bind_ids(unsigned dimension) {
    Value* local = answer({Primitive::local_id, dimension});
    Value* position =
        builder_.CreateNUWAdd(builder_.CreateNUWMul(answer({Primitive::group_id, dimension}),
                                                    answer({Primitive::local_size, dimension})),
                              local);
    item_.local_id(dimension)->replaceAllUsesWith(local);
    item_.global_id(dimension)->replaceAllUsesWith(
        builder_.CreateAdd(position, answer({Primitive::global_offset, dimension})));
    return position;
  }

  void take_body(Value* is_in_range) {
    BasicBlock& start = item_.function->getEntryBlock();
    BasicBlock& prologue = entry_.getEntryBlock();
    // Only those of the first block have a fixed place in the frame.
    for (Instruction& instruction : make_early_inc_range(start))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(prologue.begin());
    entry_.splice(entry_.end(), item_.function);
    BasicBlock* beyond = BasicBlock::Create(entry_.getContext(), "beyond", &entry_);
    builder_.CreateCondBr(is_in_range, &start, beyond);
    IRBuilder<>(beyond).CreateRetVoid();
  }

  Value* answer(frontend::PrimitiveCall query) {
    const unsigned d = query.dimension;
    const auto size = [&](std::size_t offset, LaunchFacts::Known known) -> Value* {
      if (known)
        return ConstantInt::get(index_, *known);
      return field(index_, offset + d * sizeof(std::uint64_t));
    };
    switch (query.primitive) {
    case Primitive::local_id:
      return facts_.local_size[d] == 1 ? ConstantInt::get(index_, 0) : special(thread_index[d]);
    case Primitive::local_size:
      return facts_.local_size[d] ? size(0, facts_.local_size[d]) : special(block_size[d]);
    case Primitive::group_id:
      return builder_.CreateNUWAdd(special(block_index[d]),
                                   size(offsetof(GpuLaunch, first_group),
                                        fits_one_grid(d) ? LaunchFacts::Known(0) : std::nullopt));
    case Primitive::global_size:
      return size(offsetof(GpuLaunch, global_size), facts_.global_size[d]);
    case Primitive::global_offset:
      return size(offsetof(GpuLaunch, global_offset), facts_.global_offset[d]);
    case Primitive::group_count:
      return size(offsetof(GpuLaunch, group_count), std::nullopt);
    case Primitive::print_buffer:
      return field(builder_.getPtrTy(frontend::global_space), offsetof(GpuLaunch, print_buffer));
    default:
      return field(index_, offsetof(GpuLaunch, dimensions));
    }
  }

  [[nodiscard]] bool fits_one_grid(unsigned d) const {
    const std::uint64_t items =
        facts_.global_size[d].value_or(facts_.is_small ? small_range_limit : UINT64_MAX);
    return divideCeil(items, facts_.local_size[d].value_or(1)) <= gpu_grid_limit[d];
  }

  [[nodiscard]] bool blocks_divide_range(unsigned d) const {
    const LaunchFacts::Known global = facts_.global_size[d];
    const LaunchFacts::Known local = facts_.local_size[d];
    return global && local && *global % *local == 0;
  }

  Value* special(Intrinsic::ID name) {
    return builder_.CreateZExt(builder_.CreateIntrinsic(name, {}), index_);
  }

  /// A narrow type reads the low part.
  Instruction* field(Type* type, std::size_t offset) {
    Value* launch = entry_.getArg(item_.own_parameters);
    return builder_.CreateLoad(type,
                               builder_.CreateInBoundsPtrAdd(launch, builder_.getInt64(offset)));
  }

  const transform::WorkItem& item_;
  Function& entry_;
  const LaunchFacts& facts_;
  IRBuilder<> builder_;
  Type* index_;
  GlobalVariable* shared_;
};

} // namespace

Entry make_entry(const transform::WorkItem& item, AttributeList own, const GpuRequest& request,
                 GpuCode& code) {
  code.entry = entry_name(request.kernel);
  Function& function = declare_entry(item, own, code.entry);
  declare_block_size(function, request);
  const Entry entry = Prologue(item, function, request.facts).build(code);
  item.function->eraseFromParent();
  lower_barriers(function);
  return entry;
}

void trim_launch(Function& entry) {
  llvm::Argument& launch = *entry.getArg(entry.arg_size() - 1);
  std::uint64_t last = 0;
  for (const User* field : launch.users())
    if (isa<GetElementPtrInst>(field))
      last = std::max(last, cast<ConstantInt>(field->getOperand(1))->getZExtValue());
  LLVMContext& context = entry.getContext();
  launch.addAttr(Attribute::getWithByValType(
      context, ArrayType::get(Type::getInt8Ty(context), last + sizeof(std::uint64_t))));
}

} // namespace headrace::gpu
