// Functions that give up accuracy for speed. Only in this file do division and the square root
// carry `!fpmath`, which lets a back end use an estimate.

#define BITS 32

#include "exponential.h"
#include "logarithm.h"

BUILTIN float sqrt(float x) {
  return __builtin_sqrtf(x);
}

BUILTIN float rsqrt(float x) {
  return 1 / __builtin_sqrtf(x);
}

/// Takes subnormal numbers for zero.
HELPER float quick_log2(float x) {
  const Factors factors = factor_normal(x);
  const float result = muladd(polynomial(factors.f, quick_log2_series), factors.f, factors.n);
  return unless_special(magnitude(x) < FLT_MIN ? 0 : x, result);
}

/// sin(pi h)
HELPER float quick_sinpi(float h) {
  const float sum = h + ROUNDER;
  const float rest = h - (sum - ROUNDER);
  return flip(rest * polynomial(rest * rest, quick_sin_series), as_bits(sum) << 31);
}

// These meet the limits of the half_ functions, so they serve as those too.
#define NATIVE_AND_HALF(name, parameters, result)                                                  \
  BUILTIN float native_##name parameters {                                                         \
    return result;                                                                                 \
  }                                                                                                \
  BUILTIN float half_##name parameters {                                                           \
    return result;                                                                                 \
  }

NATIVE_AND_HALF(divide, (float x, float y), x / y)
NATIVE_AND_HALF(recip, (float x), 1 / x)
NATIVE_AND_HALF(sqrt, (float x), sqrt(x))
NATIVE_AND_HALF(rsqrt, (float x), rsqrt(x))
NATIVE_AND_HALF(exp2, (float x), quick_exp2(x))
NATIVE_AND_HALF(exp, (float x), quick_exp2(x* M_LOG2E_F))
NATIVE_AND_HALF(exp10, (float x), quick_exp2(x*(float)(M_LN10 / M_LN2)))
NATIVE_AND_HALF(log2, (float x), quick_log2(x))
NATIVE_AND_HALF(log, (float x), quick_log2(x) * M_LN2_F)
NATIVE_AND_HALF(log10, (float x), quick_log2(x) * (float)(M_LN2 / M_LN10))
NATIVE_AND_HALF(powr, (float x, float y), quick_exp2(y* quick_log2(x)))

BUILTIN float native_sin(float x) {
  return quick_sinpi(x * M_1_PI_F);
}

BUILTIN float native_cos(float x) {
  return quick_sinpi(muladd(x, M_1_PI_F, 0.5f));
}

BUILTIN float native_tan(float x) {
  return native_sin(x) / native_cos(x);
}

// A limit on the relative error near the zeros leaves no cheaper way than the full function.

BUILTIN float half_sin(float x) {
  return sin(x);
}

BUILTIN float half_cos(float x) {
  return cos(x);
}

BUILTIN float half_tan(float x) {
  return tan(x);
}
