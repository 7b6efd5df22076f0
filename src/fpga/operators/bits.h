#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>
#include <initializer_list>

namespace headrace::fpga {

/// An integer value of any width. Its operators emit instructions, so that a circuit reads as the
/// arithmetic that it does. Operands have equal widths, and comparisons are unsigned.
class Bits {
public:
  Bits(llvm::IRBuilderBase& builder, llvm::Value* value) : builder_(&builder), value_(value) {}

  [[nodiscard]] llvm::Value* value() const { return value_; }
  [[nodiscard]] unsigned width() const { return value_->getType()->getIntegerBitWidth(); }

  [[nodiscard]] Bits constant(const llvm::APInt& number) const;
  /// As wide as this.
  [[nodiscard]] Bits constant(std::int64_t number) const;
  [[nodiscard]] Bits zeros(unsigned count) const { return constant(llvm::APInt(count, 0)); }

  [[nodiscard]] Bits slice(unsigned lowest, unsigned count) const;
  [[nodiscard]] Bits bit(unsigned index) const { return slice(index, 1); }
  [[nodiscard]] Bits high(unsigned count) const { return slice(width() - count, count); }
  /// Cut, or extended with zeros.
  [[nodiscard]] Bits resized(unsigned count) const;
  [[nodiscard]] Bits sign_extended(unsigned count) const;
  /// With zeros below it, up to `count` bits in all.
  [[nodiscard]] Bits padded(unsigned count) const;

  [[nodiscard]] Bits any() const { return ~equals(0); }
  [[nodiscard]] Bits equals(Bits other) const { return compare(llvm::CmpInst::ICMP_EQ, other); }
  [[nodiscard]] Bits equals(std::int64_t number) const { return equals(constant(number)); }
  [[nodiscard]] Bits is_negative() const { return high(1); }
  [[nodiscard]] Bits compare(llvm::CmpInst::Predicate predicate, Bits other) const;

  /// For a value that is not 0, in as few bits as that takes.
  [[nodiscard]] Bits leading_zeros() const;
  /// The amount must be less than the width, or the result unused.
  [[nodiscard]] Bits shifted_left(Bits amount) const;
  [[nodiscard]] Bits shifted_right(Bits amount) const;
  /// By any amount. The lowest bit is also set if a set bit was shifted out.
  [[nodiscard]] Bits shifted_right_sticky(Bits amount) const;

  /// If this one bit is set, and if it is not.
  [[nodiscard]] Bits choose(Bits if_set, Bits if_clear) const;
  [[nodiscard]] Bits negated_if(Bits condition) const;

  friend Bits operator+(Bits a, Bits b) { return a.apply(llvm::Instruction::Add, b); }
  friend Bits operator-(Bits a, Bits b) { return a.apply(llvm::Instruction::Sub, b); }
  friend Bits operator*(Bits a, Bits b) { return a.apply(llvm::Instruction::Mul, b); }
  friend Bits operator&(Bits a, Bits b) { return a.apply(llvm::Instruction::And, b); }
  friend Bits operator|(Bits a, Bits b) { return a.apply(llvm::Instruction::Or, b); }
  friend Bits operator^(Bits a, Bits b) { return a.apply(llvm::Instruction::Xor, b); }
  friend Bits operator~(Bits a) { return a ^ a.constant(-1); }
  friend Bits operator+(Bits a, std::int64_t b) { return a + a.constant(b); }
  friend Bits operator-(std::int64_t a, Bits b) { return b.constant(a) - b; }
  friend Bits operator<(Bits a, Bits b) { return a.compare(llvm::CmpInst::ICMP_ULT, b); }
  friend Bits operator<(Bits a, std::int64_t b) { return a < a.constant(b); }

private:
  [[nodiscard]] Bits with(llvm::Value* value) const { return {*builder_, value}; }
  [[nodiscard]] Bits apply(llvm::Instruction::BinaryOps operation, Bits other) const;
  [[nodiscard]] Bits as_shift(Bits amount) const;

  llvm::IRBuilderBase* builder_;
  llvm::Value* value_;
};

/// The first part is the highest.
Bits concatenate(std::initializer_list<Bits> parts);

} // namespace headrace::fpga
