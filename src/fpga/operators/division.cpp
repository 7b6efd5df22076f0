#include "fpga/operators/division.h"

namespace headrace::fpga {
namespace {

/// One step of restoring division. The quotient has one bit.
Division subtract_if_fits(Bits value, Bits part) {
  const unsigned width = value.width();
  const Bits difference = value.resized(width + 1) - part.resized(width).resized(width + 1);
  Bits fits = ~difference.is_negative();
  if (part.width() > width)
    fits = fits & part.high(part.width() - width).equals(0);
  return {fits, fits.choose(difference.resized(width), value)};
}

Bits append(const std::optional<Bits>& high, Bits low) {
  return high ? concatenate({*high, low}) : low;
}

/// Granlund and Montgomery, "Division by invariant integers using multiplication", theorem 4.2.
Bits divide_by_constant(Bits dividend, const llvm::APInt& divisor) {
  const unsigned width = dividend.width();
  const unsigned wide = 2 * (width + divisor.getBitWidth()) + 2;
  const llvm::APInt wide_divisor = divisor.zext(wide);
  for (unsigned extra = 0;; ++extra) {
    const llvm::APInt power = llvm::APInt::getOneBitSet(wide, width + extra);
    const llvm::APInt factor =
        llvm::APIntOps::RoundingUDiv(power, wide_divisor, llvm::APInt::Rounding::UP);
    if ((factor * wide_divisor - power).ugt(llvm::APInt::getOneBitSet(wide, extra)))
      continue;
    const unsigned product_bits = width + std::max(factor.getActiveBits(), extra + 1);
    const Bits product =
        dividend.resized(product_bits) * dividend.constant(factor.trunc(product_bits));
    return product.slice(width + extra, width);
  }
}

} // namespace

Division divide_unsigned(Bits dividend, Bits divisor) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(divisor.value());
  if (constant && !constant->isZero()) {
    const Bits quotient = divide_by_constant(dividend, constant->getValue());
    const unsigned width = divisor.width();
    return {quotient, dividend.resized(width) - quotient.resized(width) * divisor};
  }

  // The remainder starts narrow, and so do the first subtractors.
  std::optional<Bits> quotient;
  std::optional<Bits> remainder;
  for (unsigned i = dividend.width(); i-- > 0;) {
    const Division step = subtract_if_fits(append(remainder, dividend.bit(i)), divisor);
    quotient = append(quotient, step.quotient);
    remainder = step.remainder.resized(std::min(step.remainder.width(), divisor.width()));
  }
  return {*quotient, remainder->resized(divisor.width())};
}

Division divide_fractions(Bits dividend, Bits divisor, unsigned count) {
  Division whole = subtract_if_fits(dividend, divisor);
  while (whole.quotient.width() < count) {
    const Division step = subtract_if_fits(whole.remainder.padded(divisor.width() + 1), divisor);
    whole = {concatenate({whole.quotient, step.quotient}), step.remainder.resized(divisor.width())};
  }
  return whole;
}

Division square_root(Bits radicand) {
  const Bits one = radicand.zeros(2) + 1;
  std::optional<Bits> root;
  std::optional<Bits> remainder;
  for (unsigned i = radicand.width(); i > 0; i -= 2) {
    const Division step =
        subtract_if_fits(append(remainder, radicand.slice(i - 2, 2)), append(root, one));
    root = append(root, step.quotient);
    remainder = step.remainder.resized(root->width() + 1);
  }
  return {*root, *remainder};
}

} // namespace headrace::fpga
