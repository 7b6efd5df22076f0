// Work-item queries, barriers and fences.

#include "builtin.h"

// Inlining leaves one case of the switch wherever the dimension is a constant.
#define QUERY(name, primitive, beyond)                                                             \
  BUILTIN size_t name(uint dimension) {                                                            \
    switch (dimension) {                                                                           \
    case 0:                                                                                        \
      return primitive##_0();                                                                      \
    case 1:                                                                                        \
      return primitive##_1();                                                                      \
    case 2:                                                                                        \
      return primitive##_2();                                                                      \
    default:                                                                                       \
      return beyond;                                                                               \
    }                                                                                              \
  }

QUERY(get_global_id, global_id, 0)
QUERY(get_local_id, local_id, 0)
QUERY(get_group_id, group_id, 0)
QUERY(get_global_size, global_size, 1)
QUERY(get_local_size, local_size, 1)
QUERY(get_num_groups, group_count, 1)
QUERY(get_global_offset, global_offset, 0)
// All groups of a range have the same size.
QUERY(get_enqueued_local_size, local_size, 1)

BUILTIN uint get_work_dim(void) {
  return dimensions();
}

BUILTIN size_t get_global_linear_id(void) {
  const size_t plane = global_id_2() - global_offset_2();
  const size_t row = plane * global_size_1() + (global_id_1() - global_offset_1());
  return row * global_size_0() + (global_id_0() - global_offset_0());
}

BUILTIN size_t get_local_linear_id(void) {
  return (local_id_2() * local_size_1() + local_id_1()) * local_size_0() + local_id_0();
}

BUILTIN void barrier(cl_mem_fence_flags flags) {
  wait_for_group();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) {
  wait_for_group();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope > memory_scope_work_group)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  wait_for_group();
}

// Kernels order their stores between groups with this, as they would with CUDA's __threadfence.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  __atomic_thread_fence(order);
}
