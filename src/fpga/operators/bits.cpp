#include "fpga/operators/bits.h"

namespace headrace::fpga {

Bits Bits::constant(const llvm::APInt& number) const {
  return with(builder_->getInt(number));
}

Bits Bits::constant(std::int64_t number) const {
  return constant(llvm::APInt(64, number).sextOrTrunc(width()));
}

Bits Bits::slice(unsigned lowest, unsigned count) const {
  return apply(llvm::Instruction::LShr, constant(lowest)).resized(count);
}

Bits Bits::resized(unsigned count) const {
  return with(builder_->CreateZExtOrTrunc(value_, builder_->getIntNTy(count)));
}

Bits Bits::sign_extended(unsigned count) const {
  return with(builder_->CreateSExtOrTrunc(value_, builder_->getIntNTy(count)));
}

Bits Bits::padded(unsigned count) const {
  const Bits wide = resized(count);
  return wide.apply(llvm::Instruction::Shl, wide.constant(count - width()));
}

Bits Bits::compare(llvm::CmpInst::Predicate predicate, Bits other) const {
  return with(builder_->CreateICmp(predicate, value_, other.value_));
}

Bits Bits::leading_zeros() const {
  return with(builder_->CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, value_, builder_->getFalse()))
      .resized(std::max(llvm::Log2_32_Ceil(width()), 1U));
}

/// A shifter has a stage for each bit of its amount.
Bits Bits::as_shift(Bits amount) const {
  return amount.resized(std::max(llvm::Log2_32_Ceil(width()), 1U)).resized(width());
}

Bits Bits::shifted_left(Bits amount) const {
  return apply(llvm::Instruction::Shl, as_shift(amount));
}

Bits Bits::shifted_right(Bits amount) const {
  return apply(llvm::Instruction::LShr, as_shift(amount));
}

Bits Bits::shifted_right_sticky(Bits amount) const {
  const Bits lost = *this & ~constant(-1).shifted_left(amount);
  const Bits is_partial = amount.resized(std::max(amount.width(), 8U)) < width();
  return is_partial.choose(shifted_right(amount) | lost.any().resized(width()),
                           any().resized(width()));
}

Bits Bits::choose(Bits if_set, Bits if_clear) const {
  return with(builder_->CreateSelect(value_, if_set.value_, if_clear.value_));
}

Bits Bits::negated_if(Bits condition) const {
  return condition.choose(0 - *this, *this);
}

Bits Bits::apply(llvm::Instruction::BinaryOps operation, Bits other) const {
  return with(builder_->CreateBinOp(operation, value_, other.value_));
}

Bits concatenate(std::initializer_list<Bits> parts) {
  Bits whole = *parts.begin();
  for (const Bits part : llvm::drop_begin(parts)) {
    const unsigned width = whole.width() + part.width();
    whole = whole.padded(width) | part.resized(width);
  }
  return whole;
}

} // namespace headrace::fpga
