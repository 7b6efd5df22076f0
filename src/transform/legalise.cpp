#include "transform/legalise.h"

#include "support/error.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace headrace::transform {

void make_division_total(Function& function) {
  for (Instruction& division : make_early_inc_range(instructions(function))) {
    if (!division.isIntDivRem() || isSafeToSpeculativelyExecute(&division))
      continue;
    IRBuilder<> builder(&division);
    Value* dividend = division.getOperand(0);
    Value* divisor = division.getOperand(1);
    Constant* one = ConstantInt::get(division.getType(), 1);
    const auto opcode = cast<BinaryOperator>(division).getOpcode();
    Value* result = nullptr;
    if (opcode == Instruction::UDiv || opcode == Instruction::URem) {
      result = builder.CreateBinOp(opcode, dividend,
                                   builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
    } else {
      // Dividing by -1 can overflow, and like dividing by 0 it becomes a multiplication.
      Value* is_special = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
      result =
          builder.CreateBinOp(opcode, dividend, builder.CreateSelect(is_special, one, divisor));
      if (opcode == Instruction::SDiv)
        result = builder.CreateSelect(is_special, builder.CreateMul(dividend, divisor), result);
    }
    division.replaceAllUsesWith(result);
    division.eraseFromParent();
  }
}

void make_conversions_total(Function& function) {
  for (Instruction& conversion : make_early_inc_range(instructions(function))) {
    if (!isa<FPToSIInst, FPToUIInst>(conversion))
      continue;
    IRBuilder<> builder(&conversion);
    Type* type = conversion.getType();
    Value* whole =
        type->getScalarSizeInBits() < 32
            ? builder.CreateFPToSI(conversion.getOperand(0), type->getWithNewBitWidth(32))
            : builder.Insert(conversion.clone());
    conversion.replaceAllUsesWith(builder.CreateTrunc(builder.CreateFreeze(whole), type));
    conversion.eraseFromParent();
  }
}

void copy_changed_structs(Function& kernel, const std::vector<bool>& writes) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  for (Argument& parameter : kernel.args()) {
    if (!parameter.hasByValAttr() || !writes[parameter.getArgNo()])
      continue;
    AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, copy->getAlign(),
                         *copy->getAllocationSize(kernel.getDataLayout()));
  }
}

void outline_exchanges(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
    if (!exchange)
      continue;
    const SmallVector<Value*> operands(exchange->operand_values());
    Type* type = operands[1]->getType();
    Function* outlined =
        Function::Create(FunctionType::get(type, {operands[0]->getType(), type, type}, false),
                         GlobalValue::InternalLinkage, "exchange", function.getParent());
    outlined->setDoesNotThrow();
    outlined->setWillReturn();

    IRBuilder<> builder(exchange);
    Value* old = builder.CreateCall(outlined, operands);
    Value* pair = builder.CreateInsertValue(PoisonValue::get(exchange->getType()), old, 0);
    exchange->replaceAllUsesWith(
        builder.CreateInsertValue(pair, builder.CreateICmpEQ(old, operands[1]), 1));

    exchange->removeFromParent();
    exchange->setWeak(false);
    for (Argument& parameter : outlined->args())
      exchange->setOperand(parameter.getArgNo(), &parameter);
    IRBuilder<> body(BasicBlock::Create(function.getContext(), "", outlined));
    exchange->setDebugLoc({});
    body.CreateRet(body.CreateExtractValue(body.Insert(exchange), 0));
  }
}

void inline_calls(Function& caller) {
  for (bool found = true; found;) {
    SmallVector<CallInst*> calls;
    for (Instruction& instruction : instructions(caller))
      if (auto* call = dyn_cast<CallInst>(&instruction))
        if (!call->getCalledFunction()->isDeclaration())
          calls.push_back(call);
    found = !calls.empty();
    for (CallInst* call : calls) {
      InlineFunctionInfo unused;
      const InlineResult result = InlineFunction(*call, unused, false, nullptr, false);
      if (!result.isSuccess())
        throw InternalError(result.getFailureReason());
    }
  }
}

void remove_hints(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && call->isAssumeLikeIntrinsic() && call->use_empty())
      instruction.eraseFromParent();
    else
      instruction.setAAMetadata(AAMDNodes());
  }
}

} // namespace headrace::transform
