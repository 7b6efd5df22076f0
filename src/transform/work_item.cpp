#include "transform/work_item.h"

#include "transform/buffer_alias.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace headrace::transform {
namespace {

using frontend::Primitive;
using frontend::PrimitiveCall;

struct Bounds {
  std::uint64_t least;
  std::uint64_t most;
};

Bounds bounds_of(PrimitiveCall call, const LaunchFacts& facts) {
  const std::uint64_t limit = facts.is_small ? small_range_limit : UINT64_MAX;
  const auto known_or = [](LaunchFacts::Known known, Bounds otherwise) {
    return known ? Bounds{*known, *known} : otherwise;
  };
  const Bounds global = known_or(facts.global_size[call.dimension], {1, limit});
  const Bounds local = known_or(facts.local_size[call.dimension], {1, global.most});
  const Bounds offset = known_or(facts.global_offset[call.dimension], {0, limit - 1});
  const Bounds groups{std::max<std::uint64_t>(global.least / local.most, 1),
                      global.most / local.least};
  switch (call.primitive) {
  case Primitive::global_id:
    return {offset.least, std::min(SaturatingAdd(offset.most, global.most), limit) - 1};
  case Primitive::local_id:
    return {0, local.most - 1};
  case Primitive::group_id:
    return {0, groups.most - 1};
  case Primitive::global_size:
    return global;
  case Primitive::local_size:
    return local;
  case Primitive::group_count:
    return groups;
  case Primitive::global_offset:
    return offset;
  default:
    return {1, 3};
  }
}

bool is_id(PrimitiveCall call) {
  return call.primitive == Primitive::local_id || call.primitive == Primitive::global_id;
}

unsigned index_of(std::vector<PrimitiveCall>& queries, PrimitiveCall call) {
  const auto found = find_if(queries, [&](PrimitiveCall other) {
    return other.primitive == call.primitive && other.dimension == call.dimension;
  });
  if (found != queries.end())
    return found - queries.begin();
  queries.push_back(call);
  return queries.size() - 1;
}

std::vector<GlobalVariable*> local_variables(Function& kernel) {
  std::vector<GlobalVariable*> locals;
  for (GlobalVariable& variable : kernel.getParent()->globals()) {
    if (variable.getAddressSpace() != frontend::local_space)
      continue;
    variable.removeDeadConstantUsers();
    convertUsersOfConstantsToInstructions({&variable}, &kernel);
    if (!variable.use_empty())
      locals.push_back(&variable);
  }
  return locals;
}

void move_own_parameters(Function& kernel, Function& item, const LaunchFacts& facts) {
  for (llvm::Argument& old : kernel.args()) {
    llvm::Argument* parameter = item.getArg(old.getArgNo());
    parameter->takeName(&old);
    const bool known = !facts.scalars.empty() && facts.scalars[old.getArgNo()];
    if (known && old.getType()->isIntegerTy()) {
      old.replaceAllUsesWith(ConstantInt::get(old.getType(), *facts.scalars[old.getArgNo()]));
      continue;
    }
    old.replaceAllUsesWith(parameter);
    if (!old.getType()->isPointerTy())
      continue;
    const bool is_local = old.getType()->getPointerAddressSpace() == frontend::local_space;
    if (facts.distinct_buffers || is_local || old.hasByValAttr())
      mark_distinct(*parameter);
    // Nothing writes a struct parameter, and knowing so lets LLVM drop the copies of it.
    if (old.hasByValAttr()) {
      const auto size = kernel.getDataLayout().getTypeAllocSize(old.getParamByValType());
      item.addParamAttrs(parameter->getArgNo(), AttrBuilder(kernel.getContext())
                                                    .addAttribute(Attribute::NoAlias)
                                                    .addAttribute(Attribute::ReadOnly)
                                                    .addAlignmentAttr(old.getParamAlign())
                                                    .addDereferenceableAttr(size));
    }
  }
}

void answer(CallInst& call, PrimitiveCall question, llvm::Argument& parameter,
            const LaunchFacts& facts) {
  Value* value = &parameter;
  if (parameter.getType()->isIntegerTy()) {
    const auto [least, most] = bounds_of(question, facts);
    const unsigned bits = parameter.getType()->getIntegerBitWidth();
    if (least == most) {
      value = ConstantInt::get(call.getType(), least);
    } else {
      const ConstantRange range(APInt(bits, least), APInt(bits, most) + 1);
      parameter.addAttr(Attribute::get(call.getContext(), Attribute::Range, range));
      value = IRBuilder<>(&call).CreateZExt(&parameter, call.getType(), "", /*IsNonNeg=*/true);
    }
  }
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
}

} // namespace

