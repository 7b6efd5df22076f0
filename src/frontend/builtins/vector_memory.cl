// vloadN and vstoreN, as one access a component: only an element's alignment is known anyway.

#include "builtin.h"

// A signed index tells LLVM that the arithmetic does not overflow, and lets it be negative.

#define LOAD(space, N, T)                                                                          \
  BUILTIN T##N vload##N(size_t offset, const space T* base) {                                      \
    T##N result;                                                                                   \
    EACH_COMPONENT(N) result[i] = (base + (ptrdiff_t)offset * N)[i];                               \
    return result;                                                                                 \
  }

#define STORE(space, N, T)                                                                         \
  BUILTIN void vstore##N(T##N value, size_t offset, space T* base) {                               \
    EACH_COMPONENT(N)(base + (ptrdiff_t)offset * N)[i] = value[i];                                 \
  }

#define ACCESSES(N, T) EACH_SPACE(LOAD, N, T) EACH_WRITABLE_SPACE(STORE, N, T)
#define ALL_SIZES(T, ...) EACH_VECTOR_SIZE(ACCESSES, T)

EACH_INTEGER(ALL_SIZES, )
EACH_FLOAT(ALL_SIZES, )
