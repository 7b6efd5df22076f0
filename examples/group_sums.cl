// Each work-group adds up its part of a vector, as a tree in local memory.
//
//   headrace run group_sums.cl --global 65536 --local 256 rand:float:65536 out:float:256 local:1024
kernel void group_sums(global const float* values, global float* sums, local float* partial) {
  int lane = get_local_id(0);
  partial[lane] = values[get_global_id(0)];
  for (int span = get_local_size(0) / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < span)
      partial[lane] += partial[lane + span];
  }
  if (lane == 0)
    sums[get_group_id(0)] = partial[0];
}
