#include "logarithm.h"

/// ln(1 + f) - f
HELPER real curvature(real f) {
  return polynomial(f, log_series) * (f * f);
}

HELPER real log_near_one(real f) {
  return muladd(polynomial(f, log_series), f * f, f);
}

BUILTIN real log(real x) {
  const Factors factors = factor(x);
  return unless_special(x, muladd(factors.n, (real)M_LN2, log_near_one(factors.f)));
}

BUILTIN real log2(real x) {
  const Factors factors = factor(x);
  const real small = muladd(factors.f, (real)M_LOG2E, curvature(factors.f) * (real)M_LOG2E);
  return unless_special(x, factors.n + small);
}

BUILTIN real log10(real x) {
  const Factors factors = factor(x);
  const real tail = muladd(curvature(factors.f), (real)M_LOG10E, factors.n * log10_2[1]);
  const real small = muladd(factors.f, (real)M_LOG10E, tail);
  return unless_special(x, muladd(factors.n, log10_2[0], small));
}

BUILTIN real log1p(real x) {
  // f = x / 2^n + (1 / 2^n - 1) keeps the bits that 1 + x drops. 4 / 2^n is never subnormal.
  const bits field = exponent_field(1 + x);
  const real f = as_real(as_bits(x) - field) + muladd(as_real(as_bits(4) - field), (real)0.25, -1);
  const real n = field_value(field);
  const real result = muladd(n, ln_2[0], f + muladd(n, ln_2[1], curvature(f)));
  return x == 0 ? x : unless_special(1 + x, result);
}
