// x^y = e^(y ln x). The exponential magnifies an error by up to its argument, so the logarithm and
// the product have extra precision.

#include "exponential.h"
#include "logarithm.h"

HELPER Wide wide_log(real x) {
  // ln(1 + f) = 2 atanh s, where s = f / (2 + f).
  const Factors factors = factor(x);
  const real f = factors.f;
#ifdef SPECIAL_UNITS
  const real reciprocal = __nvvm_rcp_approx_ftz_f(2 + f);
#else
  const real reciprocal = 1 / (2 + f);
#endif
  const real s = f * reciprocal;
  const real s_low = reciprocal * fused(-s, f, f - 2 * s);

  const Wide square = wide_product(s, s);
  const Wide cube = wide_product(square.high, s);
  const Wide cubic_term = wide_product(cube.high, two_thirds[0]);
  const real series = muladd(polynomial(square.high, atanh_series), square.high, two_thirds[1]);
  real rest = muladd(muladd(square.low, s, cube.low), two_thirds[0], cubic_term.low);
  rest = muladd(cube.high, series, rest);
  rest = muladd(2 * s_low, muladd(square.high, square.high, 1 + square.high), rest);
  rest = muladd(factors.n, ln_2[1], rest);

  const Wide linear = wide_sum(factors.n * ln_2[0], 2 * s);
  const Wide cubic = wide_sum(linear.high, cubic_term.high);
  const Wide sum = wide_sum(cubic.high, rest + (linear.low + cubic.low));
  return (Wide){unless_special(x, sum.high), sum.low};
}

/// NaN for a negative x, and where one of y and ln x is zero and the other infinite.
HELPER real raise(real x, Wide y) {
  const Wide logarithm = wide_log(x);
  Wide product = wide_product(logarithm.high, y.high);
  product.low = muladd(logarithm.low, y.high, product.low);
  product.low = muladd(logarithm.high, y.low, product.low);
  return wide_exp(product);
}

/// A float cannot hold every int.
HELPER Wide wide_int(int n) {
  return wide_sum(n & ~0xff, n & 0xff);
}

BUILTIN real powr(real x, real y) {
  return raise(x, (Wide){y, 0});
}

// Squares are by far the most common powers, and with a constant 2 all else falls away.

BUILTIN real pow(real x, real y) {
  const real a = magnitude(x);
  const real general = raise(a, (Wide){y, 0});
#ifdef SPECIAL_UNITS
  // A GPU branches for less than the special cases cost.
  if (__builtin_expect((x > 0) & (x * magnitude(y) < INFINITY), true))
    return choose(y == 2, x * x, general);
#endif
  const bool is_odd = is_whole(y) && !is_whole(y * (real)0.5);
  const bool is_one = (y == 0) | (x == 1) | ((x == -1) & (y == y));
  const bool is_complex = (x < 0) & (a < INFINITY) & !is_whole(y);
  const real size = choose(is_complex, NOT_A_NUMBER, choose(is_one, 1, general));
  return choose(y == 2, x * x, flip(size, is_odd ? as_bits(x) : 0));
}

BUILTIN real pown(real x, int n) {
  const real general = raise(magnitude(x), wide_int(n));
  return choose(n == 2, x * x, flip(choose(n == 0, 1, general), n & 1 ? as_bits(x) : 0));
}

BUILTIN real rootn(real x, int n) {
  const Wide divisor = wide_int(n);
  const real y = 1 / divisor.high;
  const real residue = muladd(-y, divisor.low, fused(-y, divisor.high, 1));
  const real general = raise(magnitude(x), (Wide){y, y * residue});
  const bool is_odd = n & 1;
  return choose(n == 0 || (x < 0 && !is_odd), NOT_A_NUMBER, flip(general, is_odd ? as_bits(x) : 0));
}
