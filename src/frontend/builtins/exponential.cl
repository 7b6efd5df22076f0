// Exponentials, and the functions that are made of them.

#include "exponential.h"

BUILTIN real exp(real x) {
  return shifted_exp(x, 0);
}

BUILTIN real exp2(real x) {
  x = within(x, EXPONENT_LIMIT);
  const Exponent exponent = nearest_exponent(x, 1);
  const real r = x - exponent.n;
  return scale(muladd(polynomial(r, exp2_series), r, 1), exponent.biased);
}

BUILTIN real exp10(real x) {
  x = within(x, LN_LIMIT / (real)M_LN10);
  const Exponent exponent = nearest_exponent(x, (real)(M_LN10 / M_LN2));
  const real r = remainder_after(x, exponent, log10_2);
  return scale(muladd(polynomial(r, exp10_series), r, 1), exponent.biased);
}

/// (e^x - 1) / 2, which is finite for an x just past the overflow of e^x.
HELPER real half_expm1(real x) {
  const Exponent exponent = nearest_exponent(x, (real)M_LOG2E);
  const real r = remainder_after(x, exponent, ln_2);
  const real small = muladd(polynomial(r, expm1_series), r * r, r);
  const real half_power = as_real((exponent.biased - (BIAS + 1)) << FRACTION_BITS);
  return muladd(half_power, small, half_power - (real)0.5);
}

/// Below this x^2 is lost beside x.
#define TINY BY_WIDTH(0x1p-25f, 0x1p-54)

BUILTIN real expm1(real x) {
  const real result = 2 * half_expm1(at_most(at_least(x, -40), BY_WIDTH(89, 710)));
  return magnitude(x) < TINY ? x : result;
}

BUILTIN real tanh(real x) {
  const real h = half_expm1(2 * at_most(magnitude(x), 20));
  return flip(h / (h + 1), as_bits(x));
}

BUILTIN real cosh(real x) {
  const real h = shifted_exp(magnitude(x), -1);
  return h + (real)0.25 / h;
}

BUILTIN real sinh(real x) {
  const real a = magnitude(x);
  const real h = shifted_exp(a, -1);
  const real far = h - (real)0.25 / h;
  const real near = muladd(polynomial(a * a, sinh_series), a * a * a, a);
  return flip(a < 1 ? near : far, as_bits(x));
}

BUILTIN real erf(real x) {
  const real a = at_most(magnitude(x), BY_WIDTH(4, 6));
#if BITS == 32
  const real tail = quick_exp2(polynomial(a - 1, erf_tail_series));
#else
  const real tail = erfc(a);
#endif
  return flip(choose(a < 1, a * polynomial(a * a, erf_series), 1 - tail), as_bits(x));
}

#if BITS == 32
BUILTIN float erfc(float x) {
  const float a = at_most(magnitude(x), 10.25f);
  const float q = 2 / (a + 2);
  const float tail = polynomial(q - 1, erfc_series) * q * wide_exp(wide_product(a, -a));
  const float mirrored = 2 - tail;
  return x < 0 ? mirrored : tail;
}
#endif
