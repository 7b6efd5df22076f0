#include "real.h"

/// The angle of a point with no negative coordinate. `ratio` is the lesser one over the greater.
HELPER real first_quadrant(real ratio, bool is_steep) {
  const real square = ratio * ratio;
  const real shallow = muladd(polynomial(square, atan_series), square * ratio, ratio);
  const real steep = (real)M_PI_2 - shallow;
  return is_steep ? steep : shallow;
}

BUILTIN real atan(real x) {
  const real a = magnitude(x);
  const real inverse = 1 / a;
  return flip(first_quadrant(a > 1 ? inverse : a, a > 1), as_bits(x));
}

BUILTIN real atan2(real y, real x) {
  const real run = magnitude(x);
  const real rise = magnitude(y);
  const bool is_steep = rise > run;
  const real quotient = (is_steep ? run : rise) / (is_steep ? rise : run);
  const real tie = run == 0 ? 0 : 1;
  const real right = first_quadrant(rise == run ? tie : quotient, is_steep);
  const real left = (real)M_PI - right;
  return flip(as_bits(x) & SIGN_MASK ? left : right, as_bits(y));
}

/// asin a up to 1/2. Above that, where the series converges badly, (acos a) / 2.
HELPER real folded_asin(real a) {
  const bool is_small = a <= (real)0.5;
  const real square = choose(is_small, a * a, muladd(a, (real)-0.5, (real)0.5));
  const real s = choose(is_small, a, __builtin_elementwise_sqrt(square));
  return muladd(polynomial(square, asin_series), square * s, s);
}

BUILTIN real asin(real x) {
  const real angle = folded_asin(magnitude(x));
  const real far = muladd(angle, -2, half_pi[1]) + half_pi[0];
  return flip(choose(magnitude(x) <= (real)0.5, angle, far), as_bits(x));
}

BUILTIN real acos(real x) {
  const real angle = flip(folded_asin(magnitude(x)), as_bits(x));
  const real far = muladd(angle, 2, x < 0 ? (real)M_PI : 0);
  return choose(magnitude(x) <= (real)0.5, (real)M_PI_2 - angle, far);
}

BUILTIN real asinpi(real x) {
  return asin(x) / (real)M_PI;
}

BUILTIN real atanpi(real x) {
  return atan(x) / (real)M_PI;
}
