// The steps of e^x = 2^n e^r, where n is an integer and r is small.

#pragma once

#include "real.h"

/// Every result beyond 2 to the power of this is infinite or zero, even once halved.
#define EXPONENT_LIMIT ((real)(BIAS + FRACTION_BITS + 4))
#define LN_LIMIT (EXPONENT_LIMIT * (real)M_LN2)

typedef struct {
  real n;
  bits biased; ///< Its lowest bits are n + 2 BIAS.
} Exponent;

HELPER real within(real x, real limit) {
  return at_most(at_least(x, -limit), limit);
}

HELPER Exponent nearest_exponent(real x, real factor) {
  const real sum = muladd(x, factor, ROUNDER + 2 * BIAS);
  return (Exponent){sum - (ROUNDER + 2 * BIAS), as_bits(sum)};
}

/// x - n c, where the first part of c is so short that its product is exact.
HELPER real remainder_after(real x, Exponent exponent, constant real* c) {
  return muladd(exponent.n, -c[1], muladd(exponent.n, -c[0], x));
}

/// x 2^n in two steps, so that overflow and subnormal results need no cases of their own.
HELPER real scale(real x, bits biased) {
  const bits first = biased >> 1 << FRACTION_BITS;
  return x * as_real(first) * as_real((biased << FRACTION_BITS) - first);
}

HELPER real exp_near_zero(real r) {
  return muladd(muladd(polynomial(r, exp_series), r, 1), r, 1);
}

/// e^x 2^shift.
HELPER real shifted_exp(real x, int shift) {
  x = within(x, LN_LIMIT);
  const Exponent exponent = nearest_exponent(x, (real)M_LOG2E);
  return scale(exp_near_zero(remainder_after(x, exponent, ln_2)), exponent.biased + shift);
}

#ifdef SPECIAL_UNITS
/// 2^(x factor - extra), where the special-function unit raises 2 to the fraction. The whole part
/// stops at the range of normal numbers, so the unit's own overflow and underflow do the rest. For
/// an infinite x to come through, `factor` must round down to a float.
HELPER float unit_power(float x, double factor, float extra) {
  const float high = factor;
  const float low = factor - high;
  const float span = 2 * (BIAS - 1);
  const float sum = fused(__nvvm_saturate_f(fused(x, high / span, 0.5f)), span, ROUNDER + 1);
  const float fraction = fused(x, low, fused(x, high, (ROUNDER + BIAS) - sum)) - extra;
  return __nvvm_ex2_approx_ftz_f(fraction) * as_real(as_bits(sum) << FRACTION_BITS);
}
#endif

/// The low part is ignored where the result is infinite or zero anyway, so it may be NaN there.
HELPER real wide_exp(Wide x) {
  const real low = magnitude(x.high) < LN_LIMIT ? x.low : 0;
#ifdef SPECIAL_UNITS
  return unit_power(x.high, M_LOG2E, low * -M_LOG2E_F);
#else
  const real high = within(x.high, LN_LIMIT);
  const Exponent exponent = nearest_exponent(high, (real)M_LOG2E);
  return scale(exp_near_zero(remainder_after(high, exponent, ln_2) + low), exponent.biased);
#endif
}

#if BITS == 32
/// Flushes subnormal results to zero.
HELPER float quick_exp2(float x) {
  x = at_most(at_least(x, -BIAS), BIAS + 1);
  const float n = __builtin_elementwise_floor(x);
  const float f = x - n;
  const float power = as_real(as_bits(n + (ROUNDER + BIAS)) << FRACTION_BITS);
  return muladd(polynomial(f, quick_exp2_series), f, 1) * power;
}
#endif
