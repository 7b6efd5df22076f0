// The vector forms of functions that other files define for scalars. Being apart from those, they
// stay calls until a kernel needs them.

#include "builtin.h"

#define MAP(N, Result, name, scalar_name, T)                                                       \
  BUILTIN Result##N name(T##N x) {                                                                 \
    Result##N result;                                                                              \
    EACH_COMPONENT(N) result[i] = scalar_name(x[i]);                                               \
    return result;                                                                                 \
  }

#define UNARY(N, name, T) MAP(N, T, name, name, T)
#define CONVERT(N, To, mode, T) MAP(N, To, convert_##To##N##mode, convert_##To##mode, T)

#define BINARY(N, name, T, Second)                                                                 \
  BUILTIN T##N name(T##N x, Second##N y) {                                                         \
    T##N result;                                                                                   \
    EACH_COMPONENT(N) result[i] = name(x[i], y[i]);                                                \
    return result;                                                                                 \
  }

#define TERNARY(N, name, T)                                                                        \
  BUILTIN T##N name(T##N x, T##N y, T##N z) {                                                      \
    T##N result;                                                                                   \
    EACH_COMPONENT(N) result[i] = name(x[i], y[i], z[i]);                                          \
    return result;                                                                                 \
  }

// `call` gives one result for component `i`, and stores the other to `second`.
#define WITH_SECOND(N, T, Second, call)                                                            \
  T##N firsts;                                                                                     \
  Second##N all;                                                                                   \
  EACH_COMPONENT(N) {                                                                              \
    Second second;                                                                                 \
    firsts[i] = call;                                                                              \
    all[i] = second;                                                                               \
  }                                                                                                \
  *seconds = all;                                                                                  \
  return firsts;

#define TWO_RESULTS(space, N, T)                                                                   \
  BUILTIN T##N sincos(T##N x, space T##N* seconds){                                                \
      WITH_SECOND(N, T, T, sincos(x[i], &second))} BUILTIN T##N remquo(T##N x, T##N y,             \
                                                                       space int##N* seconds) {    \
    WITH_SECOND(N, T, int, remquo(x[i], y[i], &second))                                            \
  }

// clang-format off
#define MATHS(N, T) \
  UNARY(N, exp, T) UNARY(N, exp2, T) UNARY(N, exp10, T) UNARY(N, expm1, T) \
  UNARY(N, log, T) UNARY(N, log2, T) UNARY(N, log10, T) UNARY(N, log1p, T) \
  UNARY(N, sin, T) UNARY(N, cos, T) UNARY(N, tan, T) UNARY(N, atan, T) \
  UNARY(N, sinh, T) UNARY(N, cosh, T) UNARY(N, tanh, T) \
  UNARY(N, asin, T) UNARY(N, acos, T) UNARY(N, asinpi, T) UNARY(N, atanpi, T) \
  UNARY(N, sinpi, T) UNARY(N, cospi, T) UNARY(N, tanpi, T) \
  UNARY(N, erf, T) UNARY(N, tgamma, T) \
  BINARY(N, fmod, T, T) BINARY(N, remainder, T, T) BINARY(N, rootn, T, int) \
  BINARY(N, pow, T, T) BINARY(N, powr, T, T) BINARY(N, pown, T, int) \
  BINARY(N, atan2, T, T) BINARY(N, hypot, T, T) BINARY(N, ldexp, T, int) \
  EACH_WRITABLE_SPACE(TWO_RESULTS, N, T) \
  BUILTIN T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }

#define ESTIMATES(N, kind, T) \
  UNARY(N, kind##_exp, T) UNARY(N, kind##_exp2, T) UNARY(N, kind##_exp10, T) \
  UNARY(N, kind##_log, T) UNARY(N, kind##_log2, T) UNARY(N, kind##_log10, T) \
  UNARY(N, kind##_sin, T) UNARY(N, kind##_cos, T) UNARY(N, kind##_tan, T) \
  UNARY(N, kind##_sqrt, T) UNARY(N, kind##_rsqrt, T) UNARY(N, kind##_recip, T) \
  BINARY(N, kind##_divide, T, T) BINARY(N, kind##_powr, T, T)

#define FLOAT_ONLY(N, T) \
  UNARY(N, sqrt, T) UNARY(N, rsqrt, T) UNARY(N, erfc, T) \
  ESTIMATES(N, native, T) ESTIMATES(N, half, T)

#define SATURATE(T, N, Result) \
  CONVERT(N, Result, _sat, T) CONVERT(N, Result, _sat_rte, T) CONVERT(N, Result, _sat_rtz, T) \
  CONVERT(N, Result, _sat_rtp, T) CONVERT(N, Result, _sat_rtn, T)

#define INTEGERS(T, N) \
  BINARY(N, mul_hi, T, T) TERNARY(N, mad_hi, T) TERNARY(N, mad_sat, T) EACH_FLOAT(SATURATE, N, T)

#define ALL(N, ...) \
  MATHS(N, float) MATHS(N, double) FLOAT_ONLY(N, float) EACH_INTEGER(INTEGERS, N)
// clang-format on

EACH_VECTOR_SIZE(ALL, )
