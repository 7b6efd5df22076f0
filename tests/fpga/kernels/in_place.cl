// run: --global 1 rand:int:500 rand:int:500 rand:int:100 500
// ii: 1 2
// memory: y streamed buffer
// memory: counts cached buffer
// A buffer is streamed while it is changed in place, and cached where a store is read back.
kernel void in_place(global const int *x, global int *y, global int *counts, int n) {
  for (int i = 0; i < n; i++) y[i] += 3 * x[i];
  for (int i = 0; i < n; i++) counts[x[i] % 7 * 13]++;
}
