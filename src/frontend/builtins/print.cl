// What frontend/lower_printf.cpp calls. runtime/print_record.h gives the layout.

#include "builtin.h"

typedef struct {
  uint bytes;
  uint format;
  ulong work_item;
} Record;

global Record* __headrace_print_begin(ulong capacity, ulong bytes, uint format) {
  global ulong* asked = (global ulong*)print_buffer();
  const ulong start = sizeof *asked + __atomic_fetch_add(asked, bytes, __ATOMIC_RELAXED);
  if (start >= capacity)
    return 0;
  global Record* record = (global Record*)(print_buffer() + start);
  if (bytes > capacity - start) {
    record->bytes = 0;
    return 0;
  }
  record->bytes = bytes;
  record->format = format;
  record->work_item = get_global_linear_id();
  return record;
}

#define STRINGS(space, number)                                                                     \
  ulong __headrace_print_length##number(space const char* text) {                                  \
    ulong length = 0;                                                                              \
    while (text && text[length])                                                                   \
      ++length;                                                                                    \
    return length;                                                                                 \
  }                                                                                                \
  void __headrace_print_copy##number(global char* to, space const char* text, ulong length) {      \
    for (ulong i = 0; i < length; ++i)                                                             \
      to[i] = text[i];                                                                             \
  }

STRINGS(private, 0)
STRINGS(global, 1)
STRINGS(local, 3)
STRINGS(constant, 4)
