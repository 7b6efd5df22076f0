#pragma once

#include "fpga/operators/bits.h"

namespace headrace::fpga {

/// A binary format of IEEE 754.
struct FloatFormat {
  explicit FloatFormat(const llvm::Type& type)
      : precision(type.getFPMantissaWidth()),
        exponent_bits(type.getScalarSizeInBits() - precision) {}

  [[nodiscard]] unsigned width() const { return precision + exponent_bits; }
  [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  /// Of a signed exponent that no product or quotient overflows.
  [[nodiscard]] unsigned wide_exponent_bits() const { return exponent_bits + 3; }

  unsigned precision; ///< With the hidden bit.
  unsigned exponent_bits;
};

/// A magnitude of any size. The signed, biased exponent is that of the significand's highest bit.
struct Scaled {
  Bits exponent;
  Bits significand;

  /// With the highest bit set, unless it is 0.
  [[nodiscard]] Scaled normalised() const;
};

/// A number in its format. Only what is asked of it becomes hardware.
struct Float {
  FloatFormat format;
  Bits bits;

  [[nodiscard]] Bits sign() const { return bits.high(1); }
  [[nodiscard]] Bits magnitude() const { return bits.resized(format.width() - 1); }
  [[nodiscard]] Bits exponent_field() const { return magnitude().high(format.exponent_bits); }
  [[nodiscard]] Bits fraction() const { return bits.resized(format.precision - 1); }

  [[nodiscard]] Bits is_zero() const { return magnitude().equals(0); }
  [[nodiscard]] Bits is_finite() const { return ~exponent_field().equals(-1); }
  [[nodiscard]] Bits is_infinite() const { return ~is_finite() & fraction().equals(0); }
  [[nodiscard]] Bits is_nan() const { return ~is_finite() & fraction().any(); }

  /// The field, but 1 for a subnormal number.
  [[nodiscard]] Bits exponent() const;
  [[nodiscard]] Bits significand() const;
  [[nodiscard]] Scaled scaled() const;

  [[nodiscard]] Float with_sign(Bits sign) const {
    return {format, concatenate({sign, magnitude()})};
  }

  /// This, or what the conditions call for. The first one that holds counts.
  [[nodiscard]] Float unless(Bits is_nan, Bits is_infinite, Bits is_zero) const;
  [[nodiscard]] Float unless(Bits is_nan, Bits is_infinite) const {
    return unless(is_nan, is_infinite, bits.zeros(1));
  }
};

/// Rounds to nearest even a significand that is normalised, or is subnormal with an exponent of 1.
/// It needs at least two bits more than the format has.
Float round_significand(FloatFormat format, Bits sign, Bits exponent, Bits significand);

/// The nearest number to a normalised magnitude. Its lowest bit may stand for all lower ones.
Float nearest_float(FloatFormat format, Bits sign, Scaled magnitude);

} // namespace headrace::fpga
