#include "fpga/operators/float_format.h"

namespace headrace::fpga {

Scaled Scaled::normalised() const {
  const Bits shift = (significand | significand.constant(1)).leading_zeros();
  return {exponent - shift.resized(exponent.width()), significand.shifted_left(shift)};
}

Bits Float::exponent() const {
  const Bits field = exponent_field();
  return field | field.equals(0).resized(field.width());
}

Bits Float::significand() const {
  return concatenate({exponent_field().any(), fraction()});
}

Scaled Float::scaled() const {
  return {exponent().resized(format.wide_exponent_bits()), significand()};
}

Float Float::unless(Bits is_nan, Bits is_infinite, Bits is_zero) const {
  const Bits field = (is_nan | is_infinite).sign_extended(format.exponent_bits);
  const Bits special = concatenate({field, is_nan}).padded(format.width() - 1);
  return {format, concatenate({sign() & ~is_nan,
                               (is_nan | is_infinite | is_zero).choose(special, magnitude())})};
}

Float round_significand(FloatFormat format, Bits sign, Bits exponent, Bits significand) {
  const unsigned below = significand.width() - format.precision;
  const Bits rounds_up =
      significand.bit(below - 1) & (significand.bit(below) | significand.resized(below - 1).any());
  const Bits field = significand.high(1).choose(exponent, exponent.constant(0));
  // A carry out of the fraction raises the exponent, up to that of infinity.
  const Bits magnitude = concatenate({field, significand.slice(below, format.precision - 1)});
  return {format, concatenate({sign, magnitude + rounds_up.resized(magnitude.width())})};
}

Float nearest_float(FloatFormat format, Bits sign, Scaled magnitude) {
  const auto [exponent, given] = magnitude;
  const unsigned width = format.precision + 2;
  const Bits significand =
      given.width() <= width
          ? given.padded(width)
          : concatenate({given.high(width - 1), given.resized(given.width() - width + 1).any()});

  const Bits is_tiny = exponent.compare(llvm::CmpInst::ICMP_SLT, exponent.constant(1));
  const Bits is_huge =
      exponent.compare(llvm::CmpInst::ICMP_SGT, exponent.constant(2 * format.bias()));
  const Bits placed = is_tiny.choose(significand.shifted_right_sticky(1 - exponent), significand);
  return round_significand(format, sign, exponent.resized(format.exponent_bits), placed)
      .unless(sign.zeros(1), is_huge & significand.high(1));
}

} // namespace headrace::fpga
