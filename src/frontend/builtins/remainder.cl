// Exact remainders. libclc's find one bit a step, and take subnormal floats for zero.

#include "logarithm.h"

typedef struct {
  real rest;
  uint quotient; ///< Only its seven lowest bits count.
} Division;

/// Long division of magnitudes. A digit is almost a whole fraction, so one step is usually enough.
HELPER Division divide(real dividend, real divisor) {
  Division division = {choose(dividend < INFINITY && divisor > 0, dividend, NOT_A_NUMBER), 0};
  while (division.rest >= divisor) {
    const int gap = factor(division.rest).n - factor(divisor).n;
    const int shift = max(gap - (FRACTION_BITS - 2), 0);
    const real unit = ldexp(divisor, shift);
    // The division may round up to the next digit, but never down.
    const real digit = __builtin_elementwise_trunc(division.rest / unit);
    const real rest = fused(-digit, unit, division.rest);
    division.rest = choose(rest < 0, rest + unit, rest);
    division.quotient += (uint)((bits)digit - (rest < 0)) << min(shift, 7);
  }
  return division;
}

BUILTIN real fmod(real x, real y) {
  return flip(divide(magnitude(x), magnitude(y)).rest, as_bits(x));
}

HELPER real nearest_remainder(real x, real y, private int* quotient) {
  const Division division = divide(magnitude(x), magnitude(y));
  const real lacking = magnitude(y) - division.rest;
  const bool is_up = lacking < division.rest || (lacking == division.rest && division.quotient & 1);
  const int size = (division.quotient + is_up) & 127;
  *quotient = (as_bits(x) ^ as_bits(y)) & SIGN_MASK ? -size : size;
  return flip(choose(is_up, -lacking, division.rest), as_bits(x));
}

BUILTIN real remainder(real x, real y) {
  int unused;
  return nearest_remainder(x, y, &unused);
}

#define REMQUO(space, T)                                                                           \
  BUILTIN T remquo(T x, T y, space int* result) {                                                  \
    int quotient;                                                                                  \
    const T rest = nearest_remainder(x, y, &quotient);                                             \
    *result = quotient;                                                                            \
    return rest;                                                                                   \
  }
EACH_WRITABLE_SPACE(REMQUO, real)
