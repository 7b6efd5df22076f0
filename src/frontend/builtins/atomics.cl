// Atomic functions as plain LLVM instructions. Every scope is treated as the whole device.

#include "builtin.h"

// A volatile instruction would only keep back ends from combining the work-items' operations.
#define PLAIN(space, T, pointer) ((space T*)(pointer))

// OpenCL 1.x promises no ordering.

#define OLD_UPDATE(name, operation, space, T)                                                      \
  BUILTIN T name(volatile space T* pointer, T value) {                                             \
    return __atomic_##operation(PLAIN(space, T, pointer), value, __ATOMIC_RELAXED);                \
  }

#define OLD_ATOMICS(prefix, space, T)                                                              \
  OLD_UPDATE(prefix##_add, fetch_add, space, T)                                                    \
  OLD_UPDATE(prefix##_sub, fetch_sub, space, T)                                                    \
  OLD_UPDATE(prefix##_and, fetch_and, space, T)                                                    \
  OLD_UPDATE(prefix##_or, fetch_or, space, T)                                                      \
  OLD_UPDATE(prefix##_xor, fetch_xor, space, T)                                                    \
  OLD_UPDATE(prefix##_min, fetch_min, space, T)                                                    \
  OLD_UPDATE(prefix##_max, fetch_max, space, T)                                                    \
  OLD_UPDATE(prefix##_xchg, exchange_n, space, T)                                                  \
  BUILTIN T prefix##_inc(volatile space T* pointer) {                                              \
    return prefix##_add(pointer, (T)1);                                                            \
  }                                                                                                \
  BUILTIN T prefix##_dec(volatile space T* pointer) {                                              \
    return prefix##_sub(pointer, (T)1);                                                            \
  }                                                                                                \
  BUILTIN T prefix##_cmpxchg(volatile space T* pointer, T expected, T value) {                     \
    __atomic_compare_exchange_n(PLAIN(space, T, pointer), &expected, value, false,                 \
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);                               \
    return expected;                                                                               \
  }

// OpenCL C 3.0. Inlining leaves the one instruction for a constant order. `Bits` is an integer type
// as large as T.

#define UPDATE(operation, space, T)                                                                \
  BUILTIN T atomic_##operation##_explicit(volatile space atomic_##T* object, T value,              \
                                          memory_order order, memory_scope scope) {                \
    return __atomic_##operation(PLAIN(space, T, object), value, order);                            \
  }

#define COMPARE_EXCHANGE(expected_space, strength, space, T, Bits)                                 \
  BUILTIN bool atomic_compare_exchange_##strength##_explicit(                                      \
      volatile space atomic_##T* object, expected_space T* expected, T value,                      \
      memory_order success, memory_order failure, memory_scope scope) {                            \
    Bits seen = as_##Bits(*expected);                                                              \
    if (__atomic_compare_exchange_n(PLAIN(space, Bits, object), &seen, as_##Bits(value), false,    \
                                    success, failure))                                             \
      return true;                                                                                 \
    *expected = as_##T(seen);                                                                      \
    return false;                                                                                  \
  }

#define ACCESSES(space, T, Bits)                                                                   \
  BUILTIN void atomic_init(volatile space atomic_##T* object, T value) {                           \
    *PLAIN(space, T, object) = value;                                                              \
  }                                                                                                \
  BUILTIN T atomic_load_explicit(volatile space atomic_##T* object, memory_order order,            \
                                 memory_scope scope) {                                             \
    return as_##T(__atomic_load_n(PLAIN(space, Bits, object), order));                             \
  }                                                                                                \
  BUILTIN void atomic_store_explicit(volatile space atomic_##T* object, T value,                   \
                                     memory_order order, memory_scope scope) {                     \
    __atomic_store_n(PLAIN(space, Bits, object), as_##Bits(value), order);                         \
  }                                                                                                \
  BUILTIN T atomic_exchange_explicit(volatile space atomic_##T* object, T value,                   \
                                     memory_order order, memory_scope scope) {                     \
    return as_##T(__atomic_exchange_n(PLAIN(space, Bits, object), as_##Bits(value), order));       \
  }                                                                                                \
  EACH_WRITABLE_SPACE(COMPARE_EXCHANGE, strong, space, T, Bits)                                    \
  EACH_WRITABLE_SPACE(COMPARE_EXCHANGE, weak, space, T, Bits)

#define INTEGER_ATOMICS(space, T)                                                                  \
  OLD_ATOMICS(atom, space, T)                                                                      \
  ACCESSES(space, T, T)                                                                            \
  UPDATE(fetch_add, space, T)                                                                      \
  UPDATE(fetch_sub, space, T)                                                                      \
  UPDATE(fetch_and, space, T)                                                                      \
  UPDATE(fetch_or, space, T)                                                                       \
  UPDATE(fetch_xor, space, T)                                                                      \
  UPDATE(fetch_min, space, T)                                                                      \
  UPDATE(fetch_max, space, T)

#define OFFSET_ADDRESS(operation, space)                                                           \
  BUILTIN uintptr_t atomic_##operation##_explicit(volatile space atomic_uintptr_t* object,         \
                                                  ptrdiff_t offset, memory_order order,            \
                                                  memory_scope scope) {                            \
    return atomic_##operation##_explicit(object, (uintptr_t)offset, order, scope);                 \
  }

#define ATOMICS(space)                                                                             \
  OLD_ATOMICS(atomic, space, int)                                                                  \
  OLD_ATOMICS(atomic, space, uint)                                                                 \
  INTEGER_ATOMICS(space, int)                                                                      \
  INTEGER_ATOMICS(space, uint)                                                                     \
  INTEGER_ATOMICS(space, long)                                                                     \
  INTEGER_ATOMICS(space, ulong)                                                                    \
  ACCESSES(space, float, uint)                                                                     \
  ACCESSES(space, double, ulong)                                                                   \
  OFFSET_ADDRESS(fetch_add, space)                                                                 \
  OFFSET_ADDRESS(fetch_sub, space)                                                                 \
  BUILTIN float atomic_xchg(volatile space float* pointer, float value) {                          \
    return as_float(atomic_xchg((volatile space uint*)pointer, as_uint(value)));                   \
  }                                                                                                \
  BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag* flag,                 \
                                                 memory_order order, memory_scope scope) {         \
    return __atomic_exchange_n(PLAIN(space, int, flag), 1, order);                                 \
  }                                                                                                \
  BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag* flag, memory_order order,    \
                                          memory_scope scope) {                                    \
    __atomic_store_n(PLAIN(space, int, flag), 0, order);                                           \
  }

ATOMICS(global)
ATOMICS(local)