bool is_barrier(const Value& value) {
  const auto call = frontend::as_primitive(value);
  return call && call->primitive == Primitive::barrier;
}

void assume_required_group_size(const Function& kernel, LaunchFacts& facts) {
  if (const MDNode* required = kernel.getMetadata("reqd_work_group_size"))
    for (auto [size, given] : zip(facts.local_size, required->operands()))
      size = mdconst::extract<ConstantInt>(given)->getZExtValue();
}

WorkItem specialise(Function& kernel, const LaunchFacts& facts) {
  LLVMContext& context = kernel.getContext();
  WorkItem item;
  item.own_parameters = kernel.arg_size();
  SmallVector<Type*> types(kernel.getFunctionType()->params());

  const std::vector<GlobalVariable*> locals = local_variables(kernel);
  for (GlobalVariable* local : locals) {
    const DataLayout& layout = kernel.getDataLayout();
    item.locals.push_back(
        {layout.getTypeAllocSize(local->getValueType()), layout.getPreferredAlign(local)});
    types.push_back(local->getType());
  }

  Type* index = Type::getIntNTy(context, facts.is_small ? 32 : 64);
  types.append(6, index);
  types.push_back(PointerType::getUnqual(context));

  SmallVector<std::pair<CallInst*, PrimitiveCall>> calls;
  for (Instruction& instruction : instructions(kernel)) {
    const auto call = frontend::as_primitive(instruction);
    if (!call || call->primitive == Primitive::barrier)
      continue;
    calls.emplace_back(cast<CallInst>(&instruction), *call);
    const size_t known = item.queries.size();
    if (!is_id(*call) && index_of(item.queries, *call) == known)
      types.push_back(instruction.getType()->isPointerTy() ? instruction.getType() : index);
  }

  item.function = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                   GlobalValue::ExternalLinkage, "", kernel.getParent());
  Function& function = *item.function;
  function.takeName(&kernel);
  function.addFnAttrs(AttrBuilder(context, kernel.getAttributes().getFnAttrs()));
  function.setSubprogram(kernel.getSubprogram());
  function.splice(function.end(), &kernel);
  move_own_parameters(kernel, function, facts);
  kernel.eraseFromParent();

  for (const auto [number, local] : enumerate(locals)) {
    llvm::Argument* parameter = function.getArg(item.own_parameters + number);
    parameter->takeName(local);
    parameter->addAttr(Attribute::getWithAlignment(context, item.locals[number].alignment));
    function.addDereferenceableParamAttr(parameter->getArgNo(), item.locals[number].size);
    mark_distinct(*parameter);
    local->replaceUsesWithIf(parameter, [](Use& use) { return isa<Instruction>(use.getUser()); });
    local->eraseFromParent();
  }
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    item.local_id(dimension)->setName("local_id" + Twine(dimension));
    item.global_id(dimension)->setName("global_id" + Twine(dimension));
  }
  item.frames()->setName("frames");
  mark_distinct(*item.frames());

  for (const auto [call, question] : calls) {
    if (question.primitive == Primitive::local_id)
      answer(*call, question, *item.local_id(question.dimension), facts);
    else if (question.primitive == Primitive::global_id)
      answer(*call, question, *item.global_id(question.dimension), facts);
    else
      answer(*call, question, *item.query(index_of(item.queries, question)), facts);
  }
  return item;
}

} // namespace headrace::transform
