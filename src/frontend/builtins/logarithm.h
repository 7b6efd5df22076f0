// The steps of ln x = n ln 2 + ln(1 + f), where n is an integer and f is small.

#pragma once

#include "real.h"

typedef struct {
  real n;
  real f;
} Factors;

/// The n that puts x / 2^n between the square roots of 1/2 and 2, in the place of an exponent.
HELPER bits exponent_field(real x) {
  return (as_bits(x) - as_bits((real)M_SQRT1_2)) & ~FRACTION_MASK;
}

HELPER real field_value(bits field) {
  return (int)((signed_bits)field >> FRACTION_BITS);
}

HELPER Factors factor_normal(real x) {
  const bits field = exponent_field(x);
  return (Factors){field_value(field), as_real(as_bits(x) - field) - 1};
}

HELPER Factors factor(real x) {
  const bool is_subnormal = x < SMALLEST_NORMAL;
  const real raised = x * power_of_two(FRACTION_BITS);
  Factors factors = factor_normal(is_subnormal ? raised : x);
  const real lowered = factors.n - FRACTION_BITS;
  factors.n = is_subnormal ? lowered : factors.n;
  return factors;
}

/// `usual` if x is positive and finite, and otherwise the logarithm of x to any base.
HELPER real unless_special(real x, real usual) {
  const real not_positive = x == 0 ? -INFINITY : NOT_A_NUMBER;
  const real positive = x < INFINITY ? usual : x;
  return x > 0 ? positive : not_positive;
}
