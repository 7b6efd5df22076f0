// Integer products. libclc's mask their operands, which hides an address's pattern, or overflow.

#include "builtin.h"

// A result is the implementation's choice if an operand needs over 24 bits.
#define PRODUCTS_24(N, T)                                                                          \
  BUILTIN T##N mul24(T##N x, T##N y) {                                                             \
    return x * y;                                                                                  \
  }                                                                                                \
  BUILTIN T##N mad24(T##N x, T##N y, T##N z) {                                                     \
    return x * y + z;                                                                              \
  }

EACH_SIZE(PRODUCTS_24, int)
EACH_SIZE(PRODUCTS_24, uint)

#define THROUGH_WIDER(T, Wider)                                                                    \
  BUILTIN T mul_hi(T x, T y) {                                                                     \
    return (Wider)x * y >> 8 * sizeof(T);                                                          \
  }                                                                                                \
  BUILTIN T mad_sat(T x, T y, T z) {                                                               \
    return convert_##T##_sat((Wider)x * y + z);                                                    \
  }

THROUGH_WIDER(char, int)
THROUGH_WIDER(uchar, uint)
THROUGH_WIDER(short, int)
THROUGH_WIDER(ushort, uint)
THROUGH_WIDER(int, long)
THROUGH_WIDER(uint, ulong)

// No SIMD unit has a 128-bit product, so it is put together from 32-bit halves. If it could see
// through this function, LLVM would make it one again.
static __attribute__((noinline)) ulong product(uint x, uint y) {
  return (ulong)x * y;
}

BUILTIN ulong mul_hi(ulong x, ulong y) {
  const ulong first = product(x >> 32, y) + (product(x, y) >> 32);
  const ulong second = product(x, y >> 32) + (uint)first;
  return product(x >> 32, y >> 32) + (first >> 32) + (second >> 32);
}

BUILTIN long mul_hi(long x, long y) {
  return mul_hi((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x);
}

BUILTIN ulong mad_sat(ulong x, ulong y, ulong z) {
  const ulong low = __builtin_elementwise_add_sat(x * y, z);
  return mul_hi(x, y) ? ULONG_MAX : low;
}

BUILTIN long mad_sat(long x, long y, long z) {
  const ulong low = (ulong)x * y + z;
  const long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  const long limit = (high >> 63) ^ LONG_MAX;
  return high == (long)low >> 63 ? low : limit;
}

#define MAD_HI(T, ...)                                                                             \
  BUILTIN T mad_hi(T x, T y, T z) {                                                                \
    return (ulong)mul_hi(x, y) + z;                                                                \
  }
EACH_INTEGER(MAD_HI, )
