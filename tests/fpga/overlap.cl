kernel void overlap(global const uint *first, global const uint *second, global uint *out, int n) {
  for (int i = 1; i < n; i++) {
    out[i] = first[i - 1] + second[0];
    out[0] = first[i] + 1;
  }
}
