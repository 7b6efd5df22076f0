// run: --global 1 out:long:64 50 -9
// ii: 1 1 1 1
// A 64-bit sum and a 64-bit comparison do not fit in one cycle. The last loop ends at once.
kernel void wide_counters(global long *out, ulong n, long low) {
  for (size_t i = 0; i < n; i++) out[i] = i;
  for (long i = n; i > low; i -= 7) out[i & 63] = i;
  for (long i = low; i < (long)n; i += 11) out[i & 31] = -i;
  long i = 0;
  do out[60 + i] = 1; while ((i += 3) < LONG_MIN + low + 10);
}
