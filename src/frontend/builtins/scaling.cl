// Functions that must keep clear of overflow and underflow on the way to their result. libclc's
// either branch or take subnormal floats for zero.

#include "real.h"

/// The part of an exponent to apply first if the whole is out of range. A step down stops short, so
/// that unless the result is zero only the last step rounds.
HELPER int excess(int n) {
  return n > BIAS ? BIAS : n < 1 - BIAS ? 2 + FRACTION_BITS - BIAS : 0;
}

BUILTIN real ldexp(real x, int n) {
  const int first = excess(n);
  const int second = excess(n - first);
  const int last = clamp(n - first - second, 1 - BIAS, BIAS);
  return x * power_of_two(first) * power_of_two(second) * power_of_two(last);
}

/// The exponent that brings a vector into safe range, given its plain sum of squares.
HELPER int rescue(real squares) {
  const int shift = BY_WIDTH(100, 600);
  return squares < BY_WIDTH(0x1p-100f, 0x1p-900) ? shift : squares == INFINITY ? -shift : 0;
}

#define VECTOR(N) real __attribute__((ext_vector_type(N)))

#define LENGTH(N)                                                                                  \
  BUILTIN real length(VECTOR(N) v) {                                                               \
    const int shift = rescue(dot(v, v));                                                           \
    v *= power_of_two(shift);                                                                      \
    return __builtin_elementwise_sqrt(dot(v, v)) * power_of_two(-shift);                           \
  }                                                                                                \
  BUILTIN real distance(VECTOR(N) a, VECTOR(N) b) {                                                \
    return length(a - b);                                                                          \
  }

LENGTH(2)
LENGTH(3)
LENGTH(4)

BUILTIN real hypot(real x, real y) {
  typedef VECTOR(2) Pair;
  const real finite = length((Pair)(x, y));
  return magnitude(x) == INFINITY || magnitude(y) == INFINITY ? INFINITY : finite;
}
