// run: --global 64 --local 16 rand:int:64 out:int:16
// Neighbouring work-items update the same words, so the pipeline must keep them in order.
kernel void atomics(global const int *in, global int *out) {
  local int bins[4];
  int x = in[get_global_id(0)], lane = get_local_id(0);
  if (lane < 4) bins[lane] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[x & 3], x);
  atomic_max(&out[4 + x % 3], x);
  atomic_inc(&out[7]);
  for (int old = out[8], seen; (seen = atomic_cmpxchg(&out[8], old, old + x)) != old;) old = seen;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 4) atomic_add(&out[lane], bins[lane]);
}
