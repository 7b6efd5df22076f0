#include "fpga/operators/float_conversions.h"

namespace headrace::fpga {
namespace {

/// Holds an exponent of any format, biased for any other.
constexpr unsigned any_exponent_bits = 13;

/// Whether a magnitude that was cut to an integer is to be raised by one.
Bits rounds_away(llvm::RoundingMode mode, Bits sign, Bits is_odd, Bits has_half, Bits has_rest) {
  switch (mode) {
  case llvm::RoundingMode::NearestTiesToEven:
    return has_half & (has_rest | is_odd);
  case llvm::RoundingMode::NearestTiesToAway:
    return has_half;
  case llvm::RoundingMode::TowardPositive:
    return ~sign & (has_half | has_rest);
  case llvm::RoundingMode::TowardNegative:
    return sign & (has_half | has_rest);
  default:
    return sign.constant(0);
  }
}

} // namespace

Float convert(Float a, FloatFormat format) {
  const bool widens = format.precision > a.format.precision;
  // A subnormal number is too small to matter in a narrower format.
  Scaled x = widens ? a.scaled().normalised() : a.scaled();
  x.exponent = x.exponent.sign_extended(any_exponent_bits) + (format.bias() - a.format.bias());
  const Float finite =
      widens ? round_significand(format, a.sign(), x.exponent.resized(format.exponent_bits),
                                 x.significand.padded(format.precision + 2))
             : nearest_float(format, a.sign(), x);
  return finite.unless(a.is_nan(), a.is_infinite());
}

Float from_integer(Bits integer, bool is_signed, FloatFormat format) {
  const Bits sign = is_signed ? integer.is_negative() : integer.zeros(1);
  const unsigned width = integer.width();
  const Bits highest = integer.zeros(any_exponent_bits) + (format.bias() + width - 1);
  const auto [exponent, significand] = Scaled{highest, integer.negated_if(sign)}.normalised();
  const Bits overflows = ~(exponent < 2 * format.bias() + 1);
  return round_significand(format, sign, exponent.resized(format.exponent_bits),
                           significand.padded(std::max(width, format.precision + 2)))
      .unless(sign.zeros(1), overflows);
}

Bits to_integer(Float a, unsigned width, bool is_signed) {
  const Bits exponent = a.exponent_field().resized(any_exponent_bits);
  const int bias = a.format.bias();
  const Bits highest_places =
      a.significand().padded(std::max(width, a.format.precision)).high(width);
  const Bits magnitude = highest_places.shifted_right((bias + width - 1) - exponent);

  const Bits zero = magnitude.constant(0);
  const Bits gives_zero = (exponent < bias) | a.is_nan() | (is_signed ? a.bits.zeros(1) : a.sign());
  const Bits fits = (exponent < bias + width - (is_signed ? 1 : 0)) & a.is_finite();
  if (!is_signed)
    return gives_zero.choose(zero, fits.choose(magnitude, ~zero));
  const Bits least = zero.constant(llvm::APInt::getSignMask(width));
  return gives_zero.choose(
      zero, fits.choose(magnitude.negated_if(a.sign()), a.sign().choose(least, ~least)));
}

Float round_to_integral(Float a, llvm::RoundingMode mode) {
  const Bits exponent = a.exponent_field();
  const Bits magnitude = a.magnitude();
  const int bias = a.format.bias();
  const int first_integral = bias + a.format.precision - 1;

  // From 1 up the fraction is masked off. The bias is odd, so the lowest bit of the exponent can
  // stand in for the hidden bit.
  const Bits unit = magnitude.constant(1).shifted_left(first_integral - exponent);
  const Bits below = ~magnitude.constant(-1).shifted_left(first_integral - exponent);
  const Bits half = unit.slice(1, unit.width());
  const Bits raises = rounds_away(mode, a.sign(), (magnitude & unit).any(),
                                  (magnitude & half).any(), (magnitude & below & ~half).any());
  const Bits from_one = raises.choose((magnitude | below) + 1, magnitude & ~below);

  const Bits has_half = exponent.equals(bias - 1);
  const Bits gives_one = rounds_away(mode, a.sign(), a.bits.zeros(1), has_half,
                                     has_half.choose(a.fraction().any(), magnitude.any()));
  const Bits below_one = gives_one.choose(exponent.constant(bias), exponent.constant(0));

  const Bits rounded = (exponent < bias).choose(below_one.padded(magnitude.width()), from_one);
  return {a.format,
          concatenate({a.sign(), (exponent < first_integral).choose(rounded, magnitude)})};
}

Bits is_in_class(Float a, llvm::FPClassTest classes) {
  const auto has = [&](llvm::FPClassTest one) {
    return a.sign().constant((classes & one) != llvm::fcNone ? 1 : 0);
  };
  const auto by_sign = [&](llvm::FPClassTest both) {
    return a.sign().choose(has(both & llvm::fcNegative), has(both & llvm::fcPositive));
  };
  const Bits if_small = a.is_zero().choose(by_sign(llvm::fcZero), by_sign(llvm::fcSubnormal));
  const Bits if_finite = a.exponent_field().any().choose(by_sign(llvm::fcNormal), if_small);
  const Bits if_nan = a.fraction().high(1).choose(has(llvm::fcQNan), has(llvm::fcSNan));
  return a.is_finite().choose(if_finite, a.is_nan().choose(if_nan, by_sign(llvm::fcInf)));
}

} // namespace headrace::fpga
