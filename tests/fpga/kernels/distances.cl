// run: --global 1 rand:uint:200 out:uint:200 200
// ii: 1 1 1 1 1
// A slow recurrence through an array costs nothing if it spans enough iterations.
kernel void distances(global const uint *in, global uint *out, int n) {
  uint a[200];
  for (int i = 0; i < n; i++) a[i] = in[i];
  for (int i = 12; i < n; i++) a[i] = a[i - 12] * a[i - 12] + i;
  for (int i = n - 13; i >= 0; i--) a[i] += a[i + 12] * 1000003;
  for (int i = 0; i < n - 1; i++) a[i] = a[i + 1] * a[i + 1] + 1;
  for (int i = 0; i < n; i++) out[i] = a[i];
}
