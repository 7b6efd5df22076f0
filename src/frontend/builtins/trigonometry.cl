#include "real.h"

/// quadrant pi/2 + r, where r is at most a little over pi/4 in size.
typedef struct {
  real r;
  bits quadrant; ///< Only its two lowest bits count.
} Angle;

/// 64 bits of 1 / (2 pi), from so many places after the point.
HELPER ulong turn_bits(int place) {
  const uint word = (uint)(place + 64) / 64;
  const uint shift = (uint)place % 64;
  return turns_per_radian[word] << shift | turns_per_radian[word + 1] >> 1 >> (63 - shift);
}

/// Payne and Hanek's method. With a = m 2^e for a whole m, the first e bits of 1 / (2 pi) only add
/// whole turns, so integer arithmetic on the next ones gives the part of a turn that is left.
HELPER Angle reduce_huge(real a) {
  const int e = (int)(as_bits(a) >> FRACTION_BITS) - BIAS - FRACTION_BITS;
  const ulong m = (as_bits(a) & FRACTION_MASK) | (FRACTION_MASK + 1);
  const ulong middle = turn_bits(e + 64);
#if BITS == 32
  const ulong turn = m * turn_bits(e) + (m * (middle >> 32) >> 32);
  const real below = 0;
#else
  // A double can come within 2^-61 of a multiple of pi/2, which takes 64 more bits. As these are
  // read as signed, the upper ones are rounded.
  const ulong carried = mul_hi(m, turn_bits(e + 128));
  const ulong lower = m * middle + carried;
  const ulong turn = m * turn_bits(e) + mul_hi(m, middle) + (lower < carried) + (lower >> 63);
  const real below = (long)lower * 0x1p-64;
#endif
  const long rest = (long)(turn << 2) >> 2;
  const real high = rest;
  const real low = (real)(rest - (long)high) + below;
  const real r = fused(high, half_pi[0], muladd(high, half_pi[1], low * half_pi[0]));
  return (Angle){r * (real)0x1p-62, (turn - rest) >> 62};
}

/// For an `a` that is not negative.
HELPER Angle reduce(real a) {
  const real sum = muladd(a, (real)M_2_PI, ROUNDER);
  const real n = ROUNDER - sum;
  Angle angle = {fused(n, half_pi[2], fused(n, half_pi[1], fused(n, half_pi[0], a))), as_bits(sum)};
  if (__builtin_expect((a > BY_WIDTH(0x1p17f, 0x1p40)) & (a < INFINITY), false))
    angle = reduce_huge(a);
  return angle;
}

HELPER real sin_near_zero(real r) {
  return muladd(polynomial(r * r, sin_series), r * r * r, r);
}

HELPER real cos_near_zero(real r) {
  return muladd(polynomial(r * r, cos_series), r * r, 1);
}

/// The sine of the angle plus so many right angles.
HELPER real sine(Angle angle, bits right_angles) {
  const bits quadrant = angle.quadrant + right_angles;
  const real s = sin_near_zero(angle.r);
  const real c = cos_near_zero(angle.r);
  return flip(quadrant & 1 ? c : s, quadrant << (BITS - 2));
}

BUILTIN real sin(real x) {
  return flip(sine(reduce(magnitude(x)), 0), as_bits(x));
}

BUILTIN real cos(real x) {
  return sine(reduce(magnitude(x)), 1);
}

#define SINCOS(space, T)                                                                           \
  BUILTIN T sincos(T x, space T* cosine) {                                                         \
    const Angle angle = reduce(magnitude(x));                                                      \
    *cosine = sine(angle, 1);                                                                      \
    return flip(sine(angle, 0), as_bits(x));                                                       \
  }
EACH_WRITABLE_SPACE(SINCOS, real)

BUILTIN real tan(real x) {
  const Angle angle = reduce(magnitude(x));
  return flip(sine(angle, 0) / sine(angle, 1), as_bits(x));
}

/// The sine of pi |x| plus so many right angles. Its zeros are all positive.
HELPER real sine_of_half_turns(real x, bits right_angles) {
  const real h = muladd(__builtin_elementwise_floor(magnitude(x) / 2), -2, magnitude(x));
  const real sum = muladd(h, 2, ROUNDER);
  const real rest = muladd(sum - ROUNDER, (real)-0.5, h);
  return sine((Angle){rest * (real)M_PI, as_bits(sum)}, right_angles) + 0;
}

BUILTIN real sinpi(real x) {
  return flip(sine_of_half_turns(x, 0), as_bits(x));
}

BUILTIN real cospi(real x) {
  return sine_of_half_turns(x, 1);
}

BUILTIN real tanpi(real x) {
  return sinpi(x) / cospi(x);
}
