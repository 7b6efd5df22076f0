// run: --global 8,6 --local 4,3 rand:int:48 out:int:48 local:48
// Private values and arrays outlive barriers, in a loop whose count differs between groups.
kernel void barriers(global const int *in, global int *out, local int *shared) {
  int lane = get_local_id(1) * get_local_size(0) + get_local_id(0);
  int size = get_local_size(0) * get_local_size(1);
  int id = get_global_id(1) * get_global_size(0) + get_global_id(0), history[6] = {0};
  int value = in[id];
  for (int round = 0; round < 2 + get_group_id(0) + 2 * get_group_id(1); round++) {
    shared[lane] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane % 3 != 0) value += shared[(lane + round + 1) % size];
    history[value % 6] += value;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[id] = value;
  barrier(CLK_GLOBAL_MEM_FENCE);
  int neighbour = out[id ^ 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[id] = neighbour + history[lane % 6];
}
