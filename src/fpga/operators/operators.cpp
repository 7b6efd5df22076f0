#include "fpga/operators/operators.h"

#include "fpga/operators/division.h"
#include "fpga/operators/float_arithmetic.h"
#include "fpga/operators/float_conversions.h"

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace headrace::fpga {
namespace {

using llvm::Instruction;
using llvm::RoundingMode;
namespace Intrinsic = llvm::Intrinsic;

/// The circuit for one instruction.
class Expansion {
public:
  Expansion(llvm::IRBuilderBase& builder, Instruction& instruction)
      : builder_(builder), instruction_(instruction) {}

  /// None for an instruction that stays.
  std::optional<Bits> build() {
    switch (const unsigned opcode = instruction_.getOpcode()) {
    case Instruction::UDiv:
    case Instruction::SDiv:
      return division(opcode == Instruction::SDiv).quotient;
    case Instruction::URem:
    case Instruction::SRem:
      return division(opcode == Instruction::SRem).remainder;
    case Instruction::FNeg:
      return negated(real(0)).bits;
    case Instruction::FAdd:
      return add(real(0), real(1)).bits;
    case Instruction::FSub:
      return add(real(0), negated(real(1))).bits;
    case Instruction::FMul:
      return multiply(real(0), real(1)).bits;
    case Instruction::FDiv:
      return divide(real(0), real(1)).bits;
    case Instruction::FCmp:
      return compare(llvm::cast<llvm::FCmpInst>(instruction_).getPredicate(), real(0), real(1));
    case Instruction::FPExt:
    case Instruction::FPTrunc:
      return convert(real(0), format()).bits;
    case Instruction::UIToFP:
    case Instruction::SIToFP:
      return from_integer(integer(0), opcode == Instruction::SIToFP, format()).bits;
    case Instruction::FPToUI:
    case Instruction::FPToSI:
      return to_integer(real(0), width(), opcode == Instruction::FPToSI);
    default:
      const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction_);
      return call ? build_intrinsic(call->getIntrinsicID()) : std::nullopt;
    }
  }

private:
  std::optional<Bits> build_intrinsic(Intrinsic::ID id) {
    switch (id) {
    case Intrinsic::fma:
      return multiply_add(real(0), real(1), real(2)).bits;
    case Intrinsic::sqrt:
      return square_root(real(0)).bits;
    case Intrinsic::ldexp:
      return scale(real(0), integer(1)).bits;
    case Intrinsic::fabs:
      return real(0).magnitude().resized(width());
    case Intrinsic::copysign:
      return real(0).with_sign(real(1).sign()).bits;
    case Intrinsic::canonicalize:
      return integer(0);
    case Intrinsic::minnum:
    case Intrinsic::minimumnum:
      return extreme(real(0), real(1), false).bits;
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum:
      return extreme(real(0), real(1), true).bits;
    case Intrinsic::floor:
      return round_to_integral(real(0), RoundingMode::TowardNegative).bits;
    case Intrinsic::ceil:
      return round_to_integral(real(0), RoundingMode::TowardPositive).bits;
    case Intrinsic::trunc:
      return round_to_integral(real(0), RoundingMode::TowardZero).bits;
    case Intrinsic::round:
      return round_to_integral(real(0), RoundingMode::NearestTiesToAway).bits;
    case Intrinsic::rint:
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven:
      return round_to_integral(real(0), RoundingMode::NearestTiesToEven).bits;
    case Intrinsic::fptoui_sat:
    case Intrinsic::fptosi_sat:
      return to_integer(real(0), width(), id == Intrinsic::fptosi_sat);
    case Intrinsic::is_fpclass:
      return is_in_class(real(0), static_cast<llvm::FPClassTest>(
                                      llvm::cast<llvm::ConstantInt>(operand(1))->getZExtValue()));
    default:
      return std::nullopt;
    }
  }

  Division division(bool is_signed) {
    const auto [dividend_sign, dividend] = sign_and_magnitude(0, is_signed);
    const auto [divisor_sign, divisor] = sign_and_magnitude(1, is_signed);
    const auto [quotient, remainder] = divide_unsigned(dividend, divisor);
    return {quotient.resized(width()).negated_if(dividend_sign ^ divisor_sign),
            remainder.resized(width()).negated_if(dividend_sign)};
  }

  /// The magnitude has only the bits that can be set, since each costs a divider a stage.
  std::pair<Bits, Bits> sign_and_magnitude(unsigned index, bool is_signed) {
    const llvm::DataLayout& layout = instruction_.getDataLayout();
    const llvm::KnownBits known = llvm::computeKnownBits(operand(index), layout);
    const Bits value = integer(index);
    if (!is_signed || known.isNonNegative())
      return {value.zeros(1), value.resized(std::max(known.countMaxActiveBits(), 1U))};
    const Bits narrow = value.resized(llvm::ComputeMaxSignificantBits(operand(index), layout));
    return {narrow.is_negative(), narrow.negated_if(narrow.is_negative())};
  }

  static Float negated(Float a) { return a.with_sign(~a.sign()); }

  [[nodiscard]] llvm::Value* operand(unsigned index) const {
    return instruction_.getOperand(index);
  }
  [[nodiscard]] unsigned width() const { return instruction_.getType()->getScalarSizeInBits(); }
  [[nodiscard]] FloatFormat format() const { return FloatFormat(*instruction_.getType()); }

  Bits integer(unsigned index) {
    llvm::Type* type = builder_.getIntNTy(operand(index)->getType()->getScalarSizeInBits());
    return {builder_, builder_.CreateBitCast(operand(index), type)};
  }
  Float real(unsigned index) { return {FloatFormat(*operand(index)->getType()), integer(index)}; }

  llvm::IRBuilderBase& builder_;
  Instruction& instruction_;
};

} // namespace

void expand_operators(llvm::Function& function) {
  // The folder prunes each circuit for its constant operands.
  llvm::SmallVector<llvm::WeakVH> made;
  llvm::IRBuilder builder(
      function.getContext(), llvm::InstSimplifyFolder(function.getDataLayout()),
      llvm::IRBuilderCallbackInserter([&](Instruction* created) { made.emplace_back(created); }));

  // From the last, so that what is known of a divider's operands is still plain to see.
  const llvm::SmallVector<Instruction*> originals(
      llvm::make_pointer_range(llvm::instructions(function)));
  for (Instruction* instruction : llvm::reverse(originals)) {
    builder.SetInsertPoint(instruction);
    builder.SetCurrentDebugLocation(instruction->getDebugLoc());
    if (const std::optional<Bits> result = Expansion(builder, *instruction).build()) {
      llvm::Value* replacement = builder.CreateBitCast(result->value(), instruction->getType());
      if (llvm::isa<Instruction>(replacement) && !replacement->hasName())
        replacement->takeName(instruction);
      instruction->replaceAllUsesWith(replacement);
      instruction->eraseFromParent();
    }
  }

  // Only our own: an operand that is no longer needed may be a load that the caller knows of.
  for (const llvm::WeakVH& value : llvm::reverse(made))
    if (auto* unused = llvm::dyn_cast_or_null<Instruction>(value); unused && unused->use_empty())
      unused->eraseFromParent();
}

} // namespace headrace::fpga
