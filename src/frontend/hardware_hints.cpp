#include "frontend/hardware_hints.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace headrace::frontend {
namespace {

constexpr llvm::StringLiteral loop_mark = "llvm.loop.pipeline.initiationinterval";
constexpr llvm::StringLiteral partition = "headrace.partition";

llvm::MDNode* as_metadata(llvm::LLVMContext& context, llvm::StringRef hint) {
  llvm::Type* integer =
      llvm::Type::getIntNTy(context, hint.starts_with("headrace.trips") ? 64 : 32);
  llvm::SmallVector<llvm::Metadata*> operands;
  for (const llvm::StringRef word : llvm::split(hint, ' ')) {
    if (std::uint64_t number = 0; llvm::to_integer(word, number, 10))
      operands.push_back(llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(integer, number)));
    else
      operands.push_back(llvm::MDString::get(context, word));
  }
  return llvm::MDNode::get(context, operands);
}

/// Returns whether the annotation is one of ours.
bool apply_annotation(llvm::Value& target, const llvm::Value* text) {
  llvm::StringRef hint;
  if (!llvm::getConstantStringInfo(text, hint) || !hint.starts_with(hint_prefix))
    return false;
  llvm::MDNode* arguments = as_metadata(target.getContext(), hint.split(' ').second);
  if (auto* function = llvm::dyn_cast<llvm::Function>(&target))
    function->addFnAttr(hint);
  else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&target))
    variable->setMetadata(partition, arguments);
  else if (auto* array = llvm::dyn_cast<llvm::AllocaInst>(&target))
    array->setMetadata(partition, arguments);
  return true;
}

/// Clang puts it among the properties that a loop is to have once it is unrolled or the like.
const llvm::MDNode* find_mark(const llvm::MDNode& node) {
  if (node.getOperand(0).equalsStr(loop_mark))
    return &node;
  for (const llvm::MDOperand& operand : llvm::drop_begin(node.operands()))
    if (const auto* property = llvm::dyn_cast<llvm::MDTuple>(operand.get());
        property && property->getNumOperands() > 0)
      if (const llvm::MDNode* mark = find_mark(*property))
        return mark;
  return nullptr;
}

llvm::MDNode* with_hints(llvm::MDNode& loop, const SourceHints& hints) {
  const llvm::MDNode* mark = find_mark(loop);
  if (!mark)
    return &loop;
  const std::uint64_t index =
      llvm::mdconst::extract<llvm::ConstantInt>(mark->getOperand(1))->getZExtValue() - 1;
  llvm::SmallVector<llvm::MDNode*> properties;
  for (const std::string& hint : hints.loops.at(index))
    properties.push_back(as_metadata(loop.getContext(), hint));
  return llvm::makePostTransformationMetadata(loop.getContext(), &loop,
                                              {loop_mark, "llvm.loop.unroll.followup"}, properties);
}

} // namespace

void lower_hints(llvm::Module& module, const SourceHints& hints) {
  if (const llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations"))
    for (const llvm::Value* operand : list->getInitializer()->operand_values())
      if (const auto* entry = llvm::dyn_cast<llvm::ConstantStruct>(operand))
        apply_annotation(*entry->getOperand(0)->stripPointerCasts(), entry->getOperand(1));

  // All back edges of a loop must keep one id.
  llvm::DenseMap<llvm::MDNode*, llvm::MDNode*> loops;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(instructions(function))) {
      if (llvm::MDNode* loop = instruction.getMetadata(llvm::LLVMContext::MD_loop)) {
        llvm::MDNode*& hinted = loops[loop];
        hinted = hinted ? hinted : with_hints(*loop, hints);
        instruction.setMetadata(llvm::LLVMContext::MD_loop, hinted);
      }
      const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      if (call && call->getIntrinsicID() == llvm::Intrinsic::var_annotation &&
          apply_annotation(*call->getArgOperand(0)->stripPointerCasts(), call->getArgOperand(1)))
        instruction.eraseFromParent();
    }
  }
}

void inherit_hints(llvm::Function& kernel, const llvm::Function& function) {
  for (const char* hint : {"headrace.dataflow", "headrace.pipeline_workitems"})
    if (function.hasFnAttribute(hint))
      kernel.addFnAttr(hint);
}

} // namespace headrace::frontend
