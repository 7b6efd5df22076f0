// Loads and stores of halves. They convert with integer arithmetic, because LLVM's `half` becomes a
// library call on many processors, and from a double on nearly all.

#include "builtin.h"

typedef enum { round_rte, round_rtz, round_rtp, round_rtn } Rounding;

// The conversions stay calls here, so that the hundreds of forms below are small.
#define SHARED static __attribute__((noinline, overloadable))

SHARED float widen(ushort h) {
  const int size = h & 0x7fff;
  const uint normal = (size << 13) + ((size < 0x7c00 ? 112 : 224) << 23);
  const uint subnormal = as_uint(size * 0x1p-24f);
  return as_float((size < 0x400 ? subnormal : normal) | (uint)(h & 0x8000) << 16);
}

// `aligned` is the number with a half's exponent, and `shift` more bits of fraction than a half.
#define NARROW(T, Bits, fraction_bits, bias)                                                       \
  SHARED ushort narrow(T x, Rounding rounding) {                                                   \
    const bool is_negative = as_##Bits(x) >> (8 * sizeof x - 1);                                   \
    const T size = __builtin_elementwise_abs(x);                                                   \
    const Bits exponent = clamp(as_##Bits(size) >> fraction_bits, (Bits)1, (Bits)(bias - 14));     \
    const Bits aligned = as_##Bits(size) - ((exponent - 1) << fraction_bits);                      \
    const Bits shift = fraction_bits - 10 + min(bias - 14 - exponent, (Bits)12);                   \
    const Bits dropped = ((Bits)1 << shift) - 1;                                                   \
    const bool is_nearest = rounding == round_rte;                                                 \
    const bool is_away = rounding == (is_negative ? round_rtn : round_rtp);                        \
    const Bits to_nearest = (dropped >> 1) + (aligned >> shift & 1);                               \
    const Bits directed = is_away ? dropped : 0;                                                   \
    const Bits rounded = (aligned + (is_nearest ? to_nearest : directed)) >> shift;                \
    const Bits largest = 0x7bff + (is_nearest | is_away | (size == INFINITY));                     \
    const ushort number = min(rounded, largest);                                                   \
    return (x == x ? number : 0x7e00) | is_negative << 15;                                         \
  }

NARROW(float, uint, 23, 127)
NARROW(double, ulong, 52, 1023)

#define AT(space, stride) ((space ushort*)base + (ptrdiff_t)offset * (stride))
#define ALIGNED(N) (N == 3 ? 4 : N)

#define LOAD(space, name, N, stride)                                                               \
  BUILTIN float##N name##N(size_t offset, const space half* base) {                                \
    float##N result;                                                                               \
    EACH_COMPONENT(N) result[i] = widen(AT(space, stride)[i]);                                     \
    return result;                                                                                 \
  }

#define LOADS(N, space) LOAD(space, vload_half, N, N) LOAD(space, vloada_half, N, ALIGNED(N))

#define ALL_LOADS(space, ...)                                                                      \
  EACH_VECTOR_SIZE(LOADS, space)                                                                   \
  BUILTIN float vload_half(size_t offset, const space half* base) {                                \
    return widen(*AT(space, 1));                                                                   \
  }

EACH_SPACE(ALL_LOADS, )

#define STORE(space, name, N, stride, T, suffix, mode)                                             \
  BUILTIN void name##N##suffix(T##N value, size_t offset, space half* base) {                      \
    EACH_COMPONENT(N) AT(space, stride)[i] = narrow(value[i], mode);                               \
  }

#define STORES(N, space, T, suffix, mode)                                                          \
  STORE(space, vstore_half, N, N, T, suffix, mode)                                                 \
  STORE(space, vstorea_half, N, ALIGNED(N), T, suffix, mode)

#define ROUNDED_STORES(space, T, suffix, mode)                                                     \
  EACH_VECTOR_SIZE(STORES, space, T, suffix, mode)                                                 \
  BUILTIN void vstore_half##suffix(T value, size_t offset, space half* base) {                     \
    *AT(space, 1) = narrow(value, mode);                                                           \
  }

#define ALL_STORES(T, space)                                                                       \
  ROUNDED_STORES(space, T, , round_rte)                                                            \
  ROUNDED_STORES(space, T, _rte, round_rte)                                                        \
  ROUNDED_STORES(space, T, _rtz, round_rtz)                                                        \
  ROUNDED_STORES(space, T, _rtp, round_rtp)                                                        \
  ROUNDED_STORES(space, T, _rtn, round_rtn)

EACH_FLOAT(ALL_STORES, global)
EACH_FLOAT(ALL_STORES, local)
EACH_FLOAT(ALL_STORES, private)
