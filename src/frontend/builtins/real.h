// For the files that are compiled twice, with BITS as 32 for float and as 64 for double.
//
// Their functions have no tables and, but for huge angles, no branches, because work-items run in
// SIMD lanes. Each is within its error limit whether or not `muladd` is fused. `fused` appears
// only where a product must be exact.

#pragma once

#include "builtin.h"

#if BITS == 32
typedef float real;
typedef uint bits;
typedef int signed_bits;
#define BY_WIDTH(for_float, for_double) (for_float)
#else
typedef double real;
typedef ulong bits;
typedef long signed_bits;
#define BY_WIDTH(for_float, for_double) (for_double)
#endif

#include "coefficients.h"

#define FRACTION_BITS BY_WIDTH(23, 52)
#define FRACTION_MASK (((bits)1 << FRACTION_BITS) - 1)
#define SIGN_MASK ((bits)1 << (BITS - 1))
#define BIAS BY_WIDTH(127, 1023)
#define SMALLEST_NORMAL BY_WIDTH(FLT_MIN, DBL_MIN)
#define NOT_A_NUMBER ((real)__builtin_nanf(""))

/// Adding this rounds a small number to an integer, and leaves that in the sum's lowest bits.
#define ROUNDER BY_WIDTH(0x1.8p23f, 0x1.8p52)

#define as_real(x) __builtin_astype((bits)(x), real)
#define as_bits(x) __builtin_astype((real)(x), bits)
#define fused(a, b, c) __builtin_elementwise_fma((real)(a), (real)(b), (real)(c))
#define magnitude(x) __builtin_elementwise_abs(x)

HELPER real muladd(real a, real b, real c) {
#pragma clang fp contract(on)
  return a * b + c;
}

HELPER real horner(real x, constant real* series, int terms) {
  real sum = series[terms - 1];
#pragma unroll
  for (int i = terms - 2; i >= 0; --i)
    sum = muladd(sum, x, series[i]);
  return sum;
}

#define polynomial(x, series) horner(x, series, sizeof series / sizeof(real))

/// Unlike `?:`, this evaluates both values, and so never becomes a branch.
HELPER real choose(bool condition, real if_true, real if_false) {
  return condition ? if_true : if_false;
}

// Both let a NaN in `x` through, and are one instruction on x86.

HELPER real at_least(real x, real low) {
  return x < low ? low : x;
}

HELPER real at_most(real x, real high) {
  return x > high ? high : x;
}

/// `x`, negated if the top bit of `sign` is set.
HELPER real flip(real x, bits sign) {
  return as_real(as_bits(x) ^ (sign & SIGN_MASK));
}

HELPER bool is_whole(real x) {
  return __builtin_elementwise_trunc(x) == x;
}

/// For an exponent in the range of normal numbers.
HELPER real power_of_two(signed_bits exponent) {
  return as_real((bits)(exponent + BIAS) << FRACTION_BITS);
}

/// A number to twice the precision: the sum of its parts.
typedef struct {
  real high;
  real low;
} Wide;

/// Exact if `larger` is that, or zero.
HELPER Wide wide_sum(real larger, real smaller) {
  const real sum = larger + smaller;
  return (Wide){sum, smaller - (sum - larger)};
}

HELPER Wide wide_product(real a, real b) {
  const real product = a * b;
  return (Wide){product, fused(a, b, -product)};
}
