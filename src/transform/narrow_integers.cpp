#include "transform/narrow_integers.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace headrace::transform {
namespace {

constexpr unsigned narrow_bits = 16;

bool fits(const ConstantRange& range, bool is_signed) {
  return (is_signed ? range.getMinSignedBits() : range.getActiveBits()) <= narrow_bits;
}

class Narrower {
public:
  void visit(Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    if (auto* test = dyn_cast<ICmpInst>(&instruction))
      return narrow_comparison(builder, *test);
    if (!instruction.getType()->isIntegerTy(32))
      return;
    if (isa<ZExtInst, SExtInst>(instruction))
      return note_extension(builder, cast<CastInst>(instruction));

    const auto is_narrow = [&](const Value* value) { return narrow_.contains(value); };
    if (none_of(instruction.operand_values(), is_narrow))
      return;
    const ConstantRange range = range_of_result(instruction);
    ranges_.try_emplace(&instruction, range);
    Value* result =
        fits(range, true) || fits(range, false) ? compute(builder, instruction) : nullptr;
    if (!result)
      return;
    Value* wide = builder.CreateIntCast(result, instruction.getType(), !fits(range, false));
    narrow_[wide] = result;
    ranges_.try_emplace(wide, range);
    instruction.replaceAllUsesWith(wide);
  }

private:
  [[nodiscard]] ConstantRange range_of(const Value* value) const {
    if (const auto* constant = dyn_cast<ConstantInt>(value))
      return constant->getValue();
    return ranges_.lookup_or(value, ConstantRange::getFull(value->getType()->getIntegerBitWidth()));
  }

  [[nodiscard]] ConstantRange range_of_result(const Instruction& instruction) const {
    const auto operand = [&](unsigned number) { return range_of(instruction.getOperand(number)); };
    if (const auto* operation = dyn_cast<BinaryOperator>(&instruction))
      return operand(0).binaryOp(operation->getOpcode(), operand(1));
    if (isa<SelectInst>(instruction))
      return operand(1).unionWith(operand(2));
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && (isa<MinMaxIntrinsic>(call) || call->getIntrinsicID() == Intrinsic::abs))
      return ConstantRange::intrinsic(call->getIntrinsicID(), {operand(0), operand(1)});
    return ConstantRange::getFull(32);
  }

  Value* low_bits(IRBuilder<>& builder, Value* value) const {
    Value* known = narrow_.lookup(value);
    return known ? known : builder.CreateTrunc(value, builder.getIntNTy(narrow_bits));
  }

  /// The narrow form of an instruction whose result fits, or null if it needs wider operands.
  Value* compute(IRBuilder<>& builder, Instruction& instruction) const {
    const auto low = [&](unsigned number) {
      return low_bits(builder, instruction.getOperand(number));
    };
    const auto operands_fit = [&](bool is_signed) {
      return fits(range_of(instruction.getOperand(0)), is_signed) &&
             fits(range_of(instruction.getOperand(1)), is_signed);
    };
    if (isa<SelectInst>(instruction)) {
      Value* chosen = low(1);
      return builder.CreateSelect(instruction.getOperand(0), chosen, low(2));
    }
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction)) {
      Value* first = low(0);
      return operands_fit(extreme->isSigned())
                 ? builder.CreateBinaryIntrinsic(extreme->getIntrinsicID(), first, low(1))
                 : nullptr;
    }
    if (isa<IntrinsicInst>(instruction))
      return operands_fit(true)
                 ? builder.CreateBinaryIntrinsic(Intrinsic::abs, low(0), builder.getFalse())
                 : nullptr;

    const auto opcode = cast<BinaryOperator>(instruction).getOpcode();
    const bool is_constant = isa<ConstantInt>(instruction.getOperand(1));
    if (instruction.isShift() &&
        range_of(instruction.getOperand(1)).getUnsignedMax().uge(narrow_bits))
      return nullptr;
    if (instruction.isIntDivRem() || opcode == Instruction::LShr || opcode == Instruction::AShr) {
      const bool is_signed =
          opcode == Instruction::AShr || opcode == Instruction::SDiv || opcode == Instruction::SRem;
      if (!is_constant || !operands_fit(is_signed))
        return nullptr;
    }
    Value* first = low(0);
    return builder.CreateBinOp(opcode, first, low(1));
  }

  void note_extension(IRBuilder<>& builder, CastInst& extension) {
    Value* source = extension.getOperand(0);
    const unsigned bits = source->getType()->getIntegerBitWidth();
    if (bits < 8 || bits > narrow_bits)
      return;
    ranges_.try_emplace(&extension, ConstantRange::getFull(bits).castOp(extension.getOpcode(), 32));
    narrow_[&extension] =
        builder.CreateIntCast(source, builder.getIntNTy(narrow_bits), isa<SExtInst>(extension));
  }

  void narrow_comparison(IRBuilder<>& builder, ICmpInst& test) {
    Value* left = test.getOperand(0);
    Value* right = test.getOperand(1);
    if (!narrow_.contains(left) || !fits(range_of(left), test.isSigned()) ||
        !fits(range_of(right), test.isSigned()))
      return;
    left = low_bits(builder, left);
    test.replaceAllUsesWith(
        builder.CreateICmp(test.getPredicate(), left, low_bits(builder, right)));
  }

  DenseMap<const Value*, ConstantRange> ranges_;
  DenseMap<const Value*, Value*> narrow_; ///< The low bits of 32-bit values.
};

} // namespace

void narrow_integers(Function& function) {
  Narrower narrower;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : *block) {
      narrower.visit(instruction);
      // A store of a narrowed value takes its low bits, with no detour through 32.
      auto* low = dyn_cast<TruncInst>(&instruction);
      auto* wide = low ? dyn_cast<CastInst>(low->getOperand(0)) : nullptr;
      if (isa_and_nonnull<ZExtInst, SExtInst>(wide) && wide->getSrcTy()->isIntegerTy(narrow_bits) &&
          low->getType()->getIntegerBitWidth() <= narrow_bits)
        low->replaceAllUsesWith(IRBuilder<>(low).CreateTrunc(wide->getOperand(0), low->getType()));
    }
  }
}

} // namespace headrace::transform
