#include "fpga/operators/float_arithmetic.h"

#include "fpga/operators/division.h"

namespace headrace::fpga {
namespace {

/// Exact, and not normalised.
Scaled product_of(Float a, Float b) {
  const unsigned width = 2 * a.format.precision;
  return {a.scaled().exponent + b.scaled().exponent + (1 - a.format.bias()),
          a.significand().resized(width) * b.significand().resized(width)};
}

Bits product_is_nan(Float a, Float b) {
  return a.is_nan() | b.is_nan() | (a.is_infinite() & b.is_zero()) |
         (a.is_zero() & b.is_infinite());
}

/// The order of two numbers, with -0 before +0.
Bits precedes(Float a, Float b) {
  return (a.sign() ^ b.sign()).choose(a.sign(), a.sign().choose(b.bits < a.bits, a.bits < b.bits));
}

} // namespace

// A sum is often carried round a loop, so this is laid out for delay: what can run beside the
// comparison, the alignment or the normalisation does.
Float add(Float a, Float b) {
  const FloatFormat format = a.format;
  const Bits swaps = a.magnitude() < b.magnitude();
  const Float large{format, swaps.choose(b.bits, a.bits)};
  const Bits distance = swaps.choose(b.exponent() - a.exponent(), a.exponent() - b.exponent());
  const Bits subtracts = a.sign() ^ b.sign();

  // Room for a carry above, and for the guard, round and sticky bits below.
  const unsigned width = format.precision + 4;
  const auto place = [&](Bits significand) { return significand.padded(width - 1).resized(width); };
  const Bits greater = place(swaps.choose(b.significand(), a.significand()));
  const Bits lesser =
      place(swaps.choose(a.significand(), b.significand())).shifted_right_sticky(distance);
  const Bits sum = subtracts.choose(greater - lesser, greater + lesser);

  // A marker stops the normalisation where the exponent would reach that of subnormal numbers.
  const Bits exponent = swaps.choose(b.exponent(), a.exponent());
  const Bits marker = sum.constant(llvm::APInt::getSignMask(width)).shifted_right_sticky(exponent);
  const Bits shift = (sum | marker).leading_zeros();

  const Bits cancels = subtracts & a.magnitude().equals(b.magnitude());
  const Bits overflows = sum.high(1) & exponent.equals(2 * format.bias());
  return round_significand(format, large.sign() & ~cancels,
                           exponent + 1 - shift.resized(format.exponent_bits),
                           sum.shifted_left(shift))
      .unless(large.is_nan() | (cancels & ~large.is_finite()), ~large.is_finite() | overflows);
}

Float multiply(Float a, Float b) {
  return nearest_float(a.format, a.sign() ^ b.sign(), product_of(a, b).normalised())
      .unless(product_is_nan(a, b), ~a.is_finite() | ~b.is_finite());
}

// The product stays in place, three bits from the bottom of a window. The addend starts two bits
// above it and slides down. If it belongs higher still, the product only matters as a sticky bit,
// and may as well stay where it is.
Float multiply_add(Float a, Float b, Float c) {
  const unsigned precision = a.format.precision;
  const unsigned width = 3 * precision + 6;
  const Scaled product = product_of(a, b);
  const Scaled addend = c.scaled();
  const Bits product_sign = a.sign() ^ b.sign();
  const Bits subtracts = product_sign ^ c.sign();

  const Bits start = product.exponent + (precision + 2);
  const Bits distance = start - addend.exponent;
  const Bits stays = distance.is_negative() | a.is_zero() | b.is_zero();
  const Bits x = product.significand.padded(2 * precision + 3).resized(width);
  const Bits y = addend.significand.padded(width - 1).resized(width).shifted_right_sticky(
      stays.choose(distance.constant(0), distance));

  const Bits difference = x - y;
  const Bits addend_wins = subtracts & difference.is_negative();
  const Bits sum = subtracts.choose(addend_wins.choose(y - x, difference), x + y);
  const Scaled magnitude{stays.choose(addend.exponent, start) + 1, sum};

  const Bits product_is_infinite = ~a.is_finite() | ~b.is_finite();
  const Bits is_infinite = product_is_infinite | ~c.is_finite();
  const Bits sign = is_infinite.choose(product_is_infinite.choose(product_sign, c.sign()),
                                       (product_sign ^ addend_wins) & ~(subtracts & x.equals(y)));
  return nearest_float(a.format, sign, magnitude.normalised())
      .unless(product_is_nan(a, b) | c.is_nan() |
                  (product_is_infinite & c.is_infinite() & subtracts),
              is_infinite);
}

Float divide(Float a, Float b) {
  const Scaled x = a.scaled().normalised();
  const Scaled y = b.scaled().normalised();
  const auto [quotient, remainder] =
      divide_fractions(x.significand, y.significand, a.format.precision + 2);
  const Bits is_below_one = ~quotient.high(1);
  const Scaled magnitude{
      x.exponent - y.exponent + a.format.bias() - is_below_one.resized(x.exponent.width()),
      concatenate({is_below_one.choose(quotient.shifted_left(quotient.constant(1)), quotient),
                   remainder.any()})};
  return nearest_float(a.format, a.sign() ^ b.sign(), magnitude)
      .unless(a.is_nan() | b.is_nan() | (a.is_zero() & b.is_zero()) |
                  (a.is_infinite() & b.is_infinite()),
              a.is_infinite() | b.is_zero(), b.is_infinite());
}

Float square_root(Float a) {
  const FloatFormat format = a.format;
  const Scaled x = a.scaled().normalised();
  // Half of this is the biased exponent of the root. An odd one's last bit doubles the radicand.
  const Bits twice = x.exponent + format.bias();
  const Bits wide = x.significand.padded(2 * format.precision + 2);
  const auto [root, remainder] =
      square_root(twice.bit(0).choose(wide, wide.slice(1, wide.width())));
  return round_significand(format, a.sign(), twice.slice(1, format.exponent_bits),
                           concatenate({root, remainder.any()}))
      .unless(a.is_nan() | (a.sign() & ~a.is_zero()), a.is_infinite());
}

Float scale(Float a, Bits power) {
  Scaled x = a.scaled().normalised();
  // Beyond this every result is 0 or infinite.
  const unsigned enough = a.format.exponent_bits + 2;
  const Bits wide = power.sign_extended(std::max(power.width(), enough));
  const Bits fits = wide.resized(enough).sign_extended(wide.width()).equals(wide);
  const Bits limit =
      concatenate({power.is_negative(), (~power.is_negative()).sign_extended(enough - 1)});
  x.exponent =
      x.exponent + fits.choose(wide.resized(enough), limit).sign_extended(x.exponent.width());
  return nearest_float(a.format, a.sign(), x).unless(a.is_nan(), a.is_infinite());
}

// The bits of a predicate say which of the four relations satisfy it.
Bits compare(llvm::CmpInst::Predicate predicate, Float a, Float b) {
  const auto holds = [&](llvm::CmpInst::Predicate relation) {
    return a.sign().constant((predicate & relation) != 0 ? 1 : 0);
  };
  const Bits are_equal = a.bits.equals(b.bits) | (a.is_zero() & b.is_zero());
  const Bits if_unequal =
      precedes(a, b).choose(holds(llvm::CmpInst::FCMP_OLT), holds(llvm::CmpInst::FCMP_OGT));
  return (a.is_nan() | b.is_nan())
      .choose(holds(llvm::CmpInst::FCMP_UNO),
              are_equal.choose(holds(llvm::CmpInst::FCMP_OEQ), if_unequal));
}

Float extreme(Float a, Float b, bool wants_greater) {
  const Bits b_is_better = wants_greater ? precedes(a, b) : precedes(b, a);
  return {a.format, (a.is_nan() | (b_is_better & ~b.is_nan())).choose(b.bits, a.bits)};
}

} // namespace headrace::fpga
