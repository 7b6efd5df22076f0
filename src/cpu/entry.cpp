#include "cpu/entry.h"

#include "support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace headrace::cpu {
namespace {

using frontend::Primitive;
using Triple3 = std::array<Value*, 3>;

class EntryBuilder {
public:
  EntryBuilder(const transform::WorkItem& wide, Function& entry)
      : wide_(wide), builder_(BasicBlock::Create(entry.getContext(), "entry", &entry)),
        launch_(entry.getArg(0)), box_(entry.getArg(1)), local_memory_(entry.getArg(2)),
        frames_(entry.getArg(3)) {}

  void build(const std::vector<bool>& is_struct, CpuCode& code) {
    SmallVector<Value*> arguments = own_arguments(is_struct, code);
    for (const auto& [size, alignment] : wide_.locals) {
      code.local_bytes = alignTo(code.local_bytes, std::max(alignment, Align(size >= 64 ? 64 : 1)));
      arguments.push_back(local_address(builder_.getInt64(code.local_bytes)));
      code.local_bytes += size;
    }
    const Triple3 begin = three(box_, offsetof(CpuBox, begin));
    const Triple3 end = three(box_, offsetof(CpuBox, end));
    local_size_ = three(launch_, offsetof(CpuLaunch, local_size));
    offset_ = three(launch_, offsetof(CpuLaunch, global_offset));
    if (code.sees_groups) {
      for_each_group(2, begin, end, arguments);
    } else {
      Triple3 size{};
      for (unsigned dimension = 0; dimension < 3; ++dimension)
        size[dimension] = builder_.CreateSub(end[dimension], begin[dimension]);
      call(arguments, size, begin);
    }
    builder_.CreateRetVoid();
  }

private:
  Value* at(Value* base, std::uint64_t offset) {
    return builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), base, offset);
  }

  Value* word(Value* base, std::uint64_t offset) {
    return builder_.CreateLoad(builder_.getInt64Ty(), at(base, offset));
  }

  Triple3 three(Value* base, std::uint64_t offset) {
    return {word(base, offset), word(base, offset + 8), word(base, offset + 16)};
  }

  Value* local_address(Value* offset) {
    return builder_.CreateAddrSpaceCast(builder_.CreatePtrAdd(local_memory_, offset),
                                        builder_.getPtrTy(frontend::local_space));
  }

  SmallVector<Value*> own_arguments(const std::vector<bool>& is_struct, const CpuCode& code) {
    Value* block =
        builder_.CreateLoad(builder_.getPtrTy(), at(launch_, offsetof(CpuLaunch, arguments)));
    SmallVector<Value*> arguments;
    for (const auto [number, offset] : enumerate(code.argument_offsets)) {
      Type* type = wide_.function->getArg(number)->getType();
      if (is_struct[number])
        arguments.push_back(at(block, offset));
      else if (type == builder_.getPtrTy(frontend::local_space))
        arguments.push_back(local_address(word(block, offset)));
      else
        arguments.push_back(builder_.CreateLoad(type, at(block, offset)));
    }
    return arguments;
  }

  void for_each_group(int dimension, const Triple3& begin, const Triple3& end,
                      const SmallVector<Value*>& arguments) {
    if (dimension < 0) {
      Triple3 first{};
      for (unsigned each = 0; each < 3; ++each)
        first[each] = builder_.CreateMul(group_[each], local_size_[each]);
      return call(arguments, local_size_, first);
    }
    Function* entry = builder_.GetInsertBlock()->getParent();
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* loop = BasicBlock::Create(entry->getContext(), "groups" + Twine(dimension), entry);
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    PHINode* group = builder_.CreatePHI(builder_.getInt64Ty(), 2, "group" + Twine(dimension));
    group_[dimension] = group;
    for_each_group(dimension - 1, begin, end, arguments);
    Value* next = builder_.CreateNUWAdd(group, builder_.getInt64(1));
    group->addIncoming(begin[dimension], before);
    group->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = BasicBlock::Create(entry->getContext(), "", entry);
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, end[dimension]), after, loop);
    builder_.SetInsertPoint(after);
  }

  Value* answer(frontend::PrimitiveCall query) {
    const std::uint64_t element = query.dimension * sizeof(std::uint64_t);
    switch (query.primitive) {
    case Primitive::group_id:
      return group_[query.dimension];
    case Primitive::local_size:
      return local_size_[query.dimension];
    case Primitive::global_offset:
      return offset_[query.dimension];
    case Primitive::global_size:
      return word(launch_, offsetof(CpuLaunch, global_size) + element);
    case Primitive::group_count:
      return word(launch_, offsetof(CpuLaunch, group_count) + element);
    case Primitive::dimensions:
      return word(launch_, offsetof(CpuLaunch, dimensions));
    case Primitive::print_buffer:
      return builder_.CreateLoad(builder_.getPtrTy(frontend::global_space),
                                 at(launch_, offsetof(CpuLaunch, print_buffer)));
    default:
      throw InternalError("a query about a work-item was left for its group to answer");
    }
  }

  void call(SmallVector<Value*> arguments, const Triple3& size, const Triple3& first) {
    const auto pass = [&](Value* value) {
      Type* type = wide_.function->getArg(arguments.size())->getType();
      arguments.push_back(builder_.CreateTrunc(value, type));
    };
    for_each(size, pass);
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      pass(builder_.CreateAdd(first[dimension], offset_[dimension]));
    pass(frames_);
    for (const frontend::PrimitiveCall query : wide_.queries)
      pass(answer(query));
    builder_.CreateCall(wide_.function, arguments);
  }

  const transform::WorkItem& wide_;
  IRBuilder<> builder_;
  Value* launch_;
  Value* box_;
  Value* local_memory_;
  Value* frames_;
  Triple3 local_size_{};
  Triple3 offset_{};
  Triple3 group_{};
};

} // namespace

std::vector<bool> lay_out_arguments(const Function& kernel, CpuCode& code) {
  const DataLayout& layout = kernel.getDataLayout();
  std::vector<bool> is_struct;
  for (const Argument& parameter : kernel.args()) {
    is_struct.push_back(parameter.hasByValAttr());
    Type* type = is_struct.back() ? parameter.getParamByValType() : parameter.getType();
    const Align own = is_struct.back() ? parameter.getParamAlign().valueOrOne() : Align(1);
    code.argument_offsets.push_back(
        alignTo(code.argument_bytes, std::max(own, layout.getPrefTypeAlign(type))));
    code.argument_bytes = code.argument_offsets.back() + layout.getTypeAllocSize(type);
  }
  return is_struct;
}

Function& add_entry(const transform::WorkItem& wide, const std::vector<bool>& is_struct,
                    CpuCode& code) {
  Function& group = *wide.function;
  LLVMContext& context = group.getContext();
  const SmallVector<Type*> pointers(4, PointerType::getUnqual(context));
  Function* entry = Function::Create(FunctionType::get(Type::getVoidTy(context), pointers, false),
                                     GlobalValue::ExternalLinkage, "", group.getParent());
  entry->addFnAttrs(AttrBuilder(context, group.getAttributes().getFnAttrs()));
  // The prefix keeps a kernel from taking the name of a function that the code calls.
  entry->setName("headrace_" + group.getName());
  EntryBuilder(wide, *entry).build(is_struct, code);
  return *entry;
}

} // namespace headrace::cpu
