// libclc's tgamma is the exponential of lgamma, which magnifies every rounding error.

#include "real.h"

/// Two factors, since the product overflows where the results that come from it do not.
typedef struct {
  real first;
  real second;
} Factorial;

HELPER Factorial factorial(real a) {
  if (a < 8) {
    const real f = a - __builtin_elementwise_floor(a);
    real product = 1;
    for (real factor = a; factor >= 1; --factor)
      product *= factor;
    return (Factorial){product / muladd(polynomial(f, factorial_series), f, 1), 1};
  }
  a = at_most(a, BY_WIDTH(44, 200));
  const real root = powr(a, a / 2);
  const real rest = __builtin_elementwise_sqrt(a) * polynomial(1 / a, stirling_series) * exp(-a);
  return (Factorial){root * rest, root};
}

BUILTIN real tgamma(real x) {
  const real a = magnitude(x);
  const Factorial product = factorial(a);
  if (x >= 0)
    return x > 200 ? INFINITY : product.first / x * product.second;
  // Euler's reflection formula.
  return is_whole(a) ? NOT_A_NUMBER : (real)-M_PI / (sinpi(a) * product.first) / product.second;
}
