// Minima, maxima and saturation of floating-point numbers, as comparisons. LLVM's own minimum
// either costs several more instructions or leaves the sign of a zero to the optimiser.

#include "builtin.h"

// With a constant `y`, the test for NaN falls away.
#define EXTREME(N, T, name, beats)                                                                 \
  BUILTIN T##N name(T##N x, T##N y) {                                                              \
    return x beats y ? x : y;                                                                      \
  }                                                                                                \
  BUILTIN T##N f##name(T##N x, T##N y) {                                                           \
    const T##N extreme = name(x, y);                                                               \
    return y == y ? extreme : x;                                                                   \
  }

#define EXTREMES(N, T)                                                                             \
  EXTREME(N, T, min, <)                                                                            \
  EXTREME(N, T, max, >)                                                                            \
  BUILTIN T##N clamp(T##N x, T##N low, T##N high) {                                                \
    return fmin(fmax(x, low), high);                                                               \
  }

#define WITH_SCALAR(N, T, name)                                                                    \
  BUILTIN T##N name(T##N x, T y) {                                                                 \
    return name(x, (T##N)y);                                                                       \
  }

#define WITH_SCALARS(N, T)                                                                         \
  WITH_SCALAR(N, T, min)                                                                           \
  WITH_SCALAR(N, T, max)                                                                           \
  WITH_SCALAR(N, T, fmin)                                                                          \
  WITH_SCALAR(N, T, fmax)                                                                          \
  BUILTIN T##N clamp(T##N x, T low, T high) {                                                      \
    return clamp(x, (T##N)low, (T##N)high);                                                        \
  }

EACH_SIZE(EXTREMES, float)
EACH_SIZE(EXTREMES, double)
EACH_VECTOR_SIZE(WITH_SCALARS, float)
EACH_VECTOR_SIZE(WITH_SCALARS, double)

#define ROUNDED(From, To, mode, rounding)                                                          \
  BUILTIN To convert_##To##_sat_##mode(From x) {                                                   \
    return convert_##To##_sat(rounding(x));                                                        \
  }

// libclc's are undefined for NaN, which must give 0. Unless `To` is narrower than `From`, its
// largest value becomes the next power of two, which is out of its range.
#define SATURATE(From, To, lowest, highest)                                                        \
  BUILTIN To convert_##To##_sat(From x) {                                                          \
    const From raised = max(lowest == 0 || x == x ? x : 0, (From)lowest);                          \
    if (sizeof(To) < sizeof(From))                                                                 \
      return min(raised, (From)highest);                                                           \
    return raised < (From)highest ? (To)raised : highest;                                          \
  }                                                                                                \
  ROUNDED(From, To, rtz, )                                                                         \
  ROUNDED(From, To, rte, __builtin_elementwise_rint)                                               \
  ROUNDED(From, To, rtp, __builtin_elementwise_ceil)                                               \
  ROUNDED(From, To, rtn, __builtin_elementwise_floor)

EACH_FLOAT(SATURATE, char, CHAR_MIN, CHAR_MAX)
EACH_FLOAT(SATURATE, uchar, 0, UCHAR_MAX)
EACH_FLOAT(SATURATE, short, SHRT_MIN, SHRT_MAX)
EACH_FLOAT(SATURATE, ushort, 0, USHRT_MAX)
EACH_FLOAT(SATURATE, int, INT_MIN, INT_MAX)
EACH_FLOAT(SATURATE, uint, 0, UINT_MAX)
EACH_FLOAT(SATURATE, long, LONG_MIN, LONG_MAX)
EACH_FLOAT(SATURATE, ulong, 0, ULONG_MAX)
