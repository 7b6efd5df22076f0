// run: --global 3 rand:int:3 out:int:3
kernel void printing(global const int *in, global int *out) {
  int id = get_global_id(0);
  out[id] = printf("%d %s %v2hhx\n", in[id], id & 1 ? "odd" : "even", (uchar2)(id, 255)) + 1;
}
