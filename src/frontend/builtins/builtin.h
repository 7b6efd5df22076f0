// What the files of this folder share. They are OpenCL C 3.0, and a function that they define
// replaces libclc's of the same signature.

#pragma once

// Clang's implicit declarations of a name vanish once a file declares one overload of it.
#include <opencl-c.h>

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((always_inline, overloadable))

// Each of these calls X once for every member of a set, with any further arguments after it.

// clang-format off
#define EACH_VECTOR_SIZE(X, ...) \
  X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define EACH_SIZE(X, ...) X(, __VA_ARGS__) EACH_VECTOR_SIZE(X, __VA_ARGS__)
#define EACH_WRITABLE_SPACE(X, ...) \
  X(global, __VA_ARGS__) X(local, __VA_ARGS__) X(private, __VA_ARGS__)
#define EACH_SPACE(X, ...) X(constant, __VA_ARGS__) EACH_WRITABLE_SPACE(X, __VA_ARGS__)
#define EACH_INTEGER(X, ...) \
  X(char, __VA_ARGS__) X(uchar, __VA_ARGS__) X(short, __VA_ARGS__) X(ushort, __VA_ARGS__) \
  X(int, __VA_ARGS__) X(uint, __VA_ARGS__) X(long, __VA_ARGS__) X(ulong, __VA_ARGS__)
#define EACH_FLOAT(X, ...) X(float, __VA_ARGS__) X(double, __VA_ARGS__)
// clang-format on

/// A statement for each component `i` of a vector of N.
#define EACH_COMPONENT(N) _Pragma("unroll") for (int i = 0; i < N; ++i)

// The primitives of frontend/primitives.h.

#define PRIMITIVE(name, symbol) name(void) __asm__("headrace." symbol)
#define PURE_PRIMITIVE(type, name, symbol) __attribute__((const)) type PRIMITIVE(name, symbol)
#define RANGE_PRIMITIVE(name)                                                                      \
  PURE_PRIMITIVE(size_t, name##_0, #name ".0");                                                    \
  PURE_PRIMITIVE(size_t, name##_1, #name ".1");                                                    \
  PURE_PRIMITIVE(size_t, name##_2, #name ".2")

RANGE_PRIMITIVE(global_id);
RANGE_PRIMITIVE(local_id);
RANGE_PRIMITIVE(group_id);
RANGE_PRIMITIVE(global_size);
RANGE_PRIMITIVE(local_size);
RANGE_PRIMITIVE(group_count);
RANGE_PRIMITIVE(global_offset);
PURE_PRIMITIVE(size_t, dimensions, "dimensions");
PURE_PRIMITIVE(global uchar*, print_buffer, "print_buffer");
void PRIMITIVE(wait_for_group, "barrier");
